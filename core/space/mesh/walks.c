#include "core/space/mesh/walks.h"

#include "core/space/mesh/window.h"

#include <assert.h>
#include <string.h>

/* How much more a search in a hurry minds the distance to go than the distance walked. */
#define HASTE 2.5

enum { WORK_PER_ARRIVAL = 24, WORK_PER_ESTIMATE = 10, WORK_PER_HURRIED_STEP = 12 };

static const dr_range whole_portal = {0, 1};

void dr_walks_prepare(dr_walks *walks, const dr_mesh_level *level) {
    uint32_t polygons = level->polygons.count;
    if (walks->latest.count < polygons && DR_RESERVE(walks->memory, walks->latest, polygons)) {
        memset(walks->latest.items, 0, polygons * sizeof *walks->latest.items);
        walks->latest.count = polygons;
    }
}

void dr_walks_begin(dr_walks *walks, const dr_walker *walker, bool backward) {
    walks->walker = *walker;
    walks->backward = backward;
    walks->arrivals.count = walks->frontier.count = 0;
    walks->aim.polygon = DR_NO_INDEX;
    dr_walks_prepare(walks, walker->mesh.level);
}

void dr_walks_release(dr_walks *walks) {
    DR_RELEASE(walks->memory, walks->arrivals);
    DR_RELEASE(walks->memory, walks->latest);
    DR_RELEASE(walks->memory, walks->frontier);
}

static uint32_t latest_arrival(const dr_walks *walks, uint32_t polygon) {
    uint32_t index = polygon < walks->latest.count ? walks->latest.items[polygon] : DR_NO_INDEX;
    return index < walks->arrivals.count && walks->arrivals.items[index].polygon == polygon
               ? index
               : DR_NO_INDEX;
}

/* Real for a point in the arrival's polygon, and a lower bound for any other. */
static double length_through(const dr_arrival *arrival, dr_point to) {
    dr_point crossing = dr_plan_crossing(arrival->right, arrival->left, arrival->turn, to);
    return arrival->walked + dr_distance(arrival->turn, crossing) + dr_distance(crossing, to);
}

static double estimate_of(const dr_walks *walks, const dr_arrival *arrival) {
    if (walks->aim.polygon != DR_NO_INDEX && !walks->walker.mesh.level->has_shortcuts)
        return length_through(arrival, walks->aim.point);
    return arrival->walked +
           dr_distance(arrival->turn,
                       dr_plan_nearest(arrival->right, arrival->left, arrival->turn));
}

static bool beats_others(dr_walks *walks, const dr_arrival *arrival) {
    double margin = dr_metres(walks->walker.mesh.level, DR_WORTH_KEEPING);
    bool wins[] = {true, true, true};
    for (uint32_t i = arrival->sibling; i != DR_NO_INDEX; i = walks->arrivals.items[i].sibling) {
        const dr_arrival *other = &walks->arrivals.items[i];
        walks->walker.work++;
        for (int end = 0; other->portal == arrival->portal && end < 3; end++)
            wins[end] &= arrival->cost[end] < other->cost[end] - margin;
    }
    return wins[0] || wins[1] || wins[2];
}

static void keep_arrival(dr_walks *walks, const dr_arrival *arrival) {
    uint32_t index = walks->arrivals.count;
    if (arrival->polygon >= walks->latest.count ||
        !DR_RESERVE(walks->memory, walks->arrivals, (size_t)index + 1))
        return;
    walks->arrivals.items[walks->arrivals.count++] = *arrival;
    walks->latest.items[arrival->polygon] = index;
    dr_frontier_push(&walks->frontier, walks->memory,
                     (dr_open_node){estimate_of(walks, arrival), index});
}

void dr_walks_add_origin(dr_walks *walks, dr_footing origin, double walked) {
    if (origin.polygon != DR_NO_INDEX)
        keep_arrival(walks, &(dr_arrival){origin.point, origin.point, origin.point, walked,
                                          .polygon = origin.polygon, .portal = DR_NO_INDEX,
                                          .parent = DR_NO_INDEX,
                                          .sibling = latest_arrival(walks, origin.polygon)});
}

