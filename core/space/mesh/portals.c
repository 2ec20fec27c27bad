/* Joins polygons wherever their edges run together. Going by position and not by vertex takes in
 * repeated vertices, T-junctions and the borders of tiles alike. */
#include "core/space/mesh/surface.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Metres: how far apart two edges may be and still be one, and the least that they must share. */
#define WELD_GAP 0.01
#define LEAST_PORTAL 0.002

/* The bound on how many neighbours a polygon looks at keeps a pile of faces in one place from
 * taking quadratic time and memory. A join that it misses only leaves a wall. */
enum { MOST_NEIGHBOURS_SEEN = 4096, MOST_EDGE_PORTALS = 256, PORTALS_PER_POLYGON = 32 };

/* Narrows a range of shares to where a linear function, given at 0 and 1, is within `limit` of 0.
 */
static dr_range where_small(dr_range range, double at_0, double at_1, double limit) {
    if (at_0 == at_1)
        return fabs(at_0) <= limit ? range : (dr_range){1, 0};
    double one = (-limit - at_0) / (at_1 - at_0), other = (limit - at_0) / (at_1 - at_0);
    return (dr_range){dr_greater(range.low, dr_lesser(one, other)),
                      dr_lesser(range.high, dr_greater(one, other))};
}

/* Fills in the stretch of the edge a to b along which the edge c to d runs the other way. */
static bool share_edge(const dr_mesh_level *level, dr_wall ours, dr_wall theirs,
                       dr_portal *portal) {
    dr_range range = {dr_within_unit(dr_plan_share(ours.a, ours.b, theirs.b)),
                      dr_within_unit(dr_plan_share(ours.a, ours.b, theirs.a))};
    if (range.low >= range.high)
        return false;
    dr_point a = dr_between(ours.a, ours.b, range.low), b = dr_between(ours.a, ours.b, range.high);
    dr_point facing_a = dr_plan_nearest(theirs.a, theirs.b, a);
    dr_point facing_b = dr_plan_nearest(theirs.a, theirs.b, b);
    double apart = dr_greater(dr_plan_squared(a, facing_a), dr_plan_squared(b, facing_b));
    double gap = dr_metres(level, WELD_GAP), least = dr_metres(level, LEAST_PORTAL);
    if (apart > gap * gap || apart * 16 > dr_plan_squared(a, b))
        return false;
    double rise_a = facing_a.z - a.z, rise_b = facing_b.z - b.z;
    range = where_small((dr_range){0, 1}, rise_a, rise_b, level->summary.space.agent_climb + gap);
    portal->right = dr_between(a, b, range.low);
    portal->left = dr_between(a, b, range.high);
    portal->rise = rise_a * rise_b <= 0 ? 0 : fabs(rise_a) < fabs(rise_b) ? rise_a : rise_b;
    return range.low < range.high && dr_plan_squared(portal->right, portal->left) > least * least;
}

static dr_wall edge_of(const dr_polygon *polygon, uint32_t corner) {
    uint32_t next = corner + 1 < polygon->shown.corner_count ? corner + 1 : 0;
    return (dr_wall){dr_corners(polygon)[corner], dr_corners(polygon)[next]};
}

/* Ties go by section, since the order in which a query meets those changes with the others. */
static bool comes_after(const dr_mesh_level *level, dr_point start, const dr_portal *portal,
                        const dr_portal *other) {
    double ours = dr_plan_squared(start, portal->right),
           theirs = dr_plan_squared(start, other->right);
    const dr_polygon *polygons = level->polygons.items;
    return ours != theirs ? ours > theirs
                          : polygons[portal->to].section > polygons[other->to].section;
}

/* Keeps the portals of an edge, which begin at `first`, in order along it. */
static void insert_portal(dr_mesh_level *level, uint32_t first, dr_point start, dr_portal portal) {
    if (!DR_RESERVE(&level->base.memory, level->portals, (size_t)level->portals.count + 1))
        return;
    dr_portal *portals = level->portals.items;
    uint32_t at = level->portals.count++;
    for (; at > first && comes_after(level, start, &portals[at - 1], &portal); at--)
        portals[at] = portals[at - 1];
    portals[at] = portal;
}

