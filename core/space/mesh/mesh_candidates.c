/* The points that a pass of the search is offered. A shuffled pass draws them evenly by area, and a
 * nearest-first pass goes outward in rings. */
#include "core/space/mesh/mesh_parts.h"

#include <string.h>

/* Draws in a pass: the least, the most of a sample, and the most of all. */
enum { FEWEST_DRAWS = 32, SAMPLED_DRAWS = 512, MOST_DRAWS = 1 << 20 };
/* A shuffled pass begins with a few more, whose walks get only a hurried search. One of them nearly
 * always does, and proving that a walk is too long costs as much as several placements. */
enum { EXTRA_DRAWS = 48 };
enum { WORK_PER_POINT_DRAWN = 36, WORK_PER_PIECE = 5 };

/* At the height of the polygon, which may be a little off the real floor. */
static dr_location rough_location(const dr_mesh *mesh, dr_footing footing) {
    uint64_t x, y;
    memcpy(&x, &footing.point.x, sizeof x);
    memcpy(&y, &footing.point.y, sizeof y);
    return (dr_location){footing.point, dr_mix(x ^ dr_mix(y)) << 32 | (footing.polygon + 1),
                         .flags = dr_mesh_flags(mesh, footing.polygon)};
}

dr_location dr_mesh_location(const dr_mesh *mesh, dr_footing footing, int64_t *work) {
    dr_location location = rough_location(mesh, footing);
    location.position = dr_solids_floor(mesh, footing.point, work);
    return location;
}

/* The centre is on the mesh, a little way from the player that the radius is measured from. */
static double mesh_reach(const dr_space *base, const dr_sampling *sampling) {
    return base->spacing +
           (sampling->order == DR_SHUFFLED ? sampling->radius : sampling->spacings * base->spacing);
}

dr_bounds dr_mesh_extent(const dr_space *base, const dr_sampling *sampling) {
    dr_point at = sampling->centre->position;
    double reach = mesh_reach(base, sampling);
    return (dr_bounds){at.x - reach, at.y - reach, at.x + reach, at.y + reach};
}

static dr_bounds narrowed_to(dr_bounds bounds, dr_bounds other) {
    return (dr_bounds){dr_greater(bounds.low_x, other.low_x), dr_greater(bounds.low_y, other.low_y),
                       dr_lesser(bounds.high_x, other.high_x),
                       dr_lesser(bounds.high_y, other.high_y)};
}

static dr_bounds plan_of_box(const dr_aabb *box) {
    return (dr_bounds){box->low[0], box->low[1], box->high[0], box->high[1]};
}

static double area_of_bounds(dr_bounds bounds) {
    return dr_greater(bounds.high_x - bounds.low_x, 0) *
           dr_greater(bounds.high_y - bounds.low_y, 0);
}

static dr_bounds part_in_pass(const dr_mesh_space *space, const dr_polygon *polygon) {
    dr_aabb box = dr_aabb_of(dr_corners(polygon), polygon->shown.corner_count);
    return narrowed_to(space->bounds, plan_of_box(&box));
}

static double area_gathered(const dr_mesh_space *space, uint32_t pieces) {
    return pieces ? space->pieces.items[pieces - 1].area_through : 0;
}

static void add_piece(dr_mesh_space *space, uint32_t first, uint32_t count, double area) {
    uint32_t pieces = space->pieces.count;
    if (area > 0 && DR_RESERVE(space->base.memory, space->pieces, (size_t)pieces + 1))
        space->pieces.items[space->pieces.count++] =
            (dr_mesh_piece){first, count, area_gathered(space, pieces) + area};
}

static void gather_leaf(dr_mesh_space *space, const dr_tree_node *leaf) {
    for (uint32_t i = leaf->first; i < leaf->first + leaf->count; i++) {
        const dr_polygon *polygon = &space->mesh.level->polygons.items[i];
        double part = area_of_bounds(part_in_pass(space, polygon));
        add_piece(space, i, polygon->shown.area <= part, dr_lesser(polygon->shown.area, part));
    }
}

