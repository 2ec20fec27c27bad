#include "bindings/tools/sim/game.h"

#define FAR 1e12
enum { VERSION = 2, MOST = 1 << 24 };

#define NUMBER(owner, field) dr_visit_number(visitor, #field, &(owner)->field, -FAR, FAR)
#define COUNT(owner, field, most) dr_visit_count(visitor, #field, &(owner)->field, most)
#define FLAG(owner, field) dr_visit_flag(visitor, #field, &(owner)->field)
#define BITS(owner, field) dr_visit_bits(visitor, #field, &(owner)->field)

/* Opens a list; when reading, it first gives the empty array that many zeroed items. */
#define LIST(field, array, most)                                               \
    for (uint32_t wanted = dr_visit_list(visitor, field, (array).count, most); \
         (array).count < wanted && DR_PUSH(&sim->memory, array);)              \
    continue

static void visit_indexes(dr_sim *sim, dr_visitor *visitor, const char *field,
                          sim_indexes *indexes) {
    LIST(field, *indexes, sim->terrain.level ? MOST : 0);
    for (uint32_t i = 0; i < indexes->count; i++) {
        dr_visit_item(visitor, i);
        dr_visit_count(visitor, "at", &indexes->items[i], UINT32_MAX);
        dr_visit_leave(visitor);
    }
    dr_visit_leave(visitor);
}

static void visit_route(dr_sim *sim, dr_visitor *visitor, const char *field, sim_route *route) {
    LIST(field, *route, sim->terrain.level ? MOST : 0);
    for (uint32_t i = 0; i < route->count; i++) {
        dr_visit_item(visitor, i);
        NUMBER(&route->items[i], x);
        NUMBER(&route->items[i], y);
        NUMBER(&route->items[i], z);
        NUMBER(&route->items[i], link);
        dr_visit_leave(visitor);
    }
    dr_visit_leave(visitor);
}

static void visit_fact(dr_sim *sim, dr_visitor *visitor, sim_fact *fact) {
    dr_visit_name(visitor, "name", &fact->name);
    dr_visit_value(visitor, "value", &fact->value);
    FLAG(fact, pinned);
    if (!fact->name || fact->value.type > DIRECTOR_STRING)
        dr_visit_fail(visitor, "facts", "has one that is not a fact");
    if (fact->value.type == DIRECTOR_STRING)
        fact->value =
            director_string(dr_name(&sim->names, dr_intern(&sim->names, fact->value.as.string)));
}

static void visit_ledger(dr_sim *sim, dr_visitor *visitor, sim_ledger *ledger) {
    LIST("facts", ledger->facts, MOST);
    for (uint32_t i = 0; i < ledger->facts.count; i++) {
        dr_visit_item(visitor, i);
        visit_fact(sim, visitor, &ledger->facts.items[i]);
        dr_visit_leave(visitor);
    }
    dr_visit_leave(visitor);
    LIST("timers", ledger->timers, MOST);
    for (uint32_t i = 0; i < ledger->timers.count; i++) {
        dr_visit_item(visitor, i);
        NUMBER(&ledger->timers.items[i], last);
        NUMBER(&ledger->timers.items[i], draw);
        dr_visit_leave(visitor);
    }
    dr_visit_leave(visitor);
}

static void visit_walker(dr_sim *sim, dr_visitor *visitor, sim_walker *walker) {
    dr_visit_point(visitor, "at", &walker->at);
    visit_route(sim, visitor, "route", &walker->route);
    NUMBER(walker, heading_x);
    NUMBER(walker, heading_y);
    COUNT(walker, next, MOST);
    dr_visit_point(visitor, "target", &walker->target);
    NUMBER(walker, replan_at);
    NUMBER(walker, stair_left);
    FLAG(walker, lost);
}

