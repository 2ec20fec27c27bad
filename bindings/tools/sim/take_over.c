#include "bindings/tools/sim/take_over.h"

#include "bindings/tools/sim/game.h"

#include <stdlib.h>

dr_sim_config dr_sim_config_given(const dr_sim *sim) {
    return sim->config;
}

const char *dr_sim_damage_event(const dr_sim *sim) {
    return sim->settings->names.damage;
}

bool dr_sim_is_anyone_hurt(dr_sim *sim) {
    const sim_declared_fact *health = &sim->settings->health;
    SIM_EACH(sim_bot, bot, sim->state.bots) {
        if (dr_sim_get_number(sim, bot, health) < director_as_number(&health->initial, 0))
            return true;
    }
    return false;
}

void dr_sim_reseed(dr_sim *sim, uint64_t seed) {
    sim->state.random = dr_random_stream(seed, "simulator", "world");
    SIM_EACH(sim_bot, bot, sim->state.bots) {
        bot->random.state = dr_random_bits(&sim->state.random);
    }
}

/* Likeliest to be 1. */
static double draw_factor(dr_random *random) {
    double exponent = dr_random_unit(random);
    return pow(SIM_WIDEST_MISJUDGING, exponent - dr_random_unit(random));
}

void dr_sim_vary_bots(dr_sim *sim) {
    double speed = draw_factor(&sim->state.random);
    double range = draw_factor(&sim->state.random);
    double rate = draw_factor(&sim->state.random);
    for (uint32_t i = 0; i < sim->state.bots.count; i++) {
        sim->settings->bots[i].speed *= speed;
        sim->settings->bots[i].range *= range;
        sim->settings->bots[i].rate *= rate;
    }
}

static double number_in(const director_value *table, const char *key) {
    return director_as_number(director_field(table, key), 0);
}

static int64_t id_in(const director_value *table) {
    return director_as_integer(director_field(table, "id"), 0);
}

static dr_point point_in(const director_value *table) {
    return (dr_point){number_in(table, "x"), number_in(table, "y"), number_in(table, "z")};
}

/* Pinning a fact and letting it go makes the game carry on from that value. */
static director_status take_facts(dr_sim *sim, director_player_id owner,
                                  const director_value *facts) {
    director_status status = DIRECTOR_OK;
    for (size_t i = 0; facts && i < facts->count && status == DIRECTOR_OK; i++) {
        const director_value *pair = &facts->as.items[2 * i];
        status = dr_sim_pin_fact(sim, owner, pair->as.string, pair[1]);
        if (status == DIRECTOR_OK)
            status = dr_sim_pin_fact(sim, owner, pair->as.string, director_nil());
    }
    return status;
}

/* Each player keeps its id, and with that its intensity, its history and whatever the rules know of
 * it. Players beyond the number of bots leave. */
static void assign_players(dr_sim *sim, const director_value *players) {
    const director_value *player = NULL;
    while (sim->state.bots.count > 0)
        dr_sim_drop_bot(sim);
    for (size_t i = 0; (player = director_item(players, i)); i++) {
        sim_bot *bot = i < sim->config.players ? DR_PUSH(&sim->memory, sim->state.bots) : NULL;
        if (!bot) {
            dr_sim_note(sim, director_remove_player(sim->match, id_in(player)));
            continue;
        }
        bot->id = id_in(player);
        bot->landmark = -1;
        bot->walker.at = dr_sim_nearest_open(&sim->terrain, point_in(player));
        bot->walker.heading_x = cos(number_in(player, "facing"));
        bot->walker.heading_y = sin(number_in(player, "facing"));
    }
    dr_sim_reseed(sim, sim->config.seed);
}

static director_status take_player(dr_sim *sim, sim_bot *bot, const director_value *player,
                                   const director_value *history) {
    director_status status = take_facts(sim, bot->id, director_field(player, "facts"));
    director_value down = dr_sim_get(sim, bot, &sim->settings->incapacitated);
    director_value hidden = dr_sim_get(sim, bot, &sim->settings->hidden);
    bool alive = director_as_boolean(director_field(player, "alive"), true);
    double fell_at = sim_latest(history, alive ? sim->settings->names.incapacitated : "death");
    bot->condition = !alive                              ? SIM_DEAD
                     : director_as_boolean(&down, false) ? SIM_DOWN
                                                         : SIM_STANDING;
    bot->fell_at = fell_at >= 0 ? fell_at : sim->state.time;
    bot->hidden = director_as_boolean(&hidden, false);
    bot->hidden_at = sim->state.time - number_in(player, "idle");
    if (bot->hidden)
        bot->wary_until = sim->state.time + sim_traits(sim, bot)->hide_for;
    dr_sim_report_bot(sim, bot);
    return status == DIRECTOR_OK ? sim->status : status;
}

/* It is at any point between two attacks. Unless a fact says otherwise, it has noticed a bot that
 * could shoot at it. */
