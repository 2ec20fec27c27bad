/* Flow on a mesh: where it starts, and how long it is. */
#include "core/space/mesh/flow_field.h"

#include <string.h>

double dr_mesh_flow_near(const dr_mesh_level *level, dr_point point) {
    dr_footing at = dr_mesh_footing(level, point, &(int64_t){0});
    return dr_mesh_flow(level, at.point, at.polygon);
}

static void flood_from_starts(dr_mesh_level *level, const dr_mesh_level *earlier) {
    director_level *base = &level->base;
    DR_ARRAY(dr_footing) starts = {0};
    for (uint32_t i = 0; i < base->markers.count; i++) {
        const director_marker *marker = &base->markers.items[i];
        dr_footing *start =
            strcmp(marker->tag, "start") == 0 ? DR_PUSH(&base->memory, starts) : NULL;
        if (start)
            *start = dr_mesh_footing(level, dr_marker_position(marker), &(int64_t){0});
    }
    if (starts.count)
        level->flow = dr_arena_allocate(&base->arena, sizeof *level->flow);
    if (level->flow)
        dr_flow_field_measure(level, earlier, starts.items, starts.count);
    base->has_start = level->flow && level->flow->inflows.count > 0;
    DR_RELEASE(&base->memory, starts);
}

void dr_mesh_derive_flow(dr_mesh_level *level, const dr_mesh_level *earlier) {
    director_level *base = &level->base;
    flood_from_starts(level, earlier);
    if (base->memory.failed)
        return;
    for (uint32_t i = 0; level->flow && i < level->polygons.count; i++)
        base->flow_length = dr_greater(base->flow_length, level->polygons.items[i].shown.flow);
    for (uint32_t i = 0; i < base->markers.count; i++) {
        const director_marker *marker = &base->markers.items[i];
        double flow = strcmp(marker->tag, "exit") == 0
                          ? dr_mesh_flow_near(level, dr_marker_position(marker))
                          : -1;
        if (flow >= 0 && (!base->has_exit || flow < base->flow_length))
            base->flow_length = flow;
        base->has_exit |= flow >= 0;
    }
}