/* Fills in an arrival's costs and its place in the search, and gives whether it is worth keeping.
 * `window` is the part of the portal, from its right end, that its window covers. */
static bool appraise(dr_walks *walks, dr_arrival *arrival, uint32_t parent, const dr_portal *portal,
                     dr_range window) {
    bool is_link = portal->link != DR_NO_INDEX;
    double width = dr_distance(portal->right, portal->left);
    for (int end = 0; end < 3; end++) {
        double share = walks->walker.is_large ? 0.5 : end / 2.0;
        double nearest = dr_lesser(dr_greater(share, window.low), window.high);
        arrival->cost[end] =
            is_link
                ? arrival->walked
                : arrival->walked + fabs(share - nearest) * width +
                      dr_distance(arrival->turn, dr_between(portal->right, portal->left, nearest));
    }
    arrival->polygon = portal->to;
    arrival->portal = (uint32_t)(portal - walks->walker.mesh.level->portals.items);
    arrival->parent = parent;
    arrival->sibling = latest_arrival(walks, portal->to);
    walks->walker.work += WORK_PER_ARRIVAL;
    return beats_others(walks, arrival);
}

static void offer_arrival(dr_walks *walks, dr_arrival arrival, uint32_t parent,
                          const dr_portal *portal, dr_range window) {
    if (appraise(walks, &arrival, parent, portal, window))
        keep_arrival(walks, &arrival);
}

static dr_point middle_under(const dr_walks *walks, const dr_arrival *arrival) {
    return dr_polygon_middle(&walks->walker.mesh.level->polygons.items[arrival->polygon]);
}

bool dr_walks_detour(dr_walks *walks, const dr_arrival *arrival, dr_point to) {
    return walks->walker.is_large &&
           !dr_walker_has_room(&walks->walker, arrival->polygon, arrival->turn, to);
}

/* To a point in the arrival's polygon; HUGE_VAL if the body has no room to get there. */
static double length_onward(dr_walks *walks, const dr_arrival *arrival, dr_point to) {
    if (!dr_walks_detour(walks, arrival, to))
        return length_through(arrival, to);
    dr_point middle = middle_under(walks, arrival);
    if (!dr_walker_has_room(&walks->walker, arrival->polygon, middle, to) ||
        !dr_walker_has_room(&walks->walker, arrival->polygon, arrival->turn, middle))
        return HUGE_VAL;
    return length_through(arrival, middle) + dr_distance(middle, to);
}

double dr_mesh_link_length(const dr_mesh_level *level, const dr_portal *portal) {
    double given = level->links.items[portal->link].length;
    return given > 0 ? given : dr_distance(portal->right, portal->left);
}

static void cross_link(dr_walks *walks, const dr_arrival *from, uint32_t parent,
                       const dr_portal *portal) {
    dr_point end = portal->left;
    double walked = length_onward(walks, from, portal->right) +
                    dr_mesh_link_length(walks->walker.mesh.level, portal);
    if (walked < HUGE_VAL)
        offer_arrival(walks, (dr_arrival){end, end, end, walked}, parent, portal, whole_portal);
}

/* A large body crosses a portal at one point, as near to its middle as there is room. */
static void cross_with_room(dr_walks *walks, const dr_arrival *from, uint32_t parent,
                            const dr_portal *portal) {
    static const double shares[] = {0.5, 0.35, 0.65, 0.2, 0.8, 0.03, 0.97};
    for (size_t i = 0; i < DR_COUNT_OF(shares); i++) {
        dr_point at = dr_between(portal->right, portal->left, shares[i]);
        dr_arrival arrival = {at, at, at, length_through(from, at)};
        dr_range window = {shares[i], shares[i]};
        if (!appraise(walks, &arrival, parent, portal, window))
            return;
        arrival.walked = length_onward(walks, from, at);
        if (arrival.walked < HUGE_VAL) {
            offer_arrival(walks, arrival, parent, portal, window);
            return;
        }
    }
}

