/* Walks between spots and players: as the host gave them, along edges, or in a straight line. */
#include "core/space/spots/spots_parts.h"

enum { WORK_PER_EDGE = 8, MOST_QUICK_EDGE_WORK = 3400, DETOUR_SPACINGS = 4 };

typedef struct edge_search {
    const dr_spots_space *space;
    dr_spot_trails *trails;
    const dr_body *body;
    const director_spot *goal;
    double longest;               /* world units */
    int64_t budget;               /* of work; what is left afterwards */
    const director_spot *closest; /* to the goal, of the spots that it reached */
    double
        haste; /* above 0, it favours spots near the goal, and its way need not be the shortest */
} edge_search;

static double gap_between(const director_spot *a, const director_spot *b) {
    return dr_distance(dr_spot_position(a), dr_spot_position(b));
}

static void reach_spot(edge_search *search, int32_t index, int32_t from, double walked) {
    dr_spot_trails *trails = search->trails;
    dr_spot_mark *mark = &trails->marks.items[index];
    if (mark->search == trails->searches && mark->walked <= walked)
        return;
    double left = gap_between(&search->space->set.spots.items[index].given, search->goal);
    if (walked + left > search->longest)
        return;
    *mark = (dr_spot_mark){trails->searches, walked, from};
    dr_frontier_push(&trails->frontier, search->space->base.memory,
                     (dr_open_node){walked + (1 + search->haste) * left, (uint32_t)index});
}

static void leave_spot(edge_search *search, int32_t index) {
    const dr_spot_set *set = &search->space->set;
    const director_spot *spot = &set->spots.items[index].given;
    double walked = search->trails->marks.items[index].walked;
    search->budget -= WORK_PER_EDGE * (int64_t)spot->neighbour_count;
    for (uint32_t i = 0; i < spot->neighbour_count; i++) {
        int32_t next = dr_spot_set_neighbour(set, spot, i);
        if (next != DR_NO_SPOT && dr_spot_admits(&set->spots.items[next].given, search->body))
            reach_spot(search, next, index,
                       walked + gap_between(spot, &set->spots.items[next].given));
    }
}

static bool has_marks(const dr_spots_space *space, dr_spot_trails *trails) {
    while (trails->marks.count < space->set.spots.count)
        if (!DR_PUSH(space->base.memory, trails->marks))
            return false;
    return true;
}

void dr_spots_prepare_trails(dr_spots_space *space) {
    if (dr_spots_walks(&space->base) == DIRECTOR_WALKS_EDGES &&
        has_marks(space, &space->scratch->trails))
        has_marks(space, &space->flood.trails);
}

/* False when out of memory. */
static bool begin_edges(edge_search *search, const director_spot *start) {
    const dr_spots_space *space = search->space;
    dr_spot_trails *trails = search->trails;
    trails->frontier.count = 0;
    if (!has_marks(space, trails))
        return false;
    trails->searches++;
    reach_spot(search, (int32_t)dr_spot_index(space, start), DR_NO_SPOT, 0);
    return true;
}

/* A* to the goal, which stays on the frontier. The marks hold the way back from each spot. */
static dr_way follow_edges(edge_search *search) {
    dr_spot_trails *trails = search->trails;
    while (trails->frontier.count) {
        dr_open_node node = trails->frontier.items[0];
        const director_spot *spot = &search->space->set.spots.items[node.index].given;
        double left = gap_between(spot, search->goal);
        if (!search->closest || left <= gap_between(search->closest, search->goal))
            search->closest = spot;
        if (spot == search->goal || search->budget <= 0)
            return spot == search->goal ? DR_HAS_WAY : DR_WAY_PENDING;
        dr_frontier_pop(&trails->frontier);
        search->budget -= WORK_PER_EDGE;
        if (node.cost <= trails->marks.items[node.index].walked + (1 + search->haste) * left)
            leave_spot(search, (int32_t)node.index);
    }
    return DR_NO_WAY;
}

/* Of a search that has a way. */
static double length_of_way(const dr_spot_trails *trails) {
    return trails->marks.items[trails->frontier.items[0].index].walked;
}

/* Haste pays when there is length to spare. */
static double haste_for(const director_spot *from, const director_spot *to, double longest) {
    return longest > 2 * gap_between(from, to) ? 2 : 0;
}