static void visit_bot(dr_sim *sim, dr_visitor *visitor, sim_bot *bot) {
    dr_visit_integer(visitor, "id", &bot->id, DIRECTOR_NOBODY + 1, INT64_MAX);
    visit_walker(sim, visitor, &bot->walker);
    visit_ledger(sim, visitor, &bot->ledger);
    dr_visit_point(visitor, "whim", &bot->whim);
    dr_visit_bits(visitor, "random", &bot->random.state);
    dr_visit_index(visitor, "landmark", &bot->landmark, -1, INT32_MAX);
    COUNT(bot, condition, SIM_DEAD);
    COUNT(bot, mood, SIM_RUSHING);
    COUNT(bot, progress, MOST);
    NUMBER(bot, fell_at);
    NUMBER(bot, helped_for);
    NUMBER(bot, mood_until);
    NUMBER(bot, attack_at);
    NUMBER(bot, calm_at);
    NUMBER(bot, wait_until);
    NUMBER(bot, slow_until);
    BITS(bot, errand);
    FLAG(bot, fighting);
    FLAG(bot, hidden);
    NUMBER(bot, hidden_at);
    NUMBER(bot, wary_until);
    NUMBER(bot, bold_until);
}

static void visit_order(dr_visitor *visitor, sim_order *order) {
    dr_visit_enter(visitor, "order");
    dr_visit_point(visitor, "place", &order->place);
    COUNT(order, name, SIM_SEARCH);
    COUNT(order, bot, DR_SIM_MAX_BOTS);
    FLAG(order, has_place);
    NUMBER(order, radius);
    dr_visit_leave(visitor);
}

static void visit_agent(dr_sim *sim, dr_visitor *visitor, sim_agent *agent) {
    dr_visit_name(visitor, "kind", &agent->kind_name);
    agent->kind = dr_sim_find_kind(sim, agent->kind_name);
    agent->walker.kind = agent->kind_name;
    visit_walker(sim, visitor, &agent->walker);
    visit_order(visitor, &agent->order);
    BITS(agent, id);
    NUMBER(agent, pace);
    NUMBER(agent, wounds);
    NUMBER(agent, born_at);
    NUMBER(agent, attack_at);
    NUMBER(agent, shunned_until);
    FLAG(agent, alert);
    FLAG(agent, told_alert);
    NUMBER(agent, told_health);
    dr_visit_point(visitor, "last_seen", &agent->last_seen);
    dr_visit_point(visitor, "whim", &agent->whim);
    NUMBER(agent, seen_at);
    NUMBER(agent, whim_until);
    NUMBER(agent, slow_until);
    NUMBER(&agent->scale, health);
    NUMBER(&agent->scale, damage);
    NUMBER(&agent->scale, speed);
    COUNT(agent, leg, MOST);
    BITS(agent, beside);
    BITS(agent, ahead);
}

static void visit_quest(dr_sim *sim, dr_visitor *visitor, sim_quest *quest) {
    dr_visit_enter(visitor, "quest");
    COUNT(quest, objective, MOST);
    COUNT(quest, done, UINT32_MAX);
    dr_visit_index(visitor, "marker", &quest->marker, -1, INT32_MAX);
    visit_indexes(sim, visitor, "visited", &quest->visited);
    visit_route(sim, visitor, "trail", &quest->trail);
    dr_visit_point(visitor, "goal", &quest->goal);
    dr_visit_point(visitor, "checkpoint", &quest->checkpoint);
    FLAG(quest, has_goal);
    FLAG(quest, cut_off);
    FLAG(quest, achieved);
    NUMBER(quest, set_out_at);
    NUMBER(quest, work_left);
    NUMBER(quest, replan_at);
    NUMBER(quest, stalled_for);
    dr_visit_leave(visitor);
}

