/* A fair share of each cap for a split team. Players within the area's radius of one another are a
 * party, an agent belongs to the party of the nearest player, and shares go by head. A party in
 * which nobody has moved for a while has no share, as long as another party is moving. */
#ifndef DR_SHARING_H
#define DR_SHARING_H

#include "core/spawn/spawn_queue.h"

/* A party's id is the index of one of its players. `heads` is its size there, and 0 elsewhere. */
typedef struct dr_parties {
    uint32_t count;
    uint32_t sharing; /* the sum of `heads`, which is 0 for an idle party */
    uint32_t of[DR_MAX_PLAYERS], heads[DR_MAX_PLAYERS];
    uint32_t load[DR_MAX_PLAYERS], served[DR_MAX_PLAYERS]; /* agents by party, and by player */
    double own[DR_MAX_PLAYERS]; /* squared: a point within it is nearest to that player */
} dr_parties;

/* What is worked out of the players once for all the placements of a step. */
typedef struct dr_team_cache {
    dr_viewer viewers[DR_MAX_PLAYERS];
    uint32_t viewer_count; /* 0 until they are needed */
    dr_findings findings;
    uint32_t gathering; /* members of all the batches that were forming around an anchor */
    bool has_parties;
    dr_parties parties;
} dr_team_cache;

/* The index of the living player nearest to a point. */
uint32_t dr_nearest_living(const dr_players *players, dr_point point);
/* A player of the party that has the fewest of the queue's agents a head (of hostile ones, if
 * `queue` is NULL). `allowance` is how many more that party may have, or 0 for any number. */
director_player_id dr_least_served(const dr_spawn_scope *scope, dr_random *random,
                                   const dr_queue *queue, uint32_t *allowance, int64_t *budget);
/* If an agent landed away from the party it was meant for, that party has no free cell, so the
 * queue backs off from despawning agents to make room for it. */
void dr_note_delivery(const dr_spawn_scope *scope, dr_queue *queue, dr_point position);
/* For each full queue, despawns hidden agents of a party that has more than its share. */
void dr_share_out(const dr_spawn_scope *scope);

#endif