static void take_agent(dr_sim *sim, const director_value *state, const director_value *history) {
    const sim_vocabulary *names = &sim->settings->names;
    const director_value *facts = director_field(history, "facts");
    dr_point at = point_in(state);
    uint32_t index = sim->state.agents.count;
    director_command command = {.type = DIRECTOR_SPAWN,
                                .id = (director_agent_id)id_in(state),
                                .kind = director_as_string(director_field(state, "kind"), ""),
                                .name = director_as_string(director_field(history, "order"), NULL),
                                .data = director_field(history, "data"),
                                .x = at.x,
                                .y = at.y,
                                .z = at.z};
    dr_sim_obey(sim, &command);
    if (sim->state.agents.count == index)
        return;
    sim_agent *agent = &sim->state.agents.items[index];
    const sim_bot *bot = dr_sim_nearest_exposed(sim, at);
    double health = fmin(agent->kind->health * agent->scale.health, DR_LARGE);
    agent->born_at -= number_in(state, "age");
    agent->attack_at = sim->state.time + dr_random_unit(&sim->state.random) / agent->kind->rate;
    agent->told_health = director_as_number(director_field(facts, names->health), 0);
    agent->wounds = agent->told_health > 0 ? fmax(health - agent->told_health, 0) : 0;
    agent->told_alert = director_as_boolean(director_field(facts, names->alerted), false);
    agent->alert = sim->settings->agents_have_alerted
                       ? agent->told_alert
                       : bot && sim_is_target(agent) &&
                             sim_agent_sees(sim, agent, bot, sim_traits(sim, bot)->range);
    agent->last_seen = bot ? bot->walker.at : at;
    agent->seen_at = sim->state.time;
    command.type = DIRECTOR_ORDER;
    command.data = director_field(history, "order_data");
    if (command.name)
        dr_sim_obey(sim, &command);
}

static int by_age(const void *a, const void *b) {
    director_agent_id first = ((const sim_agent *)a)->id, second = ((const sim_agent *)b)->id;
    return (first > second) - (first < second);
}

static bool may_have_been_shot(const dr_sim *sim, const sim_agent *agent, double last_death) {
    SIM_EACH(const sim_bot, bot, sim->state.bots) {
        if (dr_distance(bot->walker.at, agent->walker.at) <= 2 * sim_traits(sim, bot)->range)
            return true;
    }
    return agent->born_at < last_death;
}

/* An enemy that has been shot at has taken any number of hits short of its last, as far as its age
 * allows. The more hits it takes, the longer it lasts in a fight, and the likelier that is. */
static void guess_wounds(dr_sim *sim, sim_agent *agent, bool is_aimed_at) {
    const sim_bot_settings *traits = &sim->settings->bots[0];
    if (agent->told_health > 0 || !(traits->damage > 0))
        return;
    double hits = ceil(fmin(agent->kind->health * agent->scale.health, DR_LARGE) / traits->damage);
    double shots = (sim->state.time - agent->born_at) * traits->rate * sim->state.bots.count;
    if (is_aimed_at || dr_random_unit(&sim->state.random) * hits >= 1)
        agent->wounds =
            traits->damage * floor(fmin(hits, shots) * dr_random_unit(&sim->state.random));
}

static void take_fights(dr_sim *sim, const director_value *agents, const director_value *history) {
    for (size_t i = 0; i < director_item_count(agents); i++)
        take_agent(sim, director_item(agents, i),
                   director_item(director_field(history, "agents"), i));
    if (sim->state.agents.count > 1)
        qsort(sim->state.agents.items, sim->state.agents.count, sizeof(sim_agent), by_age);
    double last_death = sim_latest(history, "death");
    SIM_EACH(sim_agent, agent, sim->state.agents) {
        if (sim_is_target(agent) && may_have_been_shot(sim, agent, last_death))
            guess_wounds(sim, agent, false);
    }
    SIM_EACH(sim_bot, bot, sim->state.bots) {
        sim_agent *enemy = bot->condition == SIM_STANDING ? dr_sim_find_enemy(sim, bot) : NULL;
        if (!enemy)
            continue;
        bot->fighting = true;
        bot->attack_at =
            sim->state.time + dr_random_unit(&bot->random) / sim_traits(sim, bot)->rate;
        guess_wounds(sim, enemy, true);
    }
}

static const sim_walker *find_leader(const dr_sim *sim) {
    SIM_EACH(const sim_bot, bot, sim->state.bots) {
        if (bot->condition != SIM_DEAD)
            return &bot->walker;
    }
    return &sim->state.bots.items[0].walker;
}

static director_status take_state(dr_sim *sim, const director_value *state,
                                  const director_value *history) {
    const director_value *players = director_field(state, "players");
    if (director_item_count(players) == 0)
        return dr_sim_fail(sim, DIRECTOR_BAD_DATA, "there is no player for the bots to take over");
    if (sim->config.players == 0)
        sim->config.players = (uint32_t)fmin((double)director_item_count(players), DR_SIM_MAX_BOTS);
    sim->state.time = director_time(sim->match);
    assign_players(sim, players);
    uint32_t taken = sim->state.bots.count;
    director_status status = dr_sim_end(sim) == DIRECTOR_OK ? dr_sim_refresh(sim) : sim->status;
    for (uint32_t i = 0; i < taken && status == DIRECTOR_OK; i++)
        status = take_player(sim, &sim->state.bots.items[i], director_item(players, i),
                             director_item(director_field(history, "players"), i));
    if (status == DIRECTOR_OK)
        status = take_facts(sim, DIRECTOR_WORLD, director_field(state, "facts"));
    if (status != DIRECTOR_OK)
        return status;
    take_fights(sim, director_field(state, "agents"), history);
    dr_sim_guess_objective(sim, find_leader(sim), history);
    dr_sim_guess_timers(sim, history);
    dr_sim_join_quest(sim, find_leader(sim)->at);
    return dr_sim_end(sim);
}

static bool copy_answer(dr_sim *sim, const char *topic, dr_arena *arena, director_value *copy) {
    const director_value *answer = NULL;
    dr_sim_note(sim, director_query(sim->match, topic, NULL, &answer));
    return answer && dr_copy_value(arena, answer, copy);
}

director_status dr_sim_take_over(dr_sim *sim) {
    director_value state, history;
    dr_arena arena = {&sim->memory};
    dr_sim_begin(sim);
    bool copied =
        copy_answer(sim, "state", &arena, &state) && copy_answer(sim, "history", &arena, &history);
    director_status status = copied ? take_state(sim, &state, &history) : dr_sim_end(sim);
    dr_arena_release(&arena);
    return status;
}
