#include "core/match/match.h"

#include "core/match/announcing.h"
#include "core/match/overload.h"
#include "core/space/grid/grid_space.h"
#include "core/spawn/despawning.h"
#include "core/spawn/meeting.h"
#include "core/spawn/spawning.h"

#include <assert.h>
#include <math.h>

static dr_space *open_space(dr_context *context, director_level *level) {
    return level ? level->type->open(&context->memory, level)
                 : dr_grid_open_plane(&context->memory, context->units_per_metre);
}

/* Runs again whenever the world is replaced. */
static void connect_parts(dr_match *match) {
    dr_services services = {match->context, &match->clock, &match->problems, &match->commands};
    dr_caller caller = dr_match_caller(match);
    dr_population *population = &match->population;
    match->services = services;
    match->caller = caller;
    match->scopes = (dr_scopes){
        .intensity = {services, caller, &match->rules, &match->players, &match->intensity,
                      &match->tempo, &population->agents, &match->backlog, &match->rating},
        .tempo = {services, caller, &match->tempo, &match->players, &match->intensity,
                  &population->agents},
        .behaviour = {services, caller, &match->rules, &match->groups, &match->tempo,
                      &match->players, match->space, &match->backlog},
        .modules = {services, caller, &match->rules, &match->tempo, &population->boosts,
                    &match->backlog},
        .spawn = {services, population, &match->players, match->space, &match->area}};
}

dr_match *dr_match_open(dr_context *context, uint64_t seed, director_level *level) {
    dr_memory *memory = &context->memory;
    dr_match *match = dr_allocate(memory, sizeof *match);
    if (!match)
        return NULL;
    match->context = context;
    match->declarations.memory = match->commands.payloads.memory = memory;
    match->problems = (dr_problems){context, &match->clock, {memory}, .quiet = true};
    match->seed = seed;
    match->clock.step = context->step;
    match->console.type = DR_CONSOLE;
    match->players.furthest = -1;
    match->overloaded_at = DR_LONG_AGO;
    match->intensity = (dr_intensity){
        .scale = 1, .decay = 4, .decay_delay = 3, .engaged_within = 4 * context->units_per_metre};
    match->area = (dr_area){NAN, 30 * context->units_per_metre,
                            NAN, NAN,
                            NAN, .eye = DR_USUAL_EYE * context->units_per_metre};
    match->area.grace = NAN;
    match->population.agent_limit = 1000;
    match->space = open_space(context, level);
    connect_parts(match);
    if (match->space) {
        match->given_level = dr_level_retain(level);
        return match;
    }
    dr_free(memory, match, sizeof *match);
    return NULL;
}

void dr_match_close(dr_match *match) {
    if (!match)
        return;
    dr_memory *memory = dr_match_memory(match);
    dr_population_close(&match->population, memory);
    dr_players_close(&match->players, memory);
    dr_facts_close(&match->facts, memory);
    dr_facts_close(&match->default_facts, memory);
    dr_events_close(&match->events, memory);
    DR_RELEASE(memory, match->tempo.phases);
    DR_RELEASE(memory, match->tempo.holds);
    DR_RELEASE(memory, match->rules);
    DR_RELEASE(memory, match->groups);
    DR_RELEASE(memory, match->actions);
    DR_RELEASE(memory, match->measures);
    DR_RELEASE(memory, match->backlog.list);
    dr_space_close(match->space);
    dr_level_release(match->given_level);
    dr_commands_close(&match->commands);
    dr_problems_close(&match->problems);
    dr_arena_release(&match->declarations);
    dr_free(memory, match, sizeof *match);
}

void dr_match_start(dr_match *match) {
    const dr_names *names = &match->context->names;
    assert(match->tempo.phases.count > 0);
    dr_rules_sort(match->rules.items, match->rules.count);
    dr_find_listeners(match);
    dr_actor_start(&match->console, match->seed, names);
    match->tempo.random = dr_random_stream(match->seed, "tempo", "");
    for (uint32_t i = 0; i < match->tempo.phases.count; i++)
        dr_actor_start(&match->tempo.phases.items[i].actor, match->seed, names);
    for (uint32_t i = 0; i < match->rules.count; i++)
        dr_rule_start(&match->rules.items[i], match->seed, names);
    for (uint32_t i = 0; i < match->groups.count; i++)
        match->groups.items[i].random =
            dr_random_stream(match->seed, "group", dr_name(names, match->groups.items[i].is.name));
    for (uint32_t i = 0; i < match->population.queues.count; i++)
        dr_queue_start(&match->population.queues.items[i], &match->services, match->seed);
}

/* Boosts and requests made by the call that forced this phase belong to it, and are spared. */
static void expire(dr_match *match) {
    const dr_tempo *tempo = &match->tempo;
    bool phase_ended = tempo->changed && tempo->previous;
    dr_population_expire(&match->scopes.spawn, phase_ended, tempo->forced_at);
    for (uint32_t i = 0; phase_ended && i < match->rules.count; i++)
        match->rules.items[i].contributed = 0;
}

static void spawn(dr_match *match) {
    dr_items_deal(&match->scopes.spawn, match->seed + match->levels_begun);
    dr_spawning_step(&(dr_queue_scope){match->scopes.spawn, match->caller,
                                       dr_tempo_name(&match->tempo), match->tempo.random.state});
}

/* Nobody crosses the active area's radius in a second, and flow moves a cell or two at a time. */
static void track_players(dr_match *match) {
    dr_tracking tracking = {
        .stillness = match->context->units_per_metre / 100,
        .leap = fmax(match->area.radius * dr_seconds(match->clock.step), 3 * match->space->spacing),
        .is_first_step = !match->started};
    dr_players_track(&match->players, match->space, tracking, match->clock.now);
}

