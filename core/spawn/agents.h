/* The living agents. What every frame or step touches is kept in parallel arrays. */
#ifndef DR_AGENTS_H
#define DR_AGENTS_H

#include "core/space/occupants.h"
#include "core/spawn/attachments.h"
#include "core/spawn/kind.h"

#define DR_MAX_AGENT_ID ((UINT64_C(1) << 53) - 1)
enum { DR_NO_AGENT = -1 };

typedef struct dr_queue dr_queue;

/* How a queue with a budget chose what to buy. These numbers are in saves. */
typedef enum dr_choice {
    DR_CHOSE_BY_WEIGHT,
    DR_CHOSE_DEAREST,
    DR_CHOSE_AS_BATCH,
    DR_CHOICE_COUNT
} dr_choice;

/* For explanations. */
typedef struct dr_purchase {
    double funds;     /* credits before it; 0 where not recorded */
    uint32_t choice;  /* a dr_choice */
    uint32_t skipped; /* kinds that were too cheap */
} dr_purchase;

typedef struct dr_agent {
    dr_kind *kind;
    dr_queue *queue; /* may be NULL */
    director_key rule, tag, variant;
    dr_attachment_id attachment;
    uint32_t slot;
    int32_t marker;  /* the marker it occupies, or -1 */
    int32_t stretch; /* the stretch of flow whose stock it came from, or -1 */
    bool keep, pinned, adopted;
    uint64_t request; /* the serial of the request that made it, or 0 */
    double paid;      /* credits */
    dr_time born_at, moved_at, cut_off_at;
    dr_point origin, rested;
    dr_time far_at, spared_until; /* the last step of a grace time, or 0; and when that ends */
    uint32_t checks;              /* times that the host has been asked about despawning it */
    dr_time checks_after;

    /* How it was placed, for explanations. */
    double nearest;
    int32_t direction;
    bool forced;
    bool unmet; /* hostile, and has not yet come near a player or shared an event with one */
    dr_purchase purchase;
} dr_agent;

/* The squared distance from a point to each agent, or infinity if it is not hostile. Rules tend to
 * ask several things about one player in a row. */
typedef struct dr_distances {
    dr_point from;
    uint64_t version; /* of the agents */
    double least;
    double squared[];
} dr_distances;

typedef struct dr_agents {
    uint32_t count, capacity; /* the capacity is a power of two, from 32 up */
    /* One allocation, which `details` begins. */
    dr_agent *details;
    director_agent_id *ids; /* 0 from `count` on */
    double *x, *y, *z;
    /* To add to a distance: 0 for a hostile agent; infinite for any other, and from `count` on. */
    double *harmless;
    dr_distances *distances; /* a cache */
    const dr_body **bodies;
    int32_t *by_id;        /* open addressing, with four buckets for each of `capacity` */
    uint32_t *listed;      /* a cache: the agent last seen at each index of the host's positions */
    dr_squares *squares;   /* a cache */
    dr_buckets *by_marker; /* a cache */
    uint8_t *size;
    uint8_t *queue_mark;  /* for finding the agents of a queue; others may have the same mark */
    uint8_t *near_player; /* a cache: the index of a player who was lately the nearest, or near */
    bool *is_hostile, *scratch;
    int bucket_shift;

    director_agent_id issued;
    uint32_t hostile, paced;
    uint32_t with_radius; /* of kinds that the rules gave one */
    uint64_t version;     /* changes whenever any agent comes, goes or moves */
} dr_agents;

void dr_agents_close(dr_agents *agents, dr_memory *memory);
/* Takes the agent's slot too. DR_NO_AGENT when out of memory or the slot is held. */
int32_t dr_agents_add(dr_agents *agents, dr_context *context, director_agent_id id,
                      dr_point position, const dr_agent *agent);
/* The last agent takes its index. */
void dr_agents_remove(dr_agents *agents, int32_t index);

/* After changing any agent's position or marker. */
static inline void dr_agents_changed(dr_agents *agents) {
    agents->version++;
    if (agents->capacity)
        agents->squares->buckets.filed = agents->by_marker->filed = 0;
}

/* Up to this many, looking at each agent is faster than filing them all. */
enum { DR_FEW_AGENTS = 256 };

static inline dr_occupants dr_agents_as_occupants(const dr_agents *agents) {
    return (dr_occupants){agents->x,
                          agents->y,
                          agents->z,
                          agents->size,
                          agents->count,
                          agents->bodies,
                          agents->with_radius > 0,
                          agents->count > DR_FEW_AGENTS ? agents->squares : NULL};
}

static inline uint32_t dr_agents_bucket(const dr_agents *agents, director_agent_id id) {
    return (uint32_t)(id * UINT64_C(0x9E3779B97F4A7C15) >> agents->bucket_shift);
}

/* The agent's index, or DR_NO_AGENT. */
static inline int32_t dr_agents_find(const dr_agents *agents, director_agent_id id) {
    if (agents->count == 0)
        return DR_NO_AGENT;
    for (uint32_t bucket = dr_agents_bucket(agents, id);; bucket++) {
        int32_t index = agents->by_id[bucket & (4 * agents->capacity - 1)];
        if (index == DR_NO_AGENT || agents->ids[index] == id)
            return index;
    }
}

static inline dr_point dr_agent_position(const dr_agents *agents, int32_t index) {
    return (dr_point){agents->x[index], agents->y[index], agents->z[index]};
}

bool dr_agent_is_named(const dr_agent *agent, director_key name);

/* Whether an agent's kind, queue or tag has that name; with 0, whether it is hostile. */
static inline bool dr_agent_is(const dr_agents *agents, uint32_t index, director_key name) {
    return name ? dr_agent_is_named(&agents->details[index], name) : agents->is_hostile[index];
}

/* The first agent of a queue from index `first` on; `count` if there is none. */
uint32_t dr_agents_next_of(const dr_agents *agents, const dr_queue *queue, uint32_t first);
bool dr_agents_hold_marker(const dr_agents *agents, uint32_t marker);

/* ---- proximity.c. These add to `work`, in the units of placement. ---- */

/* Infinite if there is none. */
double dr_agents_nearest(const dr_agents *agents, dr_point point, director_key name, int64_t *work);
uint32_t dr_agents_near(const dr_agents *agents, dr_point point, double radius, director_key name,
                        int64_t *work);
/* Cached until the player or any agent moves. Its work is left in the player's `nearest_work`. */
double dr_nearest_hostile(const dr_agents *agents, dr_player *player);

#endif
