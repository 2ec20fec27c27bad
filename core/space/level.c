#include "core/space/level.h"

#include <assert.h>

#ifdef _MSC_VER
#include <intrin.h>
long dr_add_references(dr_references *references, long change) {
    return _InterlockedExchangeAdd(references, change) + change;
}
#else
#include <stdatomic.h>
long dr_add_references(dr_references *references, long change) {
    return atomic_fetch_add(references, change) + change;
}
#endif

director_level *dr_level_retain(director_level *level) {
    if (level)
        dr_add_references(&level->references, 1);
    return level;
}

bool dr_level_is_shared(director_level *level) {
    return dr_add_references(&level->references, 0) > 1;
}

static void release_index(dr_level_index *index, dr_memory *memory) {
    DR_RELEASE(memory, index->labels);
    DR_RELEASE(memory, index->boxes);
    DR_RELEASE(memory, index->tree);
}

void dr_level_release(director_level *level) {
    if (!level || dr_add_references(&level->references, -1) > 0)
        return;
    assert(level->references == 0);
    level->type->release(level);
    dr_memory memory = level->memory;
    DR_RELEASE(&memory, level->markers);
    DR_RELEASE(&memory, level->zones);
    release_index(&level->marker_index, &memory);
    release_index(&level->zone_index, &memory);
    dr_arena_release(&level->arena);
    dr_free(&memory, level, level->type->size);
}

void dr_level_write(const director_level *level, dr_buffer *out, const char *key) {
    dr_begin_table(out, key);
    level->type->write(level, out);
    dr_end(out);
}

bool dr_zone_holds(const dr_zone *zone, dr_point point, int32_t floor) {
    if (!dr_bounds_contain(&zone->bounds, point, floor) ||
        (dr_zone_has_heights(&zone->shape) &&
         (point.z < zone->shape.low_z || point.z > zone->shape.high_z)))
        return false;
    const double *to = zone->shape.points, *end = to + 2 * (size_t)zone->shape.point_count;
    bool inside = false;
    for (const double *from = end - 2; to < end; from = to, to += 2)
        if ((from[1] > point.y) != (to[1] > point.y))
            inside ^=
                point.x < from[0] + (point.y - from[1]) * (to[0] - from[0]) / (to[1] - from[1]);
    return inside;
}

dr_bounds dr_bounds_join(dr_bounds a, dr_bounds b) {
    return (dr_bounds){fmin(a.low_x, b.low_x),
                       fmin(a.low_y, b.low_y),
                       fmax(a.high_x, b.high_x),
                       fmax(a.high_y, b.high_y),
                       a.low_floor < b.low_floor ? a.low_floor : b.low_floor,
                       a.high_floor > b.high_floor ? a.high_floor : b.high_floor};
}
