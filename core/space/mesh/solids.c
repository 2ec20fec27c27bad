#include "core/space/mesh/solids.h"

/* Metres: how far the real floor may be from a baked mesh. */
#define FLOOR_SEARCH 1.2
/* A share of a triangle by which its edges are moved out, so that no ray slips between two. */
#define SEAM 1e-9

enum { WORK_PER_SOLID_QUERY = 8, WORK_PER_TRIANGLE = 3, WORK_PER_CLIPPING = 12 };

/* How many times `along` a line goes from `from` to meet a triangle; NaN if it misses. */
static inline double meet_triangle(const dr_point corners[3], dr_point from, dr_point along) {
    dr_point first = dr_minus(corners[1], corners[0]), second = dr_minus(corners[2], corners[0]);
    dr_point across = dr_cross(along, second), offset = dr_minus(from, corners[0]);
    double volume = dr_dot(first, across);
    if (volume == 0)
        return NAN;
    double u = dr_dot(offset, across) / volume;
    if (u < -SEAM || u > 1 + SEAM)
        return NAN;
    dr_point other = dr_cross(offset, first);
    double v = dr_dot(along, other) / volume;
    return v < -SEAM || u + v > 1 + SEAM ? NAN : dr_dot(second, other) / volume;
}

/* One question to the triangles of the leaves that it touches. */
typedef struct solid_query {
    const dr_mesh *mesh;
    int64_t *work;
    dr_leaf_test *test;
    const dr_aabb *box; /* what it touches; with NULL, `ray` does */
    dr_wide_ray ray;
    const dr_placed_section *placed; /* whose triangles are being asked */
    dr_point from, along;
    dr_point corners[3];   /* of the last triangle */
    double under, over;    /* the floors nearest to `from` */
    double radius, height; /* of a cylinder on `from` */
} solid_query;

/* False for a triangle that is not there now. */
static inline bool fetch_triangle(const solid_query *query, uint32_t index, dr_point corners[3]) {
    const dr_mesh_section *section = query->placed->section;
    const bool *closed = query->mesh->closed;
    dr_triangle triangle = section->triangles.items[index];
    dr_triangle_corners(section, triangle, corners);
    return !*section->name || (closed && closed[query->placed->first_part + triangle.part]);
}

static bool ask_tree(solid_query *query, const dr_wide_tree *tree, dr_leaf_test *test) {
    return query->box ? dr_wide_tree_overlap(tree, query->box, test, query, query->work)
                      : dr_wide_tree_cast(tree, &query->ray, test, query, query->work);
}

static bool ask_section(solid_query *query, const dr_placed_section *placed) {
    query->placed = placed;
    return ask_tree(query, &placed->section->triangle_tree, query->test);
}

/* A leaf of the tree of sections has only one. */
static bool ask_leaf_section(void *user, uint32_t first, uint32_t count) {
    const dr_mesh_level *level = ((solid_query *)user)->mesh->level;
    (void)count;
    return ask_section(user, &level->sections.items[level->solid_sections.items[first].index]);
}

/* Whether the query's test stopped it. */
static bool ask_solids(solid_query *query) {
    const dr_mesh_level *level = query->mesh->level;
    *query->work += WORK_PER_SOLID_QUERY;
    return (level->main_solids && ask_section(query, level->main_solids)) ||
           (level->solid_tree.count && ask_tree(query, &level->solid_tree, ask_leaf_section));
}

static bool leaf_blocks(void *user, uint32_t first, uint32_t count) {
    solid_query *query = user;
    *query->work += WORK_PER_TRIANGLE * (int64_t)count;
    for (uint32_t i = first; i < first + count; i++) {
        double share = fetch_triangle(query, i, query->corners)
                           ? meet_triangle(query->corners, query->from, query->along)
                           : NAN;
        if (share > 1e-7 && share < 1 - 1e-7)
            return true;
    }
    return false;
}

