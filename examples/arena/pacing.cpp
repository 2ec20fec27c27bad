// All that the game needs to be paced by the director, in the order that an integration goes.
#include "pacing.hpp"

#include "map.hpp"

#include <director/levels.h>

#include <cstdio>

static void print_entry(const director_log_entry &entry) {
    if (entry.line > 0)
        std::fprintf(stderr, "%s:%d: ", entry.file, entry.line);
    std::fprintf(stderr, "%s\n", entry.message);
}

// 1. Make a match, and give it rules and a level. A shipped game leaves out director_live.
std::optional<std::string> pacing::start(const pacing_options &options, game &world) {
    director::config config;
    config.seed = options.seed;
    config.on_log = print_entry;
    match_ = director::match(config);
    if (!match_ || !match_.load_path(options.rules))
        return std::string(match_.message());
    if (!options.record.empty() && !match_.record_file(options.record))
        return std::string(match_.message());

    char message[1024];
    director_level *read = nullptr;
    if (director_level_read_declared(match_.get(), options.rules.c_str(), nullptr, nullptr, &read,
                                     message, sizeof message) != DIRECTOR_OK)
        return message;
    match_.set_level(director::level(read));
    if (!is_playable(read))
        return "the rules must name a level with a start, whose cells are 1 unit across";
    follow_level(world);

    director_live_config watch;
    director_live_config_init(&watch, sizeof watch);
    watch.rules = options.rules.c_str();
    watch.port = options.port;
    watch.log = [](void *, const director_log_entry *entry) { print_entry(*entry); };
    director_live *live = nullptr;
    if (director_live_start(match_.get(), &watch, &live, message, sizeof message) != DIRECTOR_OK)
        return message;
    live_.reset(live);
    return std::nullopt;
}

// 2. Each frame: say what is happening, tick, and do as the director says.
void pacing::update(game &world, double dt) {
    director_live_poll(live_.get());
    follow_level(world);
    report(world);
    match_.tick(dt);
    for (const director::command &command : match_.commands())
        carry_out(command, world);
}

// 3. What lasts is a fact, and what happens is an event. The rules choose the names.
void pacing::report(game &world) {
    const ::player &hero = world.player;
    match_.set_player(player, hero.position.x, hero.position.y, 0, hero.facing);
    match_.set_alive(player, hero.health > 0);
    match_.set_fact(player, "health", hero.health);
    if (world.mode == mode::shooter) {
        match_.set_fact(player, "ammo", hero.ammo);
        match_.set_fact(director::world, "generators_online", world.generators_online);
    } else {
        match_.set_fact(player, "resources", hero.resources);
        match_.set_fact(player, "bandages", hero.bandages);
        match_.set_fact(player, "weapon_in_hand", hero.weapon_in_hand);
        match_.set_fact(director::world, "night", world.night);
    }

    for (const actor *enemy : world.actors(role::enemy))
        match_.move_agent(enemy->id, enemy->position.x, enemy->position.y);
    for (const happening &news : std::exchange(world.happenings, {})) {
        if (news.type == happening::killed)
            match_.agent_killed(news.agent, player);
        else if (news.type == happening::taken)
            match_.agent_removed(news.agent);
        else
            match_.post(news.name, player, news.amount);
    }
}

// 4. A command's slot indexes the game's pool for that kind. Unknown commands are ignored.
void pacing::carry_out(const director::command &command, game &world) {
    if (command.type == DIRECTOR_SPAWN) {
        const vector at = {command.x, command.y};
        if (!world.is_open(at)) {
            match_.agent_failed(command.id);
            return;
        }
        const species &sort = species_of(command.kind, is_hostile(command.kind));
        world.slot(command.kind, command.slot) = {command.id, &sort, at, {1, 0}, sort.health};
    } else if (command.type == DIRECTOR_DESPAWN) {
        world.slot(command.kind, command.slot).id = 0;
    } else if (command.type == DIRECTOR_SIGNAL) {
        const director::value data = command.data;
        world.announce(std::string(data["text"].as_string(data["cue"].as_string(command.name))));
    }
}

// 5. Setting the level clears the field and lays the items out afresh, which suits a new round too.
void pacing::follow_level(game &world) {
    const director::level current = match_.get_level();
    if (current.get() != level_.get() && is_playable(current.get()))
        read_map(current.get(), world);
    else if (world.round != round_)
        match_.set_level(current);
    level_ = current;
    round_ = world.round;
}

// A designer may add a kind while the game runs.
bool pacing::is_hostile(std::string_view kind) {
    for (const director::value declared : match_.query("settings")["kinds"])
        if (declared["name"].as_string() == kind)
            return declared["hostile"].as_boolean();
    return true;
}
