/* Agents coming and going: commands, refunds and the host's reports. */
#ifndef DR_POPULATION_H
#define DR_POPULATION_H

#include "core/spawn/spawn_queue.h"

enum { DR_MAX_AVOIDED = 64 };

/* Spots where the host failed to place something, oldest first. */
typedef struct dr_avoided {
    dr_point spots[DR_MAX_AVOIDED];
    dr_time until[DR_MAX_AVOIDED];
    uint32_t count;
} dr_avoided;

/* DR_WAIT_STEP if the limits allow one more of a kind; otherwise which does not. */
dr_wait dr_room_for(const dr_match *match, const dr_kind *kind);
/* An agent to fill in further and spawn. `queue` may be NULL. */
dr_agent dr_agent_of(dr_kind *kind, dr_queue *queue, const dr_spot *spot, const dr_batch *batch);
/* False when out of memory. */
bool dr_spawn(dr_match *match, dr_agent *agent, dr_point position);
/* The new agent's index, or DR_NO_AGENT when out of memory. */
int32_t dr_adopt(dr_match *match, dr_kind *kind, dr_point position);

/* These take an agent's index and ignore DR_NO_AGENT. `reason` is a string literal. */
bool dr_despawn(dr_match *match, int32_t index, const char *reason);
void dr_report_killed(dr_match *match, int32_t index, director_player_id by);
void dr_report_removed(dr_match *match, int32_t index);
void dr_report_failed(dr_match *match, int32_t index);

/* Agents of a kind, queue or tag; with 0, hostile ones. */
uint32_t dr_count_alive(const dr_match *match, director_key name);
void dr_avoided_expire(dr_avoided *avoided, dr_time now);

/* Requests and queues take their turns. */
void dr_spawning_step(dr_match *match);
/* Despawns an agent unless it is kept, or a player might see it go. */
bool dr_take_back(dr_match *match, int32_t index, const char *reason);
/* Removes agents that are left behind, stuck, cut off or more than a party's share. */
void dr_despawning_step(dr_match *match);
void dr_population_visit(dr_match *match, dr_visitor *visitor);

#endif