/* A node that lies mostly in the box is taken whole, so the number of pieces does not grow with how
 * fine the mesh is. Draws that fall outside are then missed. */
static void gather_node(dr_mesh_space *space, uint32_t index, const dr_aabb *box, int64_t *work) {
    const dr_mesh_level *level = space->mesh.level;
    const dr_tree_node *node = &level->polygon_tree.items[index];
    *work += WORK_PER_PIECE;
    if (!dr_aabbs_overlap(&node->box, box))
        return;
    dr_bounds plan = plan_of_box(&node->box);
    double whole = area_of_bounds(plan), inside = area_of_bounds(narrowed_to(space->bounds, plan));
    bool within_heights = node->box.low[2] >= box->low[2] && node->box.high[2] <= box->high[2];
    if ((inside >= 0.75 * whole && within_heights) || whole < area_of_bounds(space->bounds) / 16) {
        const dr_polygon *first = &level->polygons.items[node->first];
        const dr_polygon *last = first + node->count - 1;
        add_piece(space, node->first, node->count,
                  last->area_before + last->shown.area - first->area_before);
    } else if (node->child) {
        gather_node(space, node->child, box, work);
        gather_node(space, node->child + 1, box, work);
    } else {
        *work += WORK_PER_PIECE * (int64_t)node->count;
        gather_leaf(space, node);
    }
}

void dr_mesh_gather(dr_mesh_space *space, int64_t *work) {
    const dr_sampling *sampling = space->pass.sampling;
    double reach = mesh_reach(&space->base, sampling), spacing = space->base.spacing;
    space->pieces.count = 0;
    space->draws = 0;
    space->bounds = dr_mesh_extent(&space->base, sampling);
    if (sampling->within)
        space->bounds = narrowed_to(space->bounds, *sampling->within);
    if (sampling->order != DR_SHUFFLED || space->mesh.level->polygon_tree.count == 0 ||
        area_of_bounds(space->bounds) == 0)
        return;
    double z = sampling->centre->position.z;
    const dr_point corners[] = {{space->bounds.low_x, space->bounds.low_y, z - reach},
                                {space->bounds.high_x, space->bounds.high_y, z + reach}};
    dr_aabb box = dr_aabb_of(corners, 2);
    gather_node(space, 0, &box, work);
    double draws = EXTRA_DRAWS + FEWEST_DRAWS +
                   area_gathered(space, space->pieces.count) / (spacing * spacing);
    if (space->pieces.count)
        space->draws =
            (uint64_t)dr_lesser(draws, sampling->exhaustive ? MOST_DRAWS : SAMPLED_DRAWS);
}

static dr_point point_in_polygon(const dr_polygon *polygon, dr_random *random) {
    const dr_point *corners = dr_corners(polygon);
    double left = dr_random_unit(random) * 2 * polygon->shown.area;
    uint32_t i = 2;
    for (; i + 1 < polygon->shown.corner_count; i++)
        if ((left -= dr_leftness(corners[0], corners[i - 1], corners[i])) < 0)
            break;
    dr_point on_far_edge = dr_between(corners[i - 1], corners[i], dr_random_unit(random));
    return dr_between(corners[0], on_far_edge, sqrt(dr_random_unit(random)));
}

static dr_footing point_in_part(const dr_mesh_space *space, uint32_t index, dr_random *random) {
    const dr_polygon *polygon = &space->mesh.level->polygons.items[index];
    dr_bounds part = part_in_pass(space, polygon);
    dr_point point = {dr_random_between(random, (dr_range){part.low_x, part.high_x})};
    point.y = dr_random_between(random, (dr_range){part.low_y, part.high_y});
    dr_point on = dr_polygon_nearest(polygon, point);
    return (dr_footing){on, dr_plan_squared(on, point) == 0 ? index : DR_NO_INDEX};
}

/* The polygon of a run that lies `area` into it. */
static uint32_t polygon_at_area(const dr_mesh_level *level, dr_mesh_piece run, double area) {
    area += level->polygons.items[run.first].area_before;
    while (run.count > 1) {
        uint32_t half = run.count / 2;
        bool later = level->polygons.items[run.first + half].area_before <= area;
        run.first += later ? half : 0;
        run.count = later ? run.count - half : half;
    }
    return run.first;
}

