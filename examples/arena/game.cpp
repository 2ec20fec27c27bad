#include "game.hpp"

#include <algorithm>

namespace {

constexpr double walking_speed = 5;

constexpr species known_species[] = {
    // name, role, radius, health, speed, bite, heals, bullets, bandages
    {"walker", role::enemy, 0.38, 50, 3.4, 4},   {"boss", role::enemy, 0.85, 700, 2.4, 15},
    {"wolf", role::enemy, 0.36, 50, 4.0, 3},     {"shade", role::enemy, 0.42, 70, 3.0, 5},
    {"raider", role::enemy, 0.45, 90, 3.5, 5},   {"generator", role::generator, 0.55},
    {"medkit", role::pickup, 0.3, 0, 0, 0, 50},  {"ammo", role::pickup, 0.3, 0, 0, 0, 0, 90},
    {"berries", role::pickup, 0.3, 0, 0, 0, 20}, {"supplies", role::pickup, 0.3, 0, 0, 0, 30, 0, 3},
};
constexpr species other_enemy = {"enemy", role::enemy, 0.4, 50, 3.5, 4};
constexpr species other_pickup = {"pickup", role::pickup, 0.3, 0, 0, 0, 10};

template <class Pointer, class Pools> std::vector<Pointer> in_use(Pools &pools, role wanted) {
    std::vector<Pointer> found;
    for (auto &[kind, pool] : pools)
        for (auto &member : pool)
            if (member.id && member.species->role == wanted)
                found.push_back(&member);
    return found;
}

void collect_pickups(game &world) {
    player &hero = world.player;
    for (actor *pickup : world.actors(role::pickup)) {
        const species &gift = *pickup->species;
        if (distance(pickup->position, hero.position) > 0.8 || !world.wants(gift))
            continue;
        hero.health = std::min(100, hero.health + gift.heals);
        hero.ammo += gift.bullets;
        hero.bandages += gift.bandages;
        world.scatter(pickup->position, 10, &gift);
        world.post("pickup");
        if (gift.name == "berries")
            world.post("consume");
        world.happenings.push_back({happening::taken, {}, 0, pickup->id});
        pickup->id = 0;
    }
}

void move_sparks(std::vector<spark> &sparks, double dt) {
    for (spark &each : sparks) {
        each.position = each.position + each.velocity * dt;
        each.velocity = each.velocity * std::exp(-5 * dt);
        each.life -= dt;
    }
    const auto spent = [](const spark &each) { return each.life <= 0; };
    sparks.erase(std::remove_if(sparks.begin(), sparks.end(), spent), sparks.end());
}

} // namespace

const species &species_of(std::string_view kind, bool hostile) {
    for (const species &known : known_species)
        if (known.name == kind)
            return known;
    return hostile ? other_enemy : other_pickup;
}

void game::update(const controls &input, double dt) {
    banner_seconds -= dt;
    player.flash -= dt;
    move_sparks(sparks, dt);
    if (ending > 0) {
        ending -= dt;
        if (ending <= 0) {
            round++;
            begin_round();
        }
        return;
    }
    time += dt;
    player.position =
        ground.slide(player.position, input.walk.unit() * (walking_speed * dt), player_radius);
    player.facing = input.aim;
    collect_pickups(*this);
    pursue_goals(*this, input, dt);
    fight(*this, input, dt);
    move_enemies(*this, dt);
}

void game::begin_round() {
    player = {};
    player.position = start;
    bullets.clear();
    for (vein &each : veins)
        each.ore = 1;
    time = ending = 0;
    kills = generators_online = 0;
    night = false;
    to_player = {};
}

void game::announce(std::string words) {
    banner = std::move(words);
    banner_seconds = 3;
}

actor &game::slot(std::string_view kind, uint32_t index) {
    std::vector<actor> &pool = pools[std::string(kind)];
    if (index >= pool.size())
        pool.resize(index + 1);
    return pool[index];
}

std::vector<actor *> game::actors(role wanted) {
    return in_use<actor *>(pools, wanted);
}

std::vector<const actor *> game::actors(role wanted) const {
    return in_use<const actor *>(pools, wanted);
}

bool game::wants(const species &pickup) const {
    return pickup.bandages || (pickup.heals && player.health <= 80) ||
           (pickup.bullets && player.ammo <= 60);
}

bool game::all_generators_online() const {
    const auto generators = actors(role::generator);
    return std::all_of(generators.begin(), generators.end(),
                       [](const actor *generator) { return generator->charge >= 1; });
}

void game::post(std::string_view event, double amount) {
    happenings.push_back({happening::event, event, amount, 0});
}

void game::scatter(vector at, int count, const species *source) {
    for (int i = 0; i < count; i++) {
        const vector direction = vector::at_angle(between(0, tau));
        sparks.push_back({at, direction * between(1, 7), between(0.25, 0.7), source});
    }
}

double game::between(double least, double most) {
    return std::uniform_real_distribution<double>(least, most)(random);
}