bool dr_solids_block(const dr_mesh *mesh, dr_point from, dr_point to, dr_point *hit,
                     int64_t *work) {
    solid_query query = {mesh, work, leaf_blocks, .from = from, .along = dr_minus(to, from)};
    query.ray = dr_wide_ray_of(from, query.along);
    if (!ask_solids(&query))
        return false;
    for (int i = 0; hit && i < 3; i++)
        hit[i] = query.corners[i];
    return true;
}

bool dr_mesh_is_clear(const void *occluders, dr_point from, dr_point to, int64_t *work) {
    return !dr_solids_block(occluders, from, to, NULL, work);
}

/* How far a triangle lies above a point; NaN if it is not over or under it. */
static double height_of_triangle(const dr_point corners[3], dr_point point) {
    double a = dr_leftness(point, corners[1], corners[2]);
    double b = dr_leftness(point, corners[2], corners[0]);
    double c = dr_leftness(point, corners[0], corners[1]);
    double whole = dr_leftness(corners[0], corners[1], corners[2]), least = -SEAM * whole * whole;
    if ((a * whole < least) | (b * whole < least) | (c * whole < least) | (whole == 0))
        return NAN;
    return corners[0].z - point.z +
           (b * (corners[1].z - corners[0].z) + c * (corners[2].z - corners[0].z)) / whole;
}

static bool note_floors(void *user, uint32_t first, uint32_t count) {
    solid_query *query = user;
    *query->work += WORK_PER_TRIANGLE * (int64_t)count;
    for (uint32_t i = first; i < first + count; i++) {
        dr_point corners[3];
        double up =
            fetch_triangle(query, i, corners) ? height_of_triangle(corners, query->from) : NAN;
        if (up <= query->mesh->level->summary.space.agent_climb)
            query->under = dr_greater(query->under, up);
        else if (up < query->over)
            query->over = up;
    }
    return false;
}

/* The highest surface that is at most a step up, or else the lowest above that. */
dr_point dr_solids_floor(const dr_mesh *mesh, dr_point point, int64_t *work) {
    double reach = dr_metres(mesh->level, FLOOR_SEARCH);
    dr_aabb box = dr_aabb_around(point, 0, reach, reach);
    solid_query query = {
        mesh, work, note_floors, &box, .from = point, .under = -HUGE_VAL, .over = HUGE_VAL};
    ask_solids(&query);
    return dr_raised(point, query.under >= -reach ? query.under
                            : query.over <= reach ? query.over
                                                  : 0);
}

static bool enters_cylinder(const dr_point triangle[3], dr_point base, double radius,
                            double height) {
    dr_point upper[4], slice[5];
    double values[4];
    for (int i = 0; i < 3; i++)
        values[i] = triangle[i].z - base.z;
    uint32_t count = dr_clip(triangle, values, 3, upper);
    for (uint32_t i = 0; i < count; i++)
        values[i] = base.z + height - upper[i].z;
    count = dr_clip(upper, values, count, slice);
    bool left = false, right = false;
    for (uint32_t i = 0, last = count - 1; i < count; last = i++) {
        if (dr_plan_squared(dr_plan_nearest(slice[last], slice[i], base), base) < radius * radius)
            return true;
        left |= dr_leftness(slice[last], slice[i], base) > 0;
        right |= dr_leftness(slice[last], slice[i], base) < 0;
    }
    return left != right;
}

static bool leaf_touches(void *user, uint32_t first, uint32_t count) {
    solid_query *query = user;
    for (uint32_t i = first; i < first + count; i++) {
        dr_point *corners = query->corners;
        *query->work += WORK_PER_TRIANGLE;
        if (!fetch_triangle(query, i, corners) ||
            dr_greater(dr_greater(corners[0].z, corners[1].z), corners[2].z) < query->from.z)
            continue;
        *query->work += WORK_PER_CLIPPING;
        if (enters_cylinder(corners, query->from, query->radius, query->height))
            return true;
    }
    return false;
}

bool dr_solids_touch(const dr_mesh *mesh, dr_point base, double radius, double height,
                     int64_t *work) {
    dr_aabb box = dr_aabb_around(base, radius, 0, height);
    solid_query query = {
        mesh, work, leaf_touches, &box, .from = base, .radius = radius, .height = height};
    return ask_solids(&query);
}
