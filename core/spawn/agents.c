#include "core/spawn/agents.h"

#include "core/spawn/spawn_queue.h"

#include <assert.h>
#include <string.h>

#define SQUARE_METRES 4

static size_t bytes_for(uint32_t capacity) {
    return sizeof(dr_distances) + sizeof(dr_squares) + sizeof(dr_buckets) +
           capacity * (sizeof(dr_agent) + sizeof(director_agent_id) + 5 * sizeof(double) +
                       sizeof(dr_body *) + (5 + 2 * DR_BUCKET_WORDS) * sizeof(int32_t) +
                       3 * sizeof(uint8_t) + 2 * sizeof(bool));
}

void dr_agents_close(dr_agents *agents, dr_memory *memory) {
    dr_free(memory, agents->details, bytes_for(agents->capacity));
}

static uint32_t bucket_of(const dr_agents *agents, director_agent_id id) {
    uint32_t mask = 4 * agents->capacity - 1, bucket = dr_agents_bucket(agents, id);
    while (agents->by_id[bucket] != DR_NO_AGENT && agents->ids[agents->by_id[bucket]] != id)
        bucket = (bucket + 1) & mask;
    return bucket;
}

static void copy_agent(dr_agents *to, uint32_t at, const dr_agents *from, uint32_t index) {
    to->details[at] = from->details[index];
    to->ids[at] = from->ids[index];
    to->x[at] = from->x[index];
    to->y[at] = from->y[index];
    to->z[at] = from->z[index];
    to->harmless[at] = from->harmless[index];
    to->bodies[at] = from->bodies[index];
    to->size[at] = from->size[index];
    to->queue_mark[at] = from->queue_mark[index];
    to->near_player[at] = from->near_player[index];
    to->is_hostile[at] = from->is_hostile[index];
    to->by_id[bucket_of(to, to->ids[at])] = (int32_t)at;
}

static bool grow(dr_agents *agents, dr_context *context) {
    dr_memory *memory = &context->memory;
    dr_agents grown = *agents;
    size_t capacity = grown.capacity = agents->capacity ? 2 * agents->capacity : 32;
    grown.bucket_shift = agents->capacity ? agents->bucket_shift - 1 : 64 - 7;
    grown.details = dr_allocate(memory, bytes_for(grown.capacity));
    if (!grown.details)
        return false;
    grown.ids = (void *)(grown.details + capacity);
    grown.x = (void *)(grown.ids + capacity);
    grown.y = grown.x + capacity;
    grown.z = grown.y + capacity;
    grown.harmless = grown.z + capacity;
    grown.distances = (void *)(grown.harmless + capacity);
    grown.squares = (void *)(grown.distances->squared + capacity);
    grown.by_marker = (void *)(grown.squares + 1);
    grown.bodies = (void *)(grown.by_marker + 1);
    grown.by_id = (void *)(grown.bodies + capacity);
    grown.listed = (void *)(grown.by_id + 4 * capacity);
    int32_t *words = (void *)(grown.listed + capacity);
    *grown.squares = (dr_squares){dr_buckets_in(words, grown.capacity),
                                  dr_lesser(1 / (SQUARE_METRES * context->units_per_metre), 1000)};
    *grown.by_marker = dr_buckets_in(words + DR_BUCKET_WORDS * capacity, grown.capacity);
    grown.size = (void *)(words + capacity * 2 * DR_BUCKET_WORDS);
    grown.queue_mark = grown.size + capacity;
    grown.near_player = grown.queue_mark + capacity;
    grown.is_hostile = (void *)(grown.near_player + capacity);
    grown.scratch = grown.is_hostile + capacity;
    memset(grown.by_id, 0xFF, 4 * capacity * sizeof *grown.by_id);
    for (size_t i = agents->count; i < capacity; i++)
        grown.harmless[i] = INFINITY;
    for (uint32_t i = 0; i < agents->count; i++)
        copy_agent(&grown, i, agents, i);
    dr_agents_close(agents, memory);
    *agents = grown;
    return true;
}

