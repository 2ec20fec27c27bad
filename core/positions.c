#include "core/positions.h"

#include "core/geometry.h"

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

director_agent_id dr_positions_id(const director_positions *positions, size_t index) {
    director_agent_id id;
    memcpy(&id, (const char *)positions->ids + index * positions->id_stride, sizeof id);
    return id;
}

dr_point dr_positions_point(const director_positions *positions, size_t index) {
    size_t offset = index * positions->stride;
    return (dr_point){read_coordinate(positions->x, offset, positions->floats),
                      read_coordinate(positions->y, offset, positions->floats),
                      positions->z ? read_coordinate(positions->z, offset, positions->floats) : 0};
}

size_t dr_positions_check(const director_positions *positions, director_agent_id issued) {
    for (size_t i = 0; i < positions->count; i++) {
        director_agent_id id = dr_positions_id(positions, i);
        if (id && (id > issued || !dr_point_is_valid(dr_positions_point(positions, i))))
            return i;
    }
    return positions->count;
}

void dr_positions_apply(const director_positions *positions, dr_agents *agents) {
    for (size_t i = 0; i < positions->count; i++) {
        int32_t index = dr_agents_find(agents, dr_positions_id(positions, i));
        if (index == DR_NO_AGENT)
            continue;
        dr_point point = dr_positions_point(positions, i);
        agents->x[index] = point.x;
        agents->y[index] = point.y;
        if (positions->z)
            agents->z[index] = point.z;
    }
    agents->version++;
}