static dr_arrival turning_at(const dr_arrival *from, dr_point turn, const dr_portal *portal) {
    return (dr_arrival){turn, portal->right, portal->left,
                        from->walked + dr_distance(from->turn, turn)};
}

/* What can be seen of the portal through the window is reached straight, and the rest by turning at
 * an end of the window. */
static void cross_edge(dr_walks *walks, const dr_arrival *from, uint32_t parent,
                       const dr_portal *portal) {
    dr_point a = portal->right, b = portal->left, turn = from->turn;
    dr_window_view view = dr_view_through(turn, from->right, from->left, portal);
    dr_range seen = view.seen;
    if (seen.low < seen.high)
        offer_arrival(walks,
                      (dr_arrival){turn, dr_between(a, b, seen.low), dr_between(a, b, seen.high),
                                   from->walked},
                      parent, portal, seen);
    if (view.turns_right)
        offer_arrival(walks, turning_at(from, from->right, portal), parent, portal, whole_portal);
    if (view.turns_left)
        offer_arrival(walks, turning_at(from, from->left, portal), parent, portal, whole_portal);
}

void dr_walks_expand(dr_walks *walks) {
    uint32_t index = dr_frontier_pop(&walks->frontier).index;
    walks->walker.work += WORK_PER_ESTIMATE;
    const dr_mesh_level *level = walks->walker.mesh.level;
    dr_arrival from = walks->arrivals.items[index];
    const dr_polygon *polygon = &level->polygons.items[from.polygon];
    assert(level->portals.items || polygon->portal_count == 0);
    const dr_portal *entry = from.portal == DR_NO_INDEX ? NULL : &level->portals.items[from.portal];
    for (uint32_t i = 0; i < polygon->portal_count; i++) {
        const dr_portal *portal = &level->portals.items[polygon->first_portal + i];
        bool goes_back = entry && portal->to == entry->from && portal->link == entry->link;
        if (goes_back || !dr_walker_passes(&walks->walker, portal, walks->backward))
            continue;
        if (portal->link != DR_NO_INDEX)
            cross_link(walks, &from, index, portal);
        else if (walks->walker.is_large)
            cross_with_room(walks, &from, index, portal);
        else
            cross_edge(walks, &from, index, portal);
    }
}

/* Looks at the goal's arrivals from number `first` on. */
static void improve_walk(dr_walks *walks, dr_footing goal, uint32_t first, dr_walk *best) {
    for (uint32_t i = latest_arrival(walks, goal.polygon); i != DR_NO_INDEX && i >= first;
         i = walks->arrivals.items[i].sibling) {
        double length = length_onward(walks, &walks->arrivals.items[i], goal.point);
        walks->walker.work += WORK_PER_ESTIMATE;
        *best = length < best->length ? (dr_walk){length, i} : *best;
    }
}

double dr_walks_length(dr_walks *walks, dr_footing goal, uint32_t first, int64_t *work) {
    int64_t before = walks->walker.work;
    dr_walk best = {HUGE_VAL, DR_NO_INDEX};
    improve_walk(walks, goal, first, &best);
    *work += walks->walker.work - before;
    walks->walker.work = before;
    return best.length;
}

/* Pushing item i moves none that come after it, so the heap can be rebuilt in place. */
static void aim_walks(dr_walks *walks, dr_footing goal) {
    uint32_t count = walks->frontier.count;
    walks->aim = goal;
    walks->frontier.count = 0;
    walks->walker.work += WORK_PER_ESTIMATE * (int64_t)count;
    for (uint32_t i = 0; i < count; i++) {
        dr_open_node node = walks->frontier.items[i];
        node.cost = estimate_of(walks, &walks->arrivals.items[node.index]);
        dr_frontier_push(&walks->frontier, walks->memory, node);
    }
}

