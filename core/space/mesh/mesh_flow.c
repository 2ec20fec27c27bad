/* Flow on a mesh: a finished search from the starts, as a player and with everything open. */
#include "core/space/mesh/walks.h"

#include <string.h>

double dr_mesh_flow(const dr_mesh_level *level, dr_point point, uint32_t polygon) {
    double length =
        level->flow ? dr_walks_known(level->flow, (dr_footing){point, polygon}).length : HUGE_VAL;
    return length < HUGE_VAL ? length : -1;
}

double dr_mesh_flow_near(const dr_mesh_level *level, dr_point point) {
    dr_footing at = dr_mesh_footing(level, point, &(int64_t){0});
    return dr_mesh_flow(level, at.point, at.polygon);
}

static void flood_from_starts(dr_mesh_level *level) {
    director_level *base = &level->base;
    dr_walker walker = dr_walker_of(&(dr_mesh){level}, &level->player);
    for (uint32_t i = 0; i < base->markers.count; i++) {
        if (strcmp(base->markers.items[i].tag, "start") != 0)
            continue;
        if (!level->flow && (level->flow = dr_arena_allocate(&base->arena, sizeof(dr_walks)))) {
            level->flow->memory = &base->memory;
            dr_walks_begin(level->flow, &walker, false);
        }
        dr_point start = dr_marker_position(&base->markers.items[i]);
        if (level->flow)
            dr_walks_add_origin(level->flow, dr_mesh_footing(level, start, &walker.work), 0);
    }
    if (!level->flow)
        return;
    dr_walks_search(level->flow, (dr_footing){.polygon = DR_NO_INDEX},
                    (dr_walk_limits){HUGE_VAL, INT64_MAX});
    DR_RELEASE(&base->memory, level->flow->frontier);
    base->has_start = level->flow->arrivals.count > 0;
}

void dr_mesh_derive_flow(dr_mesh_level *level) {
    director_level *base = &level->base;
    flood_from_starts(level);
    for (uint32_t i = 0; level->flow && i < level->polygons.count; i++) {
        dr_polygon *polygon = &level->polygons.items[i];
        polygon->shown.flow = dr_mesh_flow(level, dr_polygon_middle(polygon), i);
        base->flow_length = dr_greater(base->flow_length, polygon->shown.flow);
    }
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