static void add_edge_portals(dr_mesh_level *level, uint32_t index, dr_wall edge) {
    double gap = dr_metres(level, WELD_GAP), climb = level->summary.space.agent_climb + gap;
    dr_point corners[] = {{dr_lesser(edge.a.x, edge.b.x) - gap, dr_lesser(edge.a.y, edge.b.y) - gap,
                           dr_lesser(edge.a.z, edge.b.z) - climb},
                          {dr_greater(edge.a.x, edge.b.x) + gap,
                           dr_greater(edge.a.y, edge.b.y) + gap,
                           dr_greater(edge.a.z, edge.b.z) + climb}};
    uint32_t first = level->portals.count, seen = 0;
    uint32_t most = PORTALS_PER_POLYGON * level->polygons.count;
    most = first + MOST_EDGE_PORTALS < most ? first + MOST_EDGE_PORTALS : most;
    int64_t work = 0;
    dr_tree_query query;
    dr_tree_query_begin(&query, &level->polygon_tree, dr_aabb_of(corners, 2), &work);
    for (uint32_t other; seen++ < MOST_NEIGHBOURS_SEEN && level->portals.count < most &&
                         dr_tree_query_next(&query, &other);) {
        const dr_polygon *polygon = &level->polygons.items[other];
        dr_portal portal = {.from = index, .to = other, .link = DR_NO_INDEX};
        for (uint32_t i = 0; other != index && i < polygon->shown.corner_count; i++)
            if (share_edge(level, edge, edge_of(polygon, i), &portal))
                insert_portal(level, first, edge.a, portal);
    }
    level->has_missed_joins |= seen > MOST_NEIGHBOURS_SEEN || level->portals.count >= most;
}

static void add_wall(dr_mesh_level *level, dr_point a, dr_point b) {
    double gap = dr_metres(level, WELD_GAP);
    dr_wall *wall =
        dr_plan_squared(a, b) > gap * gap ? DR_PUSH(&level->base.memory, level->walls) : NULL;
    if (wall)
        *wall = (dr_wall){a, b};
}

static void join_edge(dr_mesh_level *level, uint32_t index, dr_wall edge) {
    uint32_t first = level->portals.count;
    dr_point covered = edge.a;
    add_edge_portals(level, index, edge);
    for (uint32_t i = first; i < level->portals.count; i++) {
        const dr_portal *portal = &level->portals.items[i];
        if (dr_plan_squared(edge.a, portal->right) > dr_plan_squared(edge.a, covered))
            add_wall(level, covered, portal->right);
        if (dr_plan_squared(edge.a, portal->left) > dr_plan_squared(edge.a, covered))
            covered = portal->left;
    }
    add_wall(level, covered, edge.b);
}

/* ---- Joins that an earlier level has made already ---- */

typedef struct known_joins {
    const dr_mesh_level *earlier;
    DR_ARRAY(uint32_t) was; /* by polygon: its earlier index, or DR_NO_INDEX to join it anew */
    DR_ARRAY(uint32_t) now; /* by earlier section: its first polygon now, or DR_NO_INDEX */
} known_joins;

static void forget_joins_near(known_joins *known, const dr_mesh_level *level,
                              const dr_mesh_section *section) {
    if (section->polygons.count == 0)
        return;
    const dr_aabb *box = &section->polygon_tree.items[0].box;
    double gap = 2 * dr_metres(level, WELD_GAP), climb = level->summary.space.agent_climb + gap;
    const dr_point corners[] = {{box->low[0] - gap, box->low[1] - gap, box->low[2] - climb},
                                {box->high[0] + gap, box->high[1] + gap, box->high[2] + climb}};
    int64_t work = 0;
    dr_tree_query query;
    dr_tree_query_begin(&query, &level->polygon_tree, dr_aabb_of(corners, 2), &work);
    for (uint32_t polygon; dr_tree_query_next(&query, &polygon);)
        known->was.items[polygon] = DR_NO_INDEX;
}

static bool find_known_joins(known_joins *known, dr_mesh_level *level) {
    const dr_mesh_level *earlier = known->earlier;
    dr_memory *memory = &level->base.memory;
    if (!DR_RESERVE(memory, known->was, (size_t)level->polygons.count + 1) ||
        !DR_RESERVE(memory, known->now, (size_t)earlier->sections.count + 1))
        return false;
    memset(known->now.items, 0xFF, earlier->sections.count * sizeof(uint32_t));
    for (uint32_t i = 0; i < level->sections.count; i++) {
        const dr_placed_section *placed = &level->sections.items[i];
        if (placed->earlier == DR_NO_INDEX)
            continue;
        known->now.items[placed->earlier] = placed->first_polygon;
        for (uint32_t own = 0; own < placed->section->polygons.count; own++)
            known->was.items[placed->first_polygon + own] =
                earlier->sections.items[placed->earlier].first_polygon + own;
    }
    for (uint32_t i = 0; i < level->sections.count; i++)
        if (level->sections.items[i].earlier == DR_NO_INDEX)
            forget_joins_near(known, level, level->sections.items[i].section);
    for (uint32_t i = 0; i < earlier->sections.count; i++)
        if (known->now.items[i] == DR_NO_INDEX)
            forget_joins_near(known, level, earlier->sections.items[i].section);
    return true;
}

