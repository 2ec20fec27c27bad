#include "core/space/mesh/walker.h"
#include "core/space/mesh/solids.h"

/* Metres: what is allowed for rounding, in a body's size and in a line that grazes a corner. */
#define BODY_SPARE 0.01
#define GRAZE 0.002

/* A body that covers more polygons than MOST_COVERED counts as having no room. */
enum { MOST_COVERED = 256, MOST_FORKS = 32, RECENT = 32, HEAD_RAYS = 3, WORK_PER_SIDE_SEEN = 6 };

dr_walker dr_walker_of(const dr_mesh *mesh, const dr_body *body) {
    const director_mesh_space *made_for = &mesh->level->summary.space;
    double spare = dr_metres(mesh->level, BODY_SPARE);
    double margin = body->radius - made_for->agent_radius;
    bool is_tall = body->height > made_for->agent_height + spare && mesh->level->summary.triangles;
    return (dr_walker){*mesh, *body, margin > spare ? margin : 0, is_tall,
                       margin > spare || is_tall};
}

/* Straight up from the lower end, and across to the higher. */
static bool can_fly_over(dr_walker *walker, const dr_portal *portal) {
    double lift = dr_metres(walker->mesh.level, 0.5);
    bool rises = portal->right.z < portal->left.z;
    dr_point low = dr_raised(rises ? portal->right : portal->left, lift);
    dr_point high = dr_raised(rises ? portal->left : portal->right, lift);
    dr_point turn = {low.x, low.y, high.z};
    return dr_mesh_is_clear(&walker->mesh, low, turn, &walker->work) &&
           dr_mesh_is_clear(&walker->mesh, turn, high, &walker->work);
}

static bool takes_mesh_link(dr_walker *walker, const dr_portal *portal, bool backward) {
    const dr_mesh *mesh = &walker->mesh;
    const director_mesh_link *link = &mesh->level->links.items[portal->link];
    uint32_t others = walker->body.is_player ? DIRECTOR_FOR_AGENTS : DIRECTOR_FOR_PLAYERS;
    if (link->users == others ||
        (mesh->closed && mesh->closed[mesh->level->parts.count + portal->link]))
        return false;
    return !link->one_way || portal->against == backward ||
           (walker->body.moves & DIRECTOR_MOVES_FLY && can_fly_over(walker, portal));
}

bool dr_walker_passes(dr_walker *walker, const dr_portal *portal, bool backward) {
    const dr_body *body = &walker->body;
    if (!dr_mesh_admits(&walker->mesh, body, portal->to))
        return false;
    if (portal->link != DR_NO_INDEX)
        return takes_mesh_link(walker, portal, backward);
    double rise = backward ? -portal->rise : portal->rise;
    double spare = dr_metres(walker->mesh.level, BODY_SPARE);
    return body->moves & DIRECTOR_MOVES_FLY ||
           (rise <= body->climb + spare && -rise <= body->drop + spare);
}

/* For two segments that do not cross. */
static bool come_within(dr_point a, dr_point b, dr_point c, dr_point d, double distance) {
    double squared = distance * distance;
    return dr_plan_squared(dr_plan_nearest(a, b, c), c) < squared ||
           dr_plan_squared(dr_plan_nearest(a, b, d), d) < squared ||
           dr_plan_squared(dr_plan_nearest(c, d, a), a) < squared ||
           dr_plan_squared(dr_plan_nearest(c, d, b), b) < squared;
}

static bool is_listed(const uint32_t *list, uint32_t count, uint32_t item) {
    while (count > 0 && list[count - 1] != item)
        count--;
    return count > 0;
}

static bool keeps_margin(dr_walker *walker, uint32_t first, dr_point from, dr_point to) {
    const dr_mesh_level *level = walker->mesh.level;
    uint32_t covered[MOST_COVERED], count = 0;
    covered[count++] = first;
    for (uint32_t next = 0; next < count; next++) {
        const dr_polygon *polygon = &level->polygons.items[covered[next]];
        walker->work += WORK_PER_SIDE_SEEN * (int64_t)(polygon->wall_count + polygon->portal_count);
        for (uint32_t i = 0; i < polygon->wall_count; i++) {
            const dr_wall *wall = &level->walls.items[polygon->first_wall + i];
            if (come_within(wall->a, wall->b, from, to, walker->margin))
                return false;
        }
        for (uint32_t i = 0; i < polygon->portal_count; i++) {
            const dr_portal *portal = &level->portals.items[polygon->first_portal + i];
            if (portal->link != DR_NO_INDEX || is_listed(covered, count, portal->to) ||
                !come_within(portal->right, portal->left, from, to, walker->margin))
                continue;
            if (count == MOST_COVERED || !dr_mesh_admits(&walker->mesh, &walker->body, portal->to))
                return false;
            covered[count++] = portal->to;
        }
    }
    return true;
}

