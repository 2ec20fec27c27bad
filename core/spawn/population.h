/* The population: what can be spawned, what is waiting to be, and what is alive. */
#ifndef DR_POPULATION_H
#define DR_POPULATION_H

#include "core/spawn/host_checks.h"
#include "core/spawn/items.h"
#include "core/spawn/spawn_queue.h"
#include "core/spawn/spawn_request.h"
#include "core/spawn/viewpoints.h"

enum { DR_MAX_QUEUES = 256, DR_MAX_AVOIDED = 64, DR_MAX_ANNOUNCEMENTS = 1 << 16 };

/* Spots where the host failed to place something, oldest first. */
typedef struct dr_avoided {
    dr_point spots[DR_MAX_AVOIDED];
    dr_time until[DR_MAX_AVOIDED];
    uint32_t count;
} dr_avoided;

typedef DR_ARRAY(dr_kind) dr_kind_list;
typedef DR_ARRAY(dr_queue) dr_queue_list;

struct dr_population {
    dr_agents agents;

    /* Declared by the rules. */
    dr_kind_list kinds;
    dr_queue_list queues;
    dr_item_sets item_sets;
    double agent_limit; /* on hostile agents */

    dr_boosts boosts;
    dr_requests requests;
    dr_avoided avoided;
    dr_host_checks checks;
    dr_viewpoints viewpoints;
    dr_attachments attachments;
    dr_facts default_facts;      /* of agents */
    dr_event_list announcements; /* spawns and despawns that rules have yet to hear of */

    /* Worked out in each step: a batch has the lease of the space's flood; another waits for it. */
    bool flood_is_held, flood_is_wanted;
    struct dr_team_cache *team; /* only while they place */
    double warned_of_radius;    /* not saved */
};

void dr_population_close(dr_population *population, dr_memory *memory);
/* Despawns every agent, and forgets all else that belonged to the last level. */
void dr_population_begin_level(dr_population *population, const dr_services *services,
                               const director_value *kept);
/* Once a step: ends the boosts, requests and avoided spots whose time is up. With `phase_ended`, so
 * do those that end with the phase and were made before `spared_from`. */
void dr_population_expire(const dr_spawn_scope *scope, bool phase_ended, dr_time spared_from);

/* DR_WAIT_STEP if the limits allow one more of a kind; otherwise which does not. */
dr_wait dr_room_for(const dr_population *population, const dr_services *services,
                    const dr_kind *kind);
/* An agent to fill in further and spawn. `queue` may be NULL. */
dr_agent dr_agent_of(dr_kind *kind, dr_queue *queue, const dr_spot *spot, const dr_batch *batch);
/* Its data is that of its kind, queue and variant, and then `data`, which may be 0. With a `facing`
 * of NaN it faces the nearest player. False when out of memory. */
bool dr_spawn(const dr_spawn_scope *scope, dr_agent *agent, dr_point position, double facing,
              dr_attachment_id data);
/* The new agent's index, or DR_NO_AGENT when out of memory. */
int32_t dr_adopt(dr_population *population, const dr_services *services, dr_kind *kind,
                 dr_point position);

/* Ignores DR_NO_AGENT. `reason` is a string literal. */
bool dr_despawn(dr_population *population, const dr_services *services, int32_t index,
                const char *reason);
/* The host's reports on a living agent, which remove it without a command. */
void dr_report_killed(dr_population *population, const dr_services *services, int32_t index);
void dr_report_failed(dr_population *population, const dr_services *services, int32_t index);

/* Frees the data and facts of agents and requests that are gone. A replay may put back an agent
 * that a step despawned, so this runs before anything else in a step. */
void dr_population_sweep(dr_population *population, dr_memory *memory);
/* Call it as the commands are handed to the host. Each agent keeps its latest order. */
void dr_population_keep_orders(dr_population *population, dr_memory *memory,
                               const dr_commands *commands);
/* Whether a name is taken, and so cannot be an agent's fact. */
bool dr_is_agent_field(const char *name);
/* The facts that the host has set for an agent; never NULL. */
const dr_facts *dr_agent_facts(const dr_population *population, int32_t index);

/* Agents of a kind, queue or tag; with 0, hostile ones. */
uint32_t dr_population_count(const dr_population *population, director_key name);

void dr_population_visit(dr_population *population, const dr_services *services,
                         dr_visitor *visitor);

#endif