static dr_way quick_way(const dr_spots_space *space, const director_spot *from,
                        const director_spot *to, double longest, int64_t *work) {
    int64_t budget = space->pass.dry_run ? INT32_MAX : MOST_QUICK_EDGE_WORK;
    edge_search search = {space, &space->scratch->trails, &space->pass.body, to, longest, budget};
    search.haste = haste_for(from, to, longest);
    dr_way way = begin_edges(&search, from) ? follow_edges(&search) : DR_NO_WAY;
    *work += budget - search.budget;
    return way == DR_WAY_PENDING ? DR_WAY_UNKNOWN : way;
}

/* By the host's own walk if there is one, and otherwise by the straight line, as a lower bound. */
static bool is_within_walk(const dr_spots_space *space, const director_spot *spot, bool *is_given) {
    const dr_pass *pass = &space->pass;
    const dr_player_walks *walks = dr_walks_to(space, pass->player);
    const dr_given_walk *walk = walks ? dr_walk_from(walks, spot) : NULL;
    *is_given = walk != NULL;
    if (walk)
        return walk->length >= 0 &&
               walk->length + dr_distance(walks->position, *pass->target) <= pass->walk;
    return dr_spots_walks(&space->base) != DIRECTOR_WALKS_GIVEN &&
           dr_distance(dr_spot_position(spot), *pass->target) <= pass->walk;
}

bool dr_spots_may_reach(const dr_space *base, const dr_location *location) {
    return is_within_walk((const dr_spots_space *)base, dr_spot_at(base, location), &(bool){0});
}

static double walk_left_at_entry(const dr_spots_space *space) {
    return space->pass.walk - dr_distance(dr_spot_position(space->entry), *space->pass.target);
}

static double short_detour(const dr_space *base, const director_spot *from,
                           const director_spot *to) {
    return gap_between(from, to) + DETOUR_SPACINGS * base->spacing;
}

static bool joins_known_spot(const dr_spots_space *space, const dr_location *location,
                             int64_t *work) {
    if (!dr_is_near_known_way(&space->pass, location))
        return false;
    const director_spot *from = dr_spot_at(&space->base, location);
    const director_spot *to = dr_spot_at(&space->base, &space->pass.known->from);
    double left = walk_left_at_entry(space) - space->pass.known->length;
    return quick_way(space, from, to, dr_lesser(short_detour(&space->base, from, to), left),
                     work) == DR_HAS_WAY;
}

dr_way dr_spots_find_way(dr_space *base, const dr_location *location, int64_t *work) {
    const dr_spots_space *space = (const dr_spots_space *)base;
    const director_spot *spot = dr_spot_at(base, location);
    bool is_given, is_near = is_within_walk(space, spot, &is_given);
    if (is_given || dr_spots_walks(base) != DIRECTOR_WALKS_EDGES)
        return is_near ? DR_HAS_WAY : DR_NO_WAY;
    if (!space->entry)
        return DR_NO_WAY;
    if (joins_known_spot(space, location, work))
        return DR_HAS_WAY;
    dr_way way = quick_way(space, spot, space->entry, walk_left_at_entry(space), work);
    if (way == DR_HAS_WAY)
        dr_note_way(&space->pass, location, length_of_way(&space->scratch->trails));
    return way;
}

static uint64_t key_of_trails(const dr_spots_space *space, const dr_body *body) {
    return (dr_body_key(body) ^ space->set.digest) | 1;
}

void dr_spots_begin_flood(dr_space *base, const dr_location *location) {
    dr_spots_space *space = (dr_spots_space *)base;
    space->flood = (dr_spots_flood){key_of_trails(space, &space->pass.body),
                                    dr_spot_at(base, location)->id, space->entry->id,
                                    walk_left_at_entry(space), .trails = space->flood.trails};
}

/* The spot that the flood leads to, if it is of use for the walk from a spot; otherwise NULL. */
static const director_spot *goal_of_flood(const dr_spots_space *space, const director_spot *spot) {
    const dr_spots_flood *flood = &space->flood;
    bool is_given;
    if (flood->from != spot->id || flood->key != key_of_trails(space, &space->pass.body) ||
        !space->entry || !is_within_walk(space, spot, &is_given) || is_given)
        return NULL;
    int32_t index = dr_spot_set_find(&space->set, flood->to);
    return index == DR_NO_SPOT ? NULL : &space->set.spots.items[index].given;
}

/* The flood's search, as far as has been paid for. */
static edge_search resume_flood(dr_spots_space *space, const dr_body *body,
                                const director_spot *from, const director_spot *goal) {
    dr_spots_flood *flood = &space->flood;
    edge_search search = {space, &flood->trails, body, goal, flood->walk, flood->paid};
    search.haste = haste_for(from, goal, flood->walk);
    if (flood->arrivals != space->set.arrivals && begin_edges(&search, from))
        follow_edges(&search);
    flood->arrivals = space->set.arrivals;
    return search;
}