static void copy_joins(dr_mesh_level *level, uint32_t index, const known_joins *known) {
    const dr_mesh_level *earlier = known->earlier;
    const dr_polygon *old = &earlier->polygons.items[known->was.items[index]];
    dr_memory *memory = &level->base.memory;
    if (!DR_RESERVE(memory, level->portals, (size_t)level->portals.count + old->portal_count) ||
        !DR_RESERVE(memory, level->walls, (size_t)level->walls.count + old->wall_count))
        return;
    for (uint32_t i = 0; i < old->portal_count; i++) {
        const dr_portal *portal = &earlier->portals.items[old->first_portal + i];
        if (portal->link != DR_NO_INDEX)
            break;
        uint32_t section = earlier->polygons.items[portal->to].section;
        assert(known->now.items[section] != DR_NO_INDEX);
        dr_portal *copy = &level->portals.items[level->portals.count++];
        *copy = *portal;
        copy->from = index;
        copy->to += known->now.items[section] - earlier->sections.items[section].first_polygon;
    }
    for (uint32_t i = 0; i < old->wall_count; i++)
        level->walls.items[level->walls.count++] = earlier->walls.items[old->first_wall + i];
}

/* ---- Links ---- */

typedef DR_ARRAY(dr_portal) link_portals;

static int compare_link_portals(const void *left, const void *right) {
    const dr_portal *a = left, *b = right;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return a->link != b->link ? (a->link < b->link ? -1 : 1) : a->against - b->against;
}

static dr_footing end_of_link(const dr_mesh_level *level, const double end[3]) {
    double reach = level->summary.space.agent_radius + dr_metres(level, 1);
    return dr_mesh_nearest(&(dr_mesh){level}, NULL, dr_point_of(end), reach, reach, &(int64_t){0});
}

static void attach_links(dr_mesh_level *level, link_portals *ends) {
    if (!DR_RESERVE(&level->base.memory, *ends, 2 * (size_t)level->links.count))
        return;
    assert(ends->items || level->links.count == 0);
    for (uint32_t i = 0; i < level->links.count; i++) {
        const director_mesh_link *link = &level->links.items[i];
        dr_footing a = end_of_link(level, link->from), b = end_of_link(level, link->to);
        if (a.polygon == DR_NO_INDEX || b.polygon == DR_NO_INDEX) {
            level->summary.loose_links++;
            continue;
        }
        ends->items[ends->count++] = (dr_portal){a.point, b.point, a.polygon, b.polygon, i, false};
        ends->items[ends->count++] = (dr_portal){b.point, a.point, b.polygon, a.polygon, i, true};
        level->has_shortcuts |= link->length > 0 && link->length < dr_distance(a.point, b.point);
    }
    if (ends->count)
        qsort(ends->items, ends->count, sizeof *ends->items, compare_link_portals);
}

/* ---- The whole level ---- */

/* `known` may be NULL. */
static void join_polygons(dr_mesh_level *level, const link_portals *ends,
                          const known_joins *known) {
    level->portals.count = level->walls.count = 0;
    level->has_missed_joins = false;
    for (uint32_t i = 0, end = 0; i < level->polygons.count && !level->base.memory.failed; i++) {
        dr_polygon *polygon = &level->polygons.items[i];
        bool is_known = known && known->was.items[i] != DR_NO_INDEX;
        polygon->first_portal = level->portals.count;
        polygon->first_wall = level->walls.count;
        if (is_known)
            copy_joins(level, i, known);
        for (uint32_t corner = 0; !is_known && corner < polygon->shown.corner_count; corner++)
            join_edge(level, i, edge_of(polygon, corner));
        for (; end < ends->count && ends->items[end].from == i; end++)
            insert_portal(level, level->portals.count, ends->items[end].right, ends->items[end]);
        polygon->portal_count = level->portals.count - polygon->first_portal;
        polygon->wall_count = level->walls.count - polygon->first_wall;
    }
    level->has_missed_joins |= level->portals.count >= PORTALS_PER_POLYGON * level->polygons.count;
}

/* Which joins a limit misses depends on the whole level, so then none is copied. */
static bool join_as_earlier(dr_mesh_level *level, const link_portals *ends,
                            const dr_mesh_level *earlier) {
    enum { ROOM_FOR_NEW_JOINS = 1024 };
    dr_memory *memory = &level->base.memory;
    known_joins known = {earlier};
    bool copies =
        earlier && !earlier->has_missed_joins && find_known_joins(&known, level) &&
        DR_RESERVE(memory, level->portals, (size_t)earlier->portals.count + ROOM_FOR_NEW_JOINS) &&
        DR_RESERVE(memory, level->walls, (size_t)earlier->walls.count + ROOM_FOR_NEW_JOINS);
    if (copies)
        join_polygons(level, ends, &known);
    DR_RELEASE(memory, known.was);
    DR_RELEASE(memory, known.now);
    return copies && !level->has_missed_joins;
}

void dr_mesh_derive_portals(dr_mesh_level *level, const dr_mesh_level *earlier) {
    link_portals ends = {0};
    attach_links(level, &ends);
    if (!join_as_earlier(level, &ends, earlier))
        join_polygons(level, &ends, NULL);
    DR_RELEASE(&level->base.memory, ends);
}