dr_walk dr_walks_search(dr_walks *walks, dr_footing goal, dr_walk_limits limits) {
    dr_walk best = {HUGE_VAL, DR_NO_INDEX};
    improve_walk(walks, goal, 0, &best);
    if (limits.any_will_do && best.length <= limits.length)
        return best;
    aim_walks(walks, goal);
    while (walks->frontier.count && walks->walker.work <= limits.work &&
           walks->frontier.items[0].cost <= dr_lesser(limits.length, best.length) &&
           !(limits.any_will_do && best.length <= limits.length)) {
        uint32_t first = walks->arrivals.count;
        dr_walks_expand(walks);
        improve_walk(walks, goal, first, &best);
    }
    return best;
}

/* Of an arrival in a hurry, only `turn`, `walked` and `polygon` are set. */
static void hurry_into(dr_walks *walks, dr_footing at, double walked, double to_go) {
    uint32_t index = walks->arrivals.count;
    if (at.polygon >= walks->latest.count ||
        !DR_RESERVE(walks->memory, walks->arrivals, (size_t)index + 1))
        return;
    dr_arrival *arrival = &walks->arrivals.items[walks->arrivals.count++];
    arrival->turn = at.point;
    arrival->walked = walked;
    arrival->polygon = at.polygon;
    walks->latest.items[at.polygon] = index;
    dr_frontier_push(&walks->frontier, walks->memory,
                     (dr_open_node){walked + HASTE * to_go, index});
}

/* False if it left a portal out for being too far. */
static bool hurry_on(dr_walks *walks, dr_footing at, double walked, dr_point goal, double longest) {
    const dr_mesh_level *level = walks->walker.mesh.level;
    const dr_polygon *polygon = &level->polygons.items[at.polygon];
    bool took_all = true;
    walks->walker.work += WORK_PER_HURRIED_STEP;
    for (uint32_t i = 0; i < polygon->portal_count; i++) {
        const dr_portal *portal = &level->portals.items[polygon->first_portal + i];
        if (latest_arrival(walks, portal->to) != DR_NO_INDEX ||
            !dr_walker_passes(&walks->walker, portal, walks->backward))
            continue;
        bool is_link = portal->link != DR_NO_INDEX;
        dr_point next =
            is_link ? portal->left : dr_plan_crossing(portal->right, portal->left, at.point, goal);
        double there = walked + (is_link ? dr_distance(at.point, portal->right) +
                                               dr_mesh_link_length(level, portal)
                                         : dr_distance(at.point, next));
        double to_go = dr_distance(next, goal);
        walks->walker.work += WORK_PER_HURRIED_STEP;
        if (there + to_go <= longest)
            hurry_into(walks, (dr_footing){next, portal->to}, there, to_go);
        else
            took_all = false;
    }
    return took_all;
}

dr_way dr_walks_hurry(dr_walks *walks, dr_footing from, dr_footing to, dr_walk_limits limits,
                      double *length) {
    assert(!walks->walker.is_large && walks->arrivals.count == 0);
    bool took_all = true;
    hurry_into(walks, from, 0, 0);
    while (latest_arrival(walks, to.polygon) == DR_NO_INDEX) {
        if (!walks->frontier.count && !walks->memory->failed)
            return took_all ? DR_NO_WAY : DR_WAY_UNLIKELY;
        if (!walks->frontier.count || walks->walker.work > limits.work)
            return DR_WAY_UNKNOWN;
        const dr_arrival *next = &walks->arrivals.items[dr_frontier_pop(&walks->frontier).index];
        took_all &= hurry_on(walks, (dr_footing){next->turn, next->polygon}, next->walked, to.point,
                             limits.length);
    }
    const dr_arrival *last = &walks->arrivals.items[latest_arrival(walks, to.polygon)];
    *length = last->walked + dr_distance(last->turn, to.point);
    return *length <= limits.length ? DR_HAS_WAY : DR_WAY_UNLIKELY;
}
