/* The agents near a point. */
#include "core/spawn/agents.h"

#include <float.h>

/* The inner loops have this fixed length, so that compilers make each a few vector instructions. */
enum { LANES = 2, STRIDE = 2 * LANES };

static inline void measure_lanes(const dr_agents *agents, size_t first, dr_point point,
                                 double *restrict squared, double least[LANES]) {
    for (size_t i = 0; i < LANES; i++) {
        double x = agents->x[first + i] - point.x, y = agents->y[first + i] - point.y;
        double z = agents->z[first + i] - point.z;
        squared[first + i] = x * x + y * y + z * z + agents->harmless[first + i];
        least[i] = dr_lesser(least[i], squared[first + i]);
    }
}

static double measure_hostiles(const dr_agents *agents, dr_point point, double *restrict squared) {
    double least[LANES] = {INFINITY, INFINITY}, other[LANES] = {INFINITY, INFINITY};
    for (size_t first = 0; first < agents->count; first += STRIDE) {
        measure_lanes(agents, first, point, squared, least);
        measure_lanes(agents, first + LANES, point, squared, other);
    }
    return dr_lesser(dr_lesser(least[0], least[1]), dr_lesser(other[0], other[1]));
}

/* There is an agent. */
static const dr_distances *distances_from(const dr_agents *agents, dr_point point) {
    dr_distances *known = agents->distances;
    if (known->version != agents->version || !dr_is_same_point(known->from, point)) {
        known->version = agents->version;
        known->from = point;
        known->least = measure_hostiles(agents, point, known->squared);
    }
    return known;
}

static uint32_t count_hostiles(const dr_agents *agents, dr_point point, double radius) {
    const dr_distances *known = distances_from(agents, point);
    double most = dr_lesser(radius * radius, DBL_MAX), found[STRIDE] = {0};
    for (size_t first = 0; known->least <= most && first < agents->count; first += STRIDE)
        for (size_t i = 0; i < STRIDE; i++)
            found[i] += known->squared[first + i] <= most ? 1 : 0;
    return (uint32_t)(found[0] + found[1] + found[2] + found[3]);
}

static double squared_to_agent(const dr_agents *agents, uint32_t index, dr_point point) {
    return dr_distance_squared(dr_agent_position(agents, (int32_t)index), point);
}

double dr_agents_nearest(const dr_agents *agents, dr_point point, director_key name,
                         int64_t *work) {
    dr_occupants occupants = dr_agents_as_occupants(agents);
    double least = INFINITY, reach = agents->count ? 1 / agents->squares->per_unit : 0;
    for (dr_nearby nearby; (nearby = dr_nearby_begin(&occupants, point, reach, 0, work)).buckets;) {
        for (uint32_t i; dr_nearby_next(&nearby, &i);)
            if (dr_agent_is(agents, i, name))
                least = dr_lesser(least, squared_to_agent(agents, i, point));
        if (sqrt(least) <= reach)
            return sqrt(least);
        reach = dr_lesser(sqrt(least), 3 * reach);
    }
    if (!name && agents->count)
        return sqrt(distances_from(agents, point)->least);
    for (uint32_t i = 0; i < agents->count; i++) {
        double squared = squared_to_agent(agents, i, point);
        if (squared < least && dr_agent_is(agents, i, name))
            least = squared;
    }
    return sqrt(least);
}

uint32_t dr_agents_near(const dr_agents *agents, dr_point point, double radius, director_key name,
                        int64_t *work) {
    dr_occupants occupants = dr_agents_as_occupants(agents);
    dr_nearby nearby = dr_nearby_begin(&occupants, point, radius, 0, work);
    if (!nearby.buckets && !name && agents->count)
        return count_hostiles(agents, point, radius);
    uint32_t found = 0;
    for (uint32_t i; dr_nearby_next(&nearby, &i);)
        if (squared_to_agent(agents, i, point) <= radius * radius)
            found += dr_agent_is(agents, i, name);
    return found;
}

double dr_nearest_hostile(const dr_agents *agents, dr_player *player) {
    if (player->nearest_version != agents->version || agents->hostile == 0) {
        player->nearest_work = 0;
        player->nearest =
            agents->hostile ? dr_agents_nearest(agents, player->position, 0, &player->nearest_work)
                            : INFINITY;
        player->nearest_version = agents->version;
    }
    return player->nearest;
}
