/* Everything that shapes a match's future, but for the scripts' lasting state. */
#include "core/match/level_change.h"
#include "core/space/grid/grid_level.h"

typedef struct declared_list {
    const char *field;
    void *items;
    uint32_t count;
    size_t item_size;
    void (*visit)(dr_match *match, void *item, dr_visitor *visitor);
    const char *gone; /* a warning that follows the name of one that is no longer declared */
} declared_list;

static void visit_declared(dr_match *match, declared_list list, dr_visitor *visitor) {
    uint32_t count = dr_visit_list(visitor, list.field, list.count, DR_MAX_DECLARED);
    for (uint32_t i = 0; i < count; i++) {
        dr_named *item =
            visitor->reading ? NULL : (void *)((char *)list.items + i * list.item_size);
        director_key name = item ? item->name : 0;
        dr_visit_item(visitor, i);
        dr_visit_name(visitor, "name", &name);
        if (visitor->reading)
            item = dr_find_named(list.items, list.count, list.item_size, name);
        if (item)
            list.visit(match, item, visitor);
        else if (list.gone)
            dr_warn(&match->problems, DR_NOWHERE, "queue \"%s\" %s", dr_match_name(match, name),
                    list.gone);
        dr_visit_leave(visitor);
    }
    dr_visit_leave(visitor);
}

static void visit_rule(dr_match *match, void *rule, dr_visitor *visitor) {
    (void)match;
    dr_rule_visit(rule, visitor);
}

static void visit_group(dr_match *match, void *group, dr_visitor *visitor) {
    (void)match;
    dr_visit_bits(visitor, "random", &((dr_group *)group)->random.state);
}

static void visit_phase(dr_match *match, void *phase, dr_visitor *visitor) {
    (void)match;
    dr_actor_visit(&((dr_phase *)phase)->actor, visitor);
}

static void visit_queue(dr_match *match, void *queue, dr_visitor *visitor) {
    dr_queue_visit(queue, dr_match_memory(match), visitor);
}

static void visit_declarations(dr_match *match, dr_visitor *visitor) {
    const declared_list lists[] = {
        {"rules", DR_ITEMS(match->rules), visit_rule},
        {"groups", DR_ITEMS(match->groups), visit_group},
        {"phases", DR_ITEMS(match->tempo.phases), visit_phase},
        {"queues", DR_ITEMS(match->population.queues), visit_queue,
         "is gone; its agents stay, and count against no cap"},
    };
    for (size_t i = 0; i < DR_COUNT_OF(lists); i++)
        visit_declared(match, lists[i], visitor);
    dr_items_visit(&match->population.item_sets, visitor);
    dr_visit_enter(visitor, "console");
    dr_actor_visit(&match->console, visitor);
    dr_visit_leave(visitor);
}

/* Whether the rule, queue or phase that made a boost or a hold is still declared. 0 is the console.
 */
static bool has_owner(const dr_match *match, director_key owner) {
    return !owner || DR_FIND(match->rules, owner) || DR_FIND(match->population.queues, owner) ||
           DR_FIND(match->tempo.phases, owner);
}

/* A reload can remove what made a hold or a boost, and then nothing would ever release it. */
static void drop_orphans(dr_match *match) {
    for (uint32_t i = 0; i < match->tempo.holds.count;) {
        director_key owner = match->tempo.holds.items[i].owner;
        if (has_owner(match, owner)) {
            i++;
            continue;
        }
        dr_warn(&match->problems, DR_NOWHERE,
                "rule \"%s\" is gone, so its hold on the tempo is released",
                dr_match_name(match, owner));
        dr_tempo_release_owner(&match->tempo, owner);
    }
    dr_boosts *boosts = &match->population.boosts;
    for (uint32_t i = boosts->list.count; i > 0; i--) {
        const dr_boost *boost = &boosts->list.items[i - 1];
        if ((boost->queue && !DR_FIND(match->population.queues, boost->queue)) ||
            !has_owner(match, boost->owner))
            DR_REMOVE(boosts->list, i - 1);
    }
}

/* A save has only a key for the body that its flood is for, so each that it may be is tried. */
static void refill_flood(const dr_match *match) {
    dr_space *space = match->space;
    for (uint32_t i = 0; i < match->population.kinds.count; i++) {
        const dr_kind *kind = &match->population.kinds.items[i];
        const dr_body bodies[] = {dr_body_in(space, &kind->body), dr_body_as_asked(kind->body)};
        for (size_t j = 0; j < DR_COUNT_OF(bodies); j++) {
            space->type->refill_flood(space, &bodies[j], 1);
            space->type->refill_flood(space, &bodies[j], (int32_t)kind->size);
        }
    }
}

/* Comes last, since a different level undoes some of what has been read. */
static void visit_space(dr_match *match, dr_visitor *visitor) {
    if (visitor->omits_space) {
        dr_visit_count(visitor, "levels_begun", &match->levels_begun, UINT32_MAX);
        return;
    }
    dr_revised_level_visit(match, visitor);
    uint64_t level = dr_space_level_hash(match->space);
    dr_visit_count(visitor, "levels_begun", &match->levels_begun, UINT32_MAX);
    dr_visit_bits(visitor, "level", &level);
    if (level == dr_space_level_hash(match->space) ||
        (level && level == dr_grid_dry_hash(match->space->level, dr_match_memory(match)))) {
        dr_visit_enter(visitor, "world");
        dr_space_visit(match->space, visitor);
        dr_visit_leave(visitor);
        if (visitor->reading && !visitor->failed)
            refill_flood(match);
        return;
    }
    dr_warn(&match->problems, DR_NOWHERE,
            "the save was made on a different level, so its agents and changed cells are dropped");
    dr_match_begin_level(match, NULL);
}

void dr_match_visit(dr_match *match, dr_visitor *visitor) {
    dr_memory *memory = dr_match_memory(match);
    dr_visit_bits(visitor, "seed", &match->seed);
    dr_clock_visit(&match->clock, visitor);
    /* What the state does not mention begins now, from the saved seed. */
    if (visitor->reading)
        dr_match_start(match);
    dr_visit_flag(visitor, "started", &match->started);
    dr_players_visit(&match->players, memory, match->clock.now, visitor);
    dr_facts_visit(&match->facts, memory, visitor);
    dr_events_visit(&match->events, memory, match->clock.now, visitor);
    dr_commands_visit(&match->commands, visitor);
    dr_measures_visit(&match->measures, memory, visitor);
    visit_declarations(match, visitor);
    dr_backlog_visit(&match->backlog, memory, &match->rules, visitor);
    dr_rating_visit(&match->rating, &match->rules, visitor);
    dr_tempo_visit(&match->tempo, &match->services, visitor);
    dr_population_visit(&match->population, &match->services, visitor);
    if (visitor->reading)
        drop_orphans(match);
    visit_space(match, visitor);
}
