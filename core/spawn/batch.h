/* Agents that a queue or a request is to place together, and the search for their next cell. */
#ifndef DR_BATCH_H
#define DR_BATCH_H

#include "core/spawn/agents.h"
#include "core/spawn/scope.h"

enum { DR_MAX_BATCH = 10000 };
/* Of the placement budget: making an agent and its command. */
enum { DR_WORK_PER_SPAWN = 80 };
/* Turns. */
enum { DR_FLOOD_LEASE = 5, DR_UNUSED_FLOOD_LEASE };

/* Why a queue or a request placed nothing more in the last step. */
typedef enum dr_wait {
    DR_WAIT_STEP, /* it has not had a turn yet */
    DR_WAIT_SPAWNED,
    DR_WAIT_TIMER,
    DR_WAIT_NOBODY,
    DR_WAIT_BROKEN,
    DR_WAIT_CLOSED,
    DR_WAIT_WHEN,
    DR_WAIT_CAP,
    DR_WAIT_RESPAWN,
    DR_WAIT_GLOBAL_LIMIT,
    DR_WAIT_KIND_LIMIT,
    DR_WAIT_NO_KIND,
    DR_WAIT_CREDITS,
    DR_WAIT_NO_STOCK,
    DR_WAIT_SEARCHING,
    DR_WAIT_NO_CELL,
    DR_WAIT_NO_MARKER,
    DR_WAIT_HOST,
    DR_WAIT_RETRY,
    DR_WAIT_TURN /* others spent the step's budget */
} dr_wait;

/* One word for it, such as "cap". */
const char *dr_wait_code(dr_wait wait);

/* Weights, by dr_direction. All zero is anywhere. */
typedef struct dr_from {
    double weights[DR_DIRECTION_COUNT];
} dr_from;

typedef struct dr_batch {
    uint32_t owed, placed;
    bool aimed; /* `direction` and `near` have been chosen */
    int32_t direction;
    director_player_id near;
    uint32_t allowance; /* how many more go to that party before it aims again; 0 for all */
    bool has_anchor;    /* where its first agent went */
    dr_point anchor;
    bool searching;
    bool gathering; /* its search goes on from where the last found a place by the anchor */
    bool is_paced;  /* it places only a few in a step; set for each turn, and not saved */
    dr_search search;
    int64_t ticket;       /* marks its open checks with the host; 0 when it awaits none */
    uint32_t passed_over; /* steps in a row in which it had no turn */
    /* Turns for which it alone may fill the space's flood. Filling it renews the lease. */
    uint32_t flood_lease;

    dr_time backoff_until; /* after a search that found nothing, or a host's failure */
    dr_time failed_at;
    uint32_t failures;  /* the host's, in a row */
    uint32_t recovered; /* placed since the last of those */
    bool starving;      /* its last whole search found nothing */

    /* For explanations; not saved. */
    dr_wait wait;
    uint32_t refused[DR_REFUSAL_COUNT];
} dr_batch;

static inline uint32_t dr_batch_size(const dr_batch *batch) {
    return batch->placed + batch->owed;
}

/* Drops the agents still owed, the aim and any search in progress. */
void dr_batch_end(dr_batch *batch);
/* Chooses a direction and, unless `near` is alive, the least served player. */
void dr_batch_aim(const dr_spawn_scope *scope, dr_batch *batch, dr_random *random,
                  const dr_from *from, director_player_id near, const dr_queue *queue,
                  int64_t *budget);
dr_placement_query dr_query_for(const dr_services *services, const dr_kind *kind);
/* Holds a query to within that distance of a point; with less than a spacing, to its own place. */
void dr_pin_query(dr_placement_query *query, const dr_space *space, dr_point point, double within);
/* The query with the batch's direction, player and anchor. */
dr_placement_query dr_batch_aimed_query(const dr_spawn_scope *scope, const dr_batch *batch,
                                        dr_placement_query query);
/* For a step that is placing: its surroundings, with what the batch may do with the flood. */
dr_surroundings dr_batch_surroundings(const dr_spawn_scope *scope, const dr_batch *batch);
/* Goes on with the search. True with a spot; otherwise `wait` says why not. */
bool dr_batch_search(const dr_spawn_scope *scope, dr_batch *batch, dr_random *random,
                     dr_placement_query query, int64_t *budget, dr_spot *spot);
/* Notes that a whole search found nothing, and backs off before the next. */
void dr_batch_starve(dr_batch *batch, const uint32_t *refused, dr_time now);
void dr_batch_count_placed(dr_batch *batch, dr_point position);
/* Gives how many to place in this step: one, while the host keeps failing. */
uint32_t dr_batch_begin_turn(dr_batch *batch, uint32_t per_step);
/* The host could not place one of its agents: owes it again, with exponential backoff. */
void dr_batch_retry(dr_batch *batch, dr_time now);
/* When true, it sets `wait` to the reason. */
bool dr_batch_is_backing_off(dr_batch *batch, dr_time now);
void dr_batch_visit(dr_batch *batch, dr_visitor *visitor);

#endif
