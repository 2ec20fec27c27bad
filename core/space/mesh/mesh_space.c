#include "core/space/mesh/mesh_parts.h"

static void close_mesh(dr_space *base) {
    dr_mesh_space *space = (dr_mesh_space *)base;
    dr_memory *memory = base->memory;
    dr_mesh_forget_switches(space);
    dr_walks_release(&space->to_target);
    dr_walks_release(&space->flood.walks);
    DR_RELEASE(memory, space->pieces);
    dr_walks_release(&space->scratch->walks);
    DR_RELEASE(memory, space->scratch->gates);
    dr_free(memory, space->scratch, sizeof *space->scratch);
    dr_free(memory, space, sizeof *space);
}

/* The ground goes on for the walker's radius beyond the mesh's edge. */
static dr_location locate_on_mesh(const dr_space *base, dr_point point, double *height) {
    const dr_mesh *mesh = dr_mesh_of(base);
    const director_mesh_space *made_for = &mesh->level->summary.space;
    double border = made_for->agent_radius + dr_metres(mesh->level, 0.02);
    int64_t work = 0;
    dr_footing at = dr_mesh_footing(mesh->level, point, &work);
    dr_location location = {point, .flags = DIRECTOR_CELL_BLOCKED | DIRECTOR_CELL_OPAQUE};
    if (at.polygon != DR_NO_INDEX)
        location = dr_mesh_location(mesh, at, &work);
    if (dr_plan_squared(at.point, point) > border * border)
        location.flags |= DIRECTOR_CELL_BLOCKED;
    if (height)
        *height = point.z >= location.position.z - dr_metres(mesh->level, 1) ? point.z
                                                                             : location.position.z;
    return location;
}

static double flow_on_mesh(const dr_space *base, const dr_location *location) {
    return dr_mesh_flow(dr_mesh_of(base)->level, location->position,
                        dr_footing_of(location).polygon);
}

static double flow_near_mesh(const dr_space *base, dr_point point) {
    return dr_mesh_flow_near(dr_mesh_of(base)->level, point);
}

static const char *tags_on_mesh(const dr_space *base, const dr_location *location) {
    uint32_t polygon = dr_footing_of(location).polygon;
    return polygon == DR_NO_INDEX ? ""
                                  : dr_mesh_of(base)->level->polygons.items[polygon].shown.tags;
}

static const dr_space_type mesh_space_type = {
    .close = close_mesh,
    .visit = dr_mesh_visit,
    .locate = locate_on_mesh,
    .flow = flow_on_mesh,
    .flow_near = flow_near_mesh,
    .tags = tags_on_mesh,
    .extent = dr_mesh_extent,
    .begin_pass = dr_mesh_begin_pass,
    .candidates = dr_mesh_candidates,
    .fits = dr_mesh_fits,
    .is_taken = dr_mesh_is_taken,
    .may_reach = dr_mesh_may_reach,
    .find_way = dr_mesh_find_way,
    .begin_flood = dr_mesh_begin_flood,
    .ask_flood = dr_mesh_ask_flood,
    .refill_flood = dr_mesh_refill_flood,
    .is_beside_centre = dr_mesh_is_beside_centre,
    .mark_reached = dr_mesh_mark_reached,
    .ground = dr_mesh_ground,
    .can_walk_straight = dr_mesh_can_walk_straight,
    .find_route = dr_mesh_find_route,
};

dr_space *dr_mesh_open(dr_memory *memory, director_level *level) {
    const dr_mesh_level *given = dr_mesh_level_of(level);
    dr_mesh_space *space = dr_allocate(memory, sizeof *space);
    dr_mesh_scratch *scratch = space ? dr_allocate(memory, sizeof *scratch) : NULL;
    if (!scratch) {
        dr_free(memory, space, sizeof *space);
        return NULL;
    }
    space->base = (dr_space){&mesh_space_type,
                             memory,
                             dr_level_retain(level),
                             given->summary.space.spacing,
                             {dr_mesh_is_clear, &space->mesh, dr_mesh_hides,
                              .is_complete = given->summary.triangles > 0}};
    space->base.has_heights = true;
    space->base.locating_work = 150;
    space->base.flow_work = 80;
    space->base.player = &given->player;
    space->mesh = (dr_mesh){given, given->closed};
    space->scratch = scratch;
    space->to_target.memory = space->flood.walks.memory = scratch->walks.memory = memory;
    dr_walks_prepare(&space->to_target, given);
    dr_walks_prepare(&space->flood.walks, given);
    dr_walks_prepare(&scratch->walks, given);
    return &space->base;
}