static void visit_totals(dr_visitor *visitor, dr_sim_totals *totals) {
    dr_visit_enter(visitor, "totals");
    dr_visit_number(visitor, "damage", &totals->damage, 0, HUGE_VAL);
    BITS(totals, kills);
    BITS(totals, incapacitations);
    BITS(totals, deaths);
    BITS(totals, pickups);
    BITS(totals, objectives);
    BITS(totals, rounds);
    BITS(totals, wipes);
    dr_visit_leave(visitor);
}

static void visit_population(dr_sim *sim, dr_visitor *visitor, sim_state *state) {
    LIST("bots", state->bots, DR_SIM_MAX_BOTS);
    for (uint32_t i = 0; i < state->bots.count; i++) {
        dr_visit_item(visitor, i);
        if (visitor->reading)
            state->bots.items[i].id = i + 1;
        visit_bot(sim, visitor, &state->bots.items[i]);
        dr_visit_leave(visitor);
    }
    dr_visit_leave(visitor);
    LIST("agents", state->agents, MOST);
    for (uint32_t i = 0; i < state->agents.count; i++) {
        dr_visit_item(visitor, i);
        visit_agent(sim, visitor, &state->agents.items[i]);
        dr_visit_leave(visitor);
    }
    dr_visit_leave(visitor);
}

static void visit_state(dr_sim *sim, dr_visitor *visitor, sim_state *state) {
    uint64_t level = sim->terrain.level ? director_level_hash(sim->terrain.level) : 0;
    uint64_t saved_level = level;
    uint32_t version = VERSION;
    dr_visit_count(visitor, "version", &version, VERSION);
    dr_visit_bits(visitor, "level", &saved_level);
    if (saved_level != level)
        dr_visit_fail(visitor, "level", "is not the match's");
    NUMBER(state, time);
    dr_visit_bits(visitor, "random", &state->random.state);
    visit_totals(visitor, &state->totals);
    BITS(state, leaks);
    dr_visit_name(visitor, "ending", &state->ending);
    visit_ledger(sim, visitor, &state->world);
    visit_quest(sim, visitor, &state->quest);
    visit_population(sim, visitor, state);
    if (state->bots.count == 0)
        dr_visit_fail(visitor, "bots", "is missing");
}

director_status dr_sim_save(dr_sim *sim, const void **bytes, size_t *length) {
    dr_sim_begin(sim);
    dr_sim_notice_new_level(sim);
    dr_buffer_truncate(&sim->saved, 0);
    dr_visitor visitor = dr_visitor_writing(&sim->saved, &sim->names);
    dr_begin_table(&sim->saved, NULL);
    visit_state(sim, &visitor, &sim->state);
    dr_end(&sim->saved);
    *bytes = sim->saved.bytes;
    *length = sim->saved.length;
    return dr_sim_end(sim);
}

/* Reads against the match's level, without beginning it anew as a tick would. */
static void read_state(dr_sim *sim, const director_value *tree) {
    sim_terrain before = sim->terrain;
    sim_state state = {0};
    dr_visitor visitor = dr_visitor_reading(tree, &sim->names);
    sim->terrain.level = director_get_level(sim->match);
    visit_state(sim, &visitor, &state);
    sim->terrain = before;
    if (visitor.failed || sim->memory.failed) {
        dr_sim_fail(sim, DIRECTOR_BAD_DATA, "the simulator's save: %s", visitor.message);
        dr_sim_release_state(sim, &state);
        return;
    }
    dr_sim_release_state(sim, &sim->state);
    sim->state = state;
    dr_sim_follow_level(&sim->terrain);
    dr_sim_survey(sim);
}

director_status dr_sim_restore(dr_sim *sim, const void *bytes, size_t length) {
    dr_sim_begin(sim);
    dr_arena arena = {&sim->memory};
    const director_value *tree = dr_decode(&arena, bytes, length);
    if (tree)
        read_state(sim, tree);
    else
        dr_sim_fail(sim, DIRECTOR_BAD_DATA, "the simulator's save is damaged");
    dr_arena_release(&arena);
    return dr_sim_end(sim);
}