/* Steps of the golden ratio through the area leave no large gap, however few are taken. */
static dr_footing draw_by_area(const dr_mesh_space *space, uint64_t cursor) {
    const dr_sampling *sampling = space->pass.sampling;
    uint64_t turn = dr_mix(sampling->seed) + cursor * 0x9E3779B97F4A7C15u;
    double area = (double)(turn >> 11) * 0x1p-53 * area_gathered(space, space->pieces.count);
    dr_random random = {dr_mix(turn)};
    uint32_t low = 0;
    for (uint32_t high = space->pieces.count - 1; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (space->pieces.items[middle].area_through <= area)
            low = middle + 1;
        else
            high = middle;
    }
    dr_mesh_piece piece = space->pieces.items[low];
    if (piece.count == 0)
        return point_in_part(space, piece.first, &random);
    uint32_t index = polygon_at_area(space->mesh.level, piece, area - area_gathered(space, low));
    dr_point point = point_in_polygon(&space->mesh.level->polygons.items[index], &random);
    return (dr_footing){point, dr_bounds_contain(&space->bounds, point, 0) ? index : DR_NO_INDEX};
}

/* Ring k is the 8k points of a square, k spacings from the centre. */
static uint64_t ring_of_cursor(uint64_t cursor) {
    return (uint64_t)((sqrt((double)cursor) + 1) / 2);
}

static dr_footing draw_from_ring(const dr_mesh_space *space, uint64_t cursor, int64_t *work) {
    const dr_sampling *sampling = space->pass.sampling;
    uint64_t ring = ring_of_cursor(cursor), side = ring ? 2 * ring : 1;
    uint64_t place = (cursor + sampling->seed % 4096) % (4 * side);
    double spacing = space->base.spacing, out = (double)ring * spacing;
    double along = (double)(place % side) * spacing - out, sign = place / side < 2 ? 1 : -1;
    dr_point point = sampling->centre->position;
    point.x += sign * (place / side % 2 ? -along : out);
    point.y += sign * (place / side % 2 ? out : along);
    return dr_mesh_nearest(&space->mesh, NULL, point, spacing / 2,
                           dr_metres(space->mesh.level, 1.2) + out, work);
}

/* Whether it will be refused whatever its height. */
static bool is_hopeless(const dr_mesh_space *space, const dr_location *at) {
    const dr_pass *pass = &space->pass;
    return pass->target && !pass->dry_run &&
           (dr_plan_squared(at->position, *pass->target) < pass->nearest * pass->nearest ||
            !dr_mesh_may_reach(&space->base, at));
}

/* One at a time, since each costs a ray to find its floor and the first may do. */
uint32_t dr_mesh_candidates(const dr_space *base, uint64_t cursor, dr_candidate *batch) {
    const dr_mesh_space *space = (const dr_mesh_space *)base;
    const dr_sampling *sampling = space->pass.sampling;
    bool shuffled = sampling->order == DR_SHUFFLED;
    if (shuffled ? cursor >= space->draws
                 : cursor >= MOST_DRAWS || (double)ring_of_cursor(cursor) > sampling->spacings)
        return 0;
    int64_t work = WORK_PER_POINT_DRAWN;
    double reach = mesh_reach(base, sampling);
    dr_footing drawn =
        shuffled ? draw_by_area(space, cursor) : draw_from_ring(space, cursor, &work);
    space->scratch->is_extra_draw = shuffled && cursor < EXTRA_DRAWS;
    *batch = (dr_candidate){.next = cursor + 1};
    batch->missed = drawn.polygon == DR_NO_INDEX ||
                    dr_distance_squared(drawn.point, sampling->centre->position) > reach * reach;
    if (!batch->missed)
        batch->at = rough_location(&space->mesh, drawn);
    if (!batch->missed && !is_hopeless(space, &batch->at))
        batch->at.position = dr_solids_floor(&space->mesh, drawn.point, &work);
    batch->work = (uint32_t)work;
    return 1;
}