/* It is posted only for a rule that listens, and once however many levels a frame sets. */
static void announce_level(dr_match *match) {
    director_key name = dr_find_name(&match->context->names, "level:start");
    bool is_wanted = false;
    for (uint32_t i = 0; name && i < match->rules.count; i++)
        is_wanted |= dr_name_list_has(match->rules.items[i].on.events, name);
    for (uint32_t i = 0; is_wanted && i < match->events.waiting.count; i++)
        is_wanted = match->events.waiting.items[i].name != name;
    if (is_wanted)
        dr_match_post(match, (dr_event){.name = name, .player = DIRECTOR_NOBODY, .amount = 1});
}

static void match_step(dr_match *match) {
    const dr_scopes *scopes = &match->scopes;
    const dr_event_list *events = &match->events.current;
    dr_time now = match->clock.now += match->clock.step;
    bool is_overloaded = dr_is_overloaded(match);
    match->work_left = is_overloaded ? 0 : match->context->step_budget;
    if (dr_clock_starts_period(&match->clock, DR_SECOND))
        dr_population_sweep(&match->population, dr_match_memory(match));
    track_players(match);
    dr_viewpoints_step(&scopes->spawn);
    match->scripts.refresh(match->scripts.user);

    if (is_overloaded) {
        dr_overload_grant(match, DR_SHARE_BACKLOG);
        dr_overload_catch_up(match);
    }
    dr_backlog_begin_step(&match->backlog);
    if (!match->started)
        announce_level(match);
    dr_events_deliver(&match->events, dr_match_memory(match), &match->players, now);
    dr_intensity_hear(&scopes->intensity, events);
    if (is_overloaded)
        dr_overload_grant(match, DR_SHARE_RULES);
    dr_intensity_step(&scopes->intensity);
    dr_tempo_step(&scopes->tempo);
    expire(match);
    dr_behaviour_step(&scopes->behaviour, events, !match->started);
    dr_modules_step(&scopes->modules, events);
    if (is_overloaded || match->work_left <= 0)
        dr_overload_keep_step(match);
    if (is_overloaded)
        dr_overload_grant(match, DR_SHARE_QUEUES);
    if (match->players.living) {
        spawn(match);
        dr_despawning_step(&scopes->spawn);
    }
    dr_host_checks_end_step(&scopes->spawn);
    dr_announce(match);
    if (is_overloaded || match->work_left <= 0)
        dr_overload_end_step(match);

    assert(match->actions.count == 0 && "every call was committed or rolled back");
    match->started = true;
    dr_commands_restart_count(&match->commands);
    if (match->context->stepped)
        match->context->stepped(match->context->user);
}

void dr_match_tick(dr_match *match, dr_time elapsed) {
    for (uint32_t i = 0; i < match->players.list.count; i++)
        match->players.list.items[i].is_new = false;
    for (uint32_t due = dr_clock_advance(&match->clock, elapsed); due > 0; due--)
        match_step(match);
}

void dr_match_begin_level(dr_match *match, const director_value *kept) {
    dr_population_begin_level(&match->population, &match->services, kept);
    if (match->started)
        announce_level(match);
    match->levels_begun++;
    dr_players_forget_flow(&match->players);
    for (uint32_t i = 0; i < match->rules.count; i++)
        match->rules.items[i].passed = false;
}

void dr_match_use_space(dr_match *match, dr_space *space) {
    dr_space_close(match->space);
    match->space = space;
    connect_parts(match);
}

void dr_match_swap_spaces(dr_match *first, dr_match *second) {
    dr_space *space = first->space;
    director_level *level = first->given_level;
    first->space = second->space;
    first->given_level = second->given_level;
    second->space = space;
    second->given_level = level;
    connect_parts(first);
    connect_parts(second);
}

bool dr_match_set_level(dr_match *match, director_level *level, const director_value *kept) {
    dr_space *space = open_space(match->context, level);
    if (!space)
        return false;
    dr_match_use_space(match, space);
    dr_level_release(match->given_level);
    match->given_level = dr_level_retain(level);
    dr_match_begin_level(match, kept);
    return true;
}

void dr_match_clear_failures(dr_match *match) {
    for (uint32_t i = 0; i < match->rules.count; i++)
        dr_actor_clear_failures(&match->rules.items[i].actor);
    for (uint32_t i = 0; i < match->tempo.phases.count; i++)
        dr_actor_clear_failures(&match->tempo.phases.items[i].actor);
    for (uint32_t i = 0; i < match->population.queues.count; i++)
        dr_actor_clear_failures(&match->population.queues.items[i].actor);
}

void dr_match_post(dr_match *match, dr_event event) {
    int32_t index = dr_agents_find(&match->population.agents, event.agent);
    const dr_player *player = dr_players_find(&match->players, event.player);
    if (index != DR_NO_AGENT) {
        if (player)
            dr_agent_meet(&match->population.agents.details[index]);
        event.kind = match->population.agents.details[index].kind->is.name;
        event.tag = match->population.agents.details[index].tag;
        event.variant = match->population.agents.details[index].variant;
    }
    if (!event.has_position && (index != DR_NO_AGENT || player)) {
        event.has_position = true;
        event.position = index != DR_NO_AGENT ? dr_agent_position(&match->population.agents, index)
                                              : player->position;
    }
    if (event.name && !dr_events_post(&match->events, dr_match_memory(match), &event)) {
        dr_warn(&match->problems, DR_NOWHERE,
                "%d events are waiting for a step, so more are dropped", DR_MAX_EVENTS);
        DR_NOTICE(&match->problems, "dropped", 1,
                  "the event \"%s\" was dropped, since %d were already waiting",
                  dr_match_name(match, event.name), DR_MAX_EVENTS);
    }
}