static void count_in(dr_agents *agents, const dr_agent *agent, uint32_t change) {
    if (agent->kind->hostile)
        agents->hostile += change;
    if (agent->kind->hostile && agent->kind->paced)
        agents->paced += change;
    if (!agent->kind->body.has_usual_radius)
        agents->with_radius += change;
    if (agent->queue)
        agent->queue->alive += change;
    agents->count += change;
    agents->version++;
}

static uint8_t mark_of_queue(const dr_queue *queue) {
    return (uint8_t)((uintptr_t)queue / sizeof *queue);
}

int32_t dr_agents_add(dr_agents *agents, dr_context *context, director_agent_id id,
                      dr_point position, const dr_agent *agent) {
    assert(id != 0 && dr_agents_find(agents, id) == DR_NO_AGENT);
    if ((agents->count == agents->capacity && !grow(agents, context)) ||
        !dr_kind_take_slot(agent->kind, &context->memory, agent->slot))
        return DR_NO_AGENT;
    int32_t index = (int32_t)agents->count;
    agents->details[index] = *agent;
    agents->ids[index] = id;
    agents->x[index] = position.x;
    agents->y[index] = position.y;
    agents->z[index] = position.z;
    agents->harmless[index] = agent->kind->hostile ? 0 : INFINITY;
    agents->bodies[index] = &agent->kind->body;
    agents->size[index] = (uint8_t)agent->kind->size;
    agents->queue_mark[index] = mark_of_queue(agent->queue);
    agents->is_hostile[index] = agent->kind->hostile;
    agents->by_id[bucket_of(agents, id)] = index;
    count_in(agents, agent, 1);
    return index;
}

/* Reinserts the entries after the emptied bucket, so that no probe stops early at the gap. */
static void forget_id(dr_agents *agents, director_agent_id id) {
    uint32_t mask = 4 * agents->capacity - 1, bucket = bucket_of(agents, id);
    agents->by_id[bucket] = DR_NO_AGENT;
    for (bucket = (bucket + 1) & mask; agents->by_id[bucket] != DR_NO_AGENT;
         bucket = (bucket + 1) & mask) {
        int32_t index = agents->by_id[bucket];
        agents->by_id[bucket] = DR_NO_AGENT;
        agents->by_id[bucket_of(agents, agents->ids[index])] = index;
    }
}

void dr_agents_remove(dr_agents *agents, int32_t index) {
    assert(index >= 0 && (uint32_t)index < agents->count);
    assert(!agents->details[index].queue || agents->details[index].queue->alive > 0);
    const dr_agent *agent = &agents->details[index];
    dr_kind_return_slot(agent->kind, agent->slot);
    count_in(agents, agent, UINT32_MAX);
    forget_id(agents, agents->ids[index]);
    if ((uint32_t)index != agents->count)
        copy_agent(agents, (uint32_t)index, agents, agents->count);
    agents->ids[agents->count] = 0;
    agents->harmless[agents->count] = INFINITY;
    dr_agents_changed(agents);
}

bool dr_agent_is_named(const dr_agent *agent, director_key name) {
    return agent->kind->is.name == name || agent->tag == name ||
           (agent->queue && agent->queue->actor.is.name == name);
}

uint32_t dr_agents_next_of(const dr_agents *agents, const dr_queue *queue, uint32_t first) {
    for (; first < agents->count; first++) {
        const uint8_t *mark =
            memchr(agents->queue_mark + first, mark_of_queue(queue), agents->count - first);
        if (!mark)
            break;
        first = (uint32_t)(mark - agents->queue_mark);
        if (agents->details[first].queue == queue)
            return first;
    }
    return agents->count;
}

bool dr_agents_hold_marker(const dr_agents *agents, uint32_t marker) {
    if (agents->count == 0)
        return false;
    if (agents->by_marker->filed == 0)
        dr_buckets_clear(agents->by_marker);
    /* One with no marker gets a key that no marker has, and that spreads over the buckets. */
    for (uint32_t i = agents->by_marker->filed; i < agents->count; i++)
        dr_buckets_file(agents->by_marker,
                        agents->details[i].marker < 0 ? ~i : (uint32_t)agents->details[i].marker);
    return dr_buckets_find(agents->by_marker, marker, DR_NO_ITEM) != DR_NO_ITEM;
}
