/* Every agent passes through here twice in every frame. Each loop is an inline function that is
 * told the coordinates' type, so that the compiler makes one copy for floats and one for doubles.
 */
#include "core/match/positions.h"

#include "core/base/geometry.h"

#include <string.h>

/* The host's structs may be packed, so nothing is read through a typed pointer. */
static inline double read_coordinate(const void *first, size_t offset, bool floats) {
    if (floats) {
        float narrow;
        memcpy(&narrow, (const char *)first + offset, sizeof narrow);
        return narrow;
    }
    double wide;
    memcpy(&wide, (const char *)first + offset, sizeof wide);
    return wide;
}

/* False for NaN too. With the sign shifted out, the bits of numbers compare as their sizes do. */
static inline bool is_in_range(const char *coordinate, bool floats) {
    if (floats) {
        uint32_t bits, most;
        memcpy(&bits, coordinate, sizeof bits);
        memcpy(&most, &(float){(float)DR_MAX_COORDINATE}, sizeof most);
        return bits << 1 <= most << 1;
    }
    uint64_t bits, most;
    memcpy(&bits, coordinate, sizeof bits);
    memcpy(&most, &(double){DR_MAX_COORDINATE}, sizeof most);
    return bits << 1 <= most << 1;
}

static inline size_t check(director_positions positions, director_agent_id issued, bool floats) {
    const char *x = positions.x, *y = positions.y, *z = positions.z ? positions.z : x;
    for (size_t i = 0, offset = 0; i < positions.count; i++, offset += positions.stride) {
        director_agent_id id = dr_positions_id(&positions, i);
        if (!(id <= issued && is_in_range(x + offset, floats) && is_in_range(y + offset, floats) &&
              is_in_range(z + offset, floats)) &&
            id)
            return i;
    }
    return positions.count;
}

/* Most hosts keep a vector of three floats. This has no branch for a coordinate, and compilers use
 * vector instructions for it. It does not say which entry is faulty, nor excuse an id of 0. */
static bool are_sound_vectors(const director_positions *positions, director_agent_id issued) {
    const char *x = positions->x;
    if (!positions->floats || (uintptr_t)positions->y - (uintptr_t)x != 4 ||
        (uintptr_t)positions->z - (uintptr_t)x != 8)
        return false;
    uint32_t most, over[4] = {0};
    memcpy(&most, &(float){(float)DR_MAX_COORDINATE}, sizeof most);
    for (size_t i = 0; i < positions->count; i++) {
        uint32_t bits[4];
        memcpy(bits, x + i * positions->stride, 8);
        memcpy(bits + 2, x + i * positions->stride + 4, 8);
        for (int lane = 0; lane < 4; lane++)
            over[lane] |= (bits[lane] & INT32_MAX) + (INT32_MAX - most);
        if (dr_positions_id(positions, i) > issued)
            return false;
    }
    return (over[0] | over[1] | over[3]) <= INT32_MAX;
}

size_t dr_positions_check(const director_positions *positions, director_agent_id issued) {
    if (are_sound_vectors(positions, issued))
        return positions->count;
    return positions->floats ? check(*positions, issued, true) : check(*positions, issued, false);
}

/* Stores entries from `first` on, for as long as each is the agent that `listed` expects. Gives
 * where it stopped. An id of 0 may match a place past the last agent, which nothing reads. */
static inline size_t store_expected(const director_positions *positions, const dr_agents *agents,
                                    size_t first, size_t end, bool floats, bool has_z) {
    const director_positions given = *positions;
    const director_agent_id *ids = agents->ids;
    const uint32_t *listed = agents->listed;
    double *x = agents->x, *y = agents->y, *z = agents->z;
    size_t i = first;
    for (; i < end && ids[listed[i]] == dr_positions_id(&given, i); i++) {
        uint32_t index = listed[i];
        x[index] = read_coordinate(given.x, i * given.stride, floats);
        y[index] = read_coordinate(given.y, i * given.stride, floats);
        if (has_z)
            z[index] = read_coordinate(given.z, i * given.stride, floats);
    }
    return i;
}

static size_t store_run(const director_positions *positions, const dr_agents *agents,
                        size_t first) {
    size_t end = positions->count < agents->capacity ? positions->count : agents->capacity;
    if (positions->floats)
        return positions->z ? store_expected(positions, agents, first, end, true, true)
                            : store_expected(positions, agents, first, end, true, false);
    return positions->z ? store_expected(positions, agents, first, end, false, true)
                        : store_expected(positions, agents, first, end, false, false);
}

static void store_one(const director_positions *positions, dr_agents *agents, size_t i) {
    director_agent_id id = dr_positions_id(positions, i);
    int32_t index = id ? dr_agents_find(agents, id) : DR_NO_AGENT;
    if (index == DR_NO_AGENT)
        return;
    agents->listed[i & (agents->capacity - 1)] = (uint32_t)index;
    agents->x[index] = read_coordinate(positions->x, i * positions->stride, positions->floats);
    agents->y[index] = read_coordinate(positions->y, i * positions->stride, positions->floats);
    if (positions->z)
        agents->z[index] = read_coordinate(positions->z, i * positions->stride, positions->floats);
}

/* Hosts list their agents in much the same order each frame, so most need no search. */
void dr_positions_apply(const director_positions *positions, dr_agents *agents) {
    for (size_t i = 0; agents->count && (i = store_run(positions, agents, i)) < positions->count;)
        store_one(positions, agents, i++);
    dr_agents_changed(agents);
}