void dr_spots_refill_flood(dr_space *base, const dr_body *body, int32_t size) {
    dr_spots_space *space = (dr_spots_space *)base;
    int32_t from = dr_spot_set_find(&space->set, space->flood.from);
    int32_t to = dr_spot_set_find(&space->set, space->flood.to);
    (void)size;
    if (space->flood.key == key_of_trails(space, body) && from != DR_NO_SPOT && to != DR_NO_SPOT)
        resume_flood(space, body, &space->set.spots.items[from].given,
                     &space->set.spots.items[to].given);
}

dr_way dr_spots_ask_flood(dr_space *base, const dr_location *location, int64_t allowed,
                          int64_t *work) {
    dr_spots_space *space = (dr_spots_space *)base;
    dr_spots_flood *flood = &space->flood;
    const director_spot *spot = dr_spot_at(base, location), *goal = goal_of_flood(space, spot);
    if (!goal ||
        quick_way(space, goal, space->entry, DR_MOST_DRIFT * space->pass.walk, work) != DR_HAS_WAY)
        return DR_WAY_UNKNOWN;
    double drift = length_of_way(&space->scratch->trails), most = walk_left_at_entry(space) - drift;
    edge_search search = resume_flood(space, &space->pass.body, spot, goal);
    search.budget = allowed;
    dr_way way = follow_edges(&search);
    flood->paid += allowed - search.budget;
    *work += allowed - search.budget;
    if (way == DR_HAS_WAY && length_of_way(&flood->trails) <= most) {
        dr_note_way(&space->pass, location, length_of_way(&flood->trails) + drift);
        return way;
    }
    if (way == DR_WAY_PENDING)
        return way;
    return way == DR_NO_WAY && goal == space->entry && flood->walk >= most ? DR_NO_WAY
                                                                           : DR_WAY_UNLIKELY;
}

bool dr_spots_is_beside_centre(const dr_space *base, const dr_location *location, int64_t *work) {
    const dr_spots_space *space = (const dr_spots_space *)base;
    const director_spot *spot = dr_spot_at(base, location);
    const director_spot *centre = dr_spot_at(base, space->pass.sampling->centre);
    return !centre || dr_spots_walks(base) != DIRECTOR_WALKS_EDGES ||
           quick_way(space, spot, centre, short_detour(base, spot, centre), work) == DR_HAS_WAY;
}

bool dr_spots_can_walk_straight(const dr_space *base, const dr_mover *mover, dr_point from,
                                dr_point to) {
    (void)mover;
    const dr_spots_space *space = (const dr_spots_space *)base;
    return dr_spots_walks(base) != DIRECTOR_WALKS_EDGES ||
           dr_nearest_spot(space, from) == dr_nearest_spot(space, to);
}

static void add_route_point(dr_route *route, dr_point point) {
    director_waypoint *added = DR_PUSH(route->memory, route->waypoints);
    if (added)
        *added = (director_waypoint){point.x, point.y, point.z};
}

static void add_spots_up_to(const dr_spots_space *space, const director_spot *last,
                            dr_route *route) {
    uint32_t low = route->waypoints.count;
    for (int32_t at = (int32_t)dr_spot_index(space, last); at != DR_NO_SPOT;
         at = space->scratch->trails.marks.items[at].from)
        add_route_point(route, dr_spot_position(&space->set.spots.items[at].given));
    director_waypoint *points = route->waypoints.items;
    for (uint32_t high = route->waypoints.count; low + 1 < high; low++, high--) {
        director_waypoint swapped = points[low];
        points[low] = points[high - 1];
        points[high - 1] = swapped;
    }
}

bool dr_spots_find_route(const dr_space *base, const dr_mover *mover, dr_point from, dr_point to,
                         int64_t budget, dr_route *route) {
    const dr_spots_space *space = (const dr_spots_space *)base;
    bool whole = dr_spots_can_walk_straight(base, mover, from, to);
    const director_spot *start = whole ? NULL : dr_nearest_spot(space, from);
    edge_search search = {space,    &space->scratch->trails,
                          mover,    start ? dr_nearest_spot(space, to) : NULL,
                          HUGE_VAL, budget};
    if (search.goal)
        whole = begin_edges(&search, start) && follow_edges(&search) == DR_HAS_WAY;
    route->work = budget - search.budget + (!whole && search.budget == 0);
    if (search.closest)
        add_spots_up_to(space, search.closest, route);
    else
        add_route_point(route, from);
    if (whole)
        add_route_point(route, to);
    return whole;
}
