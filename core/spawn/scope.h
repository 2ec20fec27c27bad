/* What spawning and despawning may touch. */
#ifndef DR_SPAWN_SCOPE_H
#define DR_SPAWN_SCOPE_H

#include "core/match/parts/caller.h"

typedef struct dr_population dr_population;

/* Enough to place or remove an agent. It runs no script. */
typedef struct dr_spawn_scope {
    dr_services services;
    dr_population *population;
    const dr_players *players;
    dr_space *space;
    const dr_area *area;
} dr_spawn_scope;

/* A queue also has script functions, and settings that depend on the phase. Valid for one step. */
typedef struct dr_queue_scope {
    dr_spawn_scope spawn;
    dr_caller caller;
    director_key phase;
    uint64_t phase_seed; /* changes each time a phase is entered */
} dr_queue_scope;

/* A player's view, with the camera that the rules give if the host has given none. */
director_view dr_view_or_default(director_view view, const dr_area *area);
/* Whether every living player is further than that from a point. As in placement, heights count
 * only where the space can explain them. */
bool dr_is_beyond_everyone(const dr_spawn_scope *scope, dr_point point, double distance);
/* What a placement search looks at. `viewers` has room for DR_MAX_PLAYERS. */
dr_surroundings dr_surroundings_of(const dr_spawn_scope *scope, dr_viewer *viewers);
/* The same with the viewers that it has given before, when no player has changed since. */
dr_surroundings dr_surroundings_with(const dr_spawn_scope *scope, const dr_viewer *viewers,
                                     uint32_t viewer_count);

#endif
