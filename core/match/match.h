/* One match: the parts of the director, and the step that runs them in order.
 *
 * Rules declare their parts into a new match, which is then started. A reload or a restore builds
 * another and reads the state into it, so a match's declarations never change while it runs. */
#ifndef DR_MATCH_H
#define DR_MATCH_H

#include "core/match/actions.h"
#include "core/match/parts/measures.h"
#include "core/rules/behaviour.h"
#include "core/rules/intensity_rules.h"
#include "core/rules/modules.h"
#include "core/spawn/population.h"

enum { DR_MAX_DECLARED = 4096 };

/* No part knows the match. Each is given a scope: pointers to just those parts that it uses. */
typedef struct dr_scopes {
    dr_intensity_scope intensity;
    dr_tempo_scope tempo;
    dr_behaviour_scope behaviour;
    dr_module_scope modules;
    dr_spawn_scope spawn;
} dr_scopes;

struct dr_match {
    dr_context *context;
    dr_scripts scripts;
    dr_arena declarations; /* the lists and strings that declarations point to */
    dr_problems problems;

    uint64_t seed;
    dr_clock clock;
    bool started;
    int64_t work_left; /* of the step's budget for scripts */
    dr_actor console;

    dr_players players;
    dr_facts facts, default_facts; /* the world's */
    dr_events events;
    dr_measures measures;

    dr_intensity intensity;
    dr_tempo tempo;
    dr_rule_list rules;
    dr_group_list groups;
    DR_ARRAY(dr_action) actions;
    dr_backlog backlog;
    dr_rating rating;
    dr_time overloaded_at; /* the last step that carried work over; not saved */

    dr_space *space;
    /* The level that the host set. Changes may have given the space a revision of it. */
    director_level *given_level;
    uint32_t levels_begun;
    dr_area area;
    dr_population population;
    dr_commands commands;

    /* These point into the match, which therefore must not be copied. */
    dr_services services;
    dr_caller caller;
    dr_scopes scopes;
};

/* With nothing declared. NULL when out of memory. `level` may be NULL. */
dr_match *dr_match_open(dr_context *context, uint64_t seed, director_level *level);
void dr_match_close(dr_match *match);
/* Ends the declarations, of which one must be the tempo, and seeds every stream. */
void dr_match_start(dr_match *match);
void dr_match_tick(dr_match *match, dr_time elapsed);

/* False when out of memory, with the old level still in place. `kept` is as below. */
bool dr_match_set_level(dr_match *match, director_level *level, const director_value *kept);
/* Removes everything that belonged to the last level, but for a list of agents, which may be NULL.
 */
void dr_match_begin_level(dr_match *match, const director_value *kept);
/* Closes the match's space and takes this one in its place. */
void dr_match_use_space(dr_match *match, dr_space *space);
/* With their levels, for two matches in one context. */
void dr_match_swap_spaces(dr_match *first, dr_match *second);
/* After a reload: rules that were disabled for failing run again. */
void dr_match_clear_failures(dr_match *match);
/* Reads only into a match that has just been started. */
void dr_match_visit(dr_match *match, dr_visitor *visitor);

/* Fills in the event's kind, tag and position from its agent or player. Past the limit it is
 * dropped with a warning. */
void dr_match_post(dr_match *match, dr_event event);

static inline dr_memory *dr_match_memory(const dr_match *match) {
    return &match->context->memory;
}

static inline const char *dr_match_name(const dr_match *match, director_key key) {
    return dr_name(&match->context->names, key);
}

static inline double dr_team_intensity(const dr_match *match) {
    return dr_intensity_of_team(&match->intensity, &match->players, match->clock.now);
}

static inline dr_savepoint dr_actions_begin(const dr_match *match) {
    return (dr_savepoint){match->commands.list.count,
                          match->commands.messages,
                          (uint32_t)match->commands.payloads.length,
                          match->events.waiting.count,
                          match->events.from_rules,
                          match->population.requests.list.count};
}

#endif