static bool has_headroom(dr_walker *walker, dr_point from, dr_point to) {
    double promised = walker->mesh.level->summary.space.agent_height, top = walker->body.height;
    bool clear = dr_mesh_is_clear(&walker->mesh, dr_raised(to, promised / 2), dr_raised(to, top),
                                  &walker->work);
    for (int i = 0; clear && i < HEAD_RAYS; i++) {
        double height = top - (top - promised) * i / HEAD_RAYS;
        clear = dr_mesh_is_clear(&walker->mesh, dr_raised(from, height), dr_raised(to, height),
                                 &walker->work);
    }
    return clear;
}

bool dr_walker_has_room(dr_walker *walker, uint32_t polygon, dr_point from, dr_point to) {
    return (walker->margin == 0 || keeps_margin(walker, polygon, from, to)) &&
           (!walker->is_tall || has_headroom(walker, from, to));
}

static bool line_leaves_by(const dr_portal *portal, dr_point from, dr_point to, double graze) {
    double width = sqrt(dr_plan_squared(portal->right, portal->left));
    double slack = graze * sqrt(dr_plan_squared(from, to));
    return portal->link == DR_NO_INDEX &&
           dr_leftness(portal->right, portal->left, to) <= graze * width &&
           dr_leftness(from, to, portal->right) <= slack &&
           dr_leftness(from, to, portal->left) >= -slack;
}

/* A line through a corner may leave by either of two portals, so both are tried. One along an
 * edge may cross it, and must not then cross back. */
dr_footing dr_walker_trace(dr_walker *walker, dr_footing from, dr_point to) {
    const dr_mesh_level *level = walker->mesh.level;
    double graze = dr_metres(level, GRAZE);
    dr_footing forks[MOST_FORKS];
    uint32_t count = 0, recent[RECENT];
    forks[count++] = from;
    for (uint32_t steps = 0; count && steps < level->polygons.count + MOST_FORKS; steps++) {
        dr_footing at = forks[--count];
        recent[steps % RECENT] = at.polygon;
        const dr_polygon *polygon = &level->polygons.items[at.polygon];
        dr_point end = dr_polygon_nearest(polygon, to);
        walker->work += WORK_PER_SIDE_SEEN * (int64_t)polygon->portal_count;
        if (dr_plan_squared(end, to) <= graze * graze &&
            dr_walker_has_room(walker, at.polygon, at.point, end))
            return (dr_footing){end, at.polygon};
        for (uint32_t i = 0; i < polygon->portal_count && count < MOST_FORKS; i++) {
            const dr_portal *portal = &level->portals.items[polygon->first_portal + i];
            if (!line_leaves_by(portal, from.point, to, graze) ||
                is_listed(recent, steps < RECENT ? steps : RECENT, portal->to) ||
                !dr_walker_passes(walker, portal, false))
                continue;
            dr_point crossing = dr_plan_crossing(portal->right, portal->left, from.point, to);
            if (dr_walker_has_room(walker, at.polygon, at.point, crossing))
                forks[count++] = (dr_footing){crossing, portal->to};
        }
    }
    return (dr_footing){to, DR_NO_INDEX};
}

/* Tries rings of points that a smaller body could walk straight to. */
static dr_footing step_into_room(dr_walker *walker, dr_footing from) {
    enum { RINGS = 4 };
    static const double ways[][2] = {{1, 0},       {0, 1},        {-1, 0},        {0, -1},
                                     {0.71, 0.71}, {-0.71, 0.71}, {-0.71, -0.71}, {0.71, -0.71}};
    dr_walker small = *walker;
    small.margin = 0;
    small.is_tall = false;
    small.work = 0;
    dr_footing found = {from.point, DR_NO_INDEX};
    for (size_t i = 0; i < RINGS * DR_COUNT_OF(ways) && found.polygon == DR_NO_INDEX; i++) {
        size_t ring = i / DR_COUNT_OF(ways);
        const double *way = ways[i % DR_COUNT_OF(ways)];
        double distance = 1.05 * walker->margin + (double)ring * walker->body.radius / 2;
        found = dr_walker_trace(
            &small, from,
            (dr_point){from.point.x + way[0] * distance, from.point.y + way[1] * distance});
        if (found.polygon != DR_NO_INDEX &&
            !dr_walker_has_room(walker, found.polygon, found.point, found.point))
            found.polygon = DR_NO_INDEX;
    }
    walker->work += small.work;
    return found;
}

dr_footing dr_walker_stand(dr_walker *walker, dr_point point, double reach) {
    const dr_mesh *mesh = &walker->mesh;
    dr_footing at = dr_mesh_footing(mesh->level, point, &walker->work);
    if (at.polygon != DR_NO_INDEX && !dr_mesh_admits(mesh, &walker->body, at.polygon))
        at = (dr_footing){{point.x, point.y, at.point.z}, DR_NO_INDEX};
    for (double tried = 0; at.polygon == DR_NO_INDEX && tried < reach;) {
        tried = dr_lesser(4 * tried + dr_metres(mesh->level, 1), reach);
        at = dr_mesh_nearest(mesh, &walker->body, at.point, tried, tried, &walker->work);
    }
    if (at.polygon == DR_NO_INDEX || dr_walker_has_room(walker, at.polygon, at.point, at.point))
        return at;
    return step_into_room(walker, at);
}
