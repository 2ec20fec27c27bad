/* Whether a body has room at a point of a mesh, and can get from there to a player. */
#include "core/space/mesh/mesh_parts.h"

/* Metres: how far off its polygon a body may be put, and how near to a player a walk must end. */
#define OFF_POLYGON 0.02
#define WITHIN_TOUCH 1.0

/* Work. A flood ends when it has spent MOST_WALKING, and a look for agents that are cut off finds
 * none after its share. */
enum { MOST_HURRYING = 3600, MOST_WALKING = 2000000, MOST_BESIDE = 3000, MOST_CUT_OFF = 20000 };

static dr_body body_at_size(const dr_mesh_space *space) {
    dr_body body = space->pass.body;
    body.radius = dr_radius_at_size(&space->base, &body, space->pass.size);
    return body;
}

static void begin_walks_to_target(dr_mesh_space *space) {
    const dr_pass *pass = &space->pass;
    dr_body body = pass->walks_at_size ? body_at_size(space) : pass->body;
    dr_walker walker = dr_walker_of(&space->mesh, &body);
    double touch = dr_metres(space->mesh.level, WITHIN_TOUCH);
    space->goal =
        dr_walker_stand(&walker, *pass->target,
                        body.moves == DIRECTOR_MOVES_SWIM ? dr_greater(pass->shore, touch) : touch);
    dr_walks_begin(&space->to_target, &walker, true);
    dr_walks_add_origin(&space->to_target, space->goal,
                        sqrt(dr_plan_squared(space->goal.point, *pass->target)));
}

void dr_mesh_begin_pass(dr_space *base, const dr_pass *pass, dr_work *work) {
    dr_mesh_space *space = (dr_mesh_space *)base;
    space->pass = *pass;
    space->drift = NAN;
    space->scratch->is_extra_draw = false;
    dr_mesh_gather(space, &work->done);
    if (!pass->target)
        return;
    begin_walks_to_target(space);
    work->done += space->to_target.walker.work;
}

/* What is lower than a step, or than a slope of 45 degrees comes within its radius, is ground. */
static bool is_clear_of_solids(const dr_mesh *mesh, const dr_body *body, dr_point feet,
                               dr_point on_mesh, int64_t *work) {
    double step = dr_greater(mesh->level->summary.space.agent_climb, body->radius);
    double top = feet.z + body->height, bottom = feet.z + dr_lesser(step, 0.6 * body->height);
    if (body->moves & DIRECTOR_MOVES_FLY) {
        dr_point floor = dr_solids_floor(mesh, on_mesh, work);
        if (dr_solids_block(mesh, dr_raised(floor, dr_metres(mesh->level, OFF_POLYGON)),
                            (dr_point){feet.x, feet.y, top}, NULL, work))
            return false;
        bottom = dr_greater(feet.z, bottom - (feet.z - floor.z));
    }
    return body->height == 0 || !dr_solids_touch(mesh, (dr_point){feet.x, feet.y, bottom},
                                                 body->radius, top - bottom, work);
}

static dr_footing footing_under(const dr_mesh *mesh, const dr_location *location) {
    dr_footing at = dr_footing_of(location);
    if (at.polygon != DR_NO_INDEX)
        at.point = dr_polygon_nearest(&mesh->level->polygons.items[at.polygon], at.point);
    return at;
}

bool dr_mesh_fits(const dr_space *base, const dr_location *location, int64_t *work) {
    const dr_mesh *mesh = dr_mesh_of(base);
    dr_body body = body_at_size((const dr_mesh_space *)base);
    dr_walker walker = dr_walker_of(mesh, &body);
    dr_footing at = footing_under(mesh, location);
    double off = dr_metres(mesh->level, OFF_POLYGON);
    bool fits = at.polygon != DR_NO_INDEX &&
                dr_plan_squared(at.point, location->position) <= off * off &&
                dr_walker_has_room(&walker, at.polygon, at.point, at.point) &&
                is_clear_of_solids(mesh, &body, location->position, at.point, work);
    *work += walker.work;
    return fits;
}

bool dr_mesh_is_taken(const dr_space *base, const dr_location *location, int64_t *work) {
    return dr_meets_an_occupant(base, &((const dr_mesh_space *)base)->pass, location->position,
                                work);
}

bool dr_mesh_may_reach(const dr_space *base, const dr_location *location) {
    const dr_mesh_space *space = (const dr_mesh_space *)base;
    const dr_mesh *mesh = &space->mesh;
    return space->goal.polygon != DR_NO_INDEX &&
           dr_island_of(mesh, dr_footing_of(location).polygon) ==
               dr_island_of(mesh, space->goal.polygon) &&
           (mesh->level->has_shortcuts || dr_plan_squared(location->position, space->goal.point) <=
                                              space->pass.walk * space->pass.walk);
}

static double longest_walk(const dr_mesh_space *space) {
    return dr_lesser(space->pass.walk, 1e30);
}

static dr_way hurry(const dr_mesh_space *space, dr_walker walker, dr_footing from, dr_footing to,
                    dr_walk_limits limits, double *length, int64_t *work) {
    dr_walks *walks = &space->scratch->walks;
    if (walker.is_large || from.polygon == DR_NO_INDEX || to.polygon == DR_NO_INDEX)
        return DR_WAY_UNKNOWN;
    walker.work = 0;
    dr_walks_begin(walks, &walker, false);
    dr_way way = dr_walks_hurry(walks, from, to, limits, length);
    *work += walks->walker.work;
    return way;
}

/* From where walks to the target end, to the target itself. */
static double last_stretch(const dr_mesh_space *space) {
    return sqrt(dr_plan_squared(space->goal.point, *space->pass.target));
}

/* The search is kept for the pass, so each question builds on those before it. */
static double walk_to_target(dr_mesh_space *space, dr_footing from, dr_walk_limits limits,
                             int64_t *work) {
    dr_walks *walks = &space->to_target;
    int64_t before = walks->walker.work;
    limits.work += space->pass.dry_run ? 0 : before;
    double length = dr_walks_search(walks, from, limits).length;
    *work += walks->walker.work - before;
    return length <= limits.length ? length : HUGE_VAL;
}

/* Whether it finds a walk of at most `longest` between two places that are near each other. */
static bool is_short_walk(const dr_mesh_space *space, dr_walker walker, dr_footing from,
                          dr_footing to, double longest, int64_t *work) {
    dr_walks *walks = &space->scratch->walks;
    dr_way way = hurry(space, walker, from, to, (dr_walk_limits){longest, MOST_BESIDE / 4},
                       &(double){0}, work);
    if (way == DR_HAS_WAY || way == DR_NO_WAY)
        return way == DR_HAS_WAY;
    walker.work = 0;
    dr_walks_begin(walks, &walker, false);
    dr_walks_add_origin(walks, from, 0);
    double length = dr_walks_search(walks, to, (dr_walk_limits){longest, MOST_BESIDE, true}).length;
    *work += walks->walker.work;
    return length <= longest;
}

static double longest_short_walk(const dr_mesh_space *space, dr_footing from, dr_footing to) {
    return 1.5 * dr_distance(from.point, to.point) + space->base.spacing;
}

static bool joins_known_walk(const dr_mesh_space *space, dr_footing from, int64_t *work) {
    const dr_known_way *known = space->pass.known;
    dr_footing to = footing_under(&space->mesh, &known->from);
    return is_short_walk(
        space, space->to_target.walker, from, to,
        dr_lesser(longest_short_walk(space, from, to), longest_walk(space) - known->length), work);
}

dr_way dr_mesh_find_way(dr_space *base, const dr_location *location, int64_t *work) {
    dr_mesh_space *space = (dr_mesh_space *)base;
    bool dry_run = space->pass.dry_run;
    dr_footing from = footing_under(&space->mesh, location);
    if (dr_is_near_known_way(&space->pass, location) && joins_known_walk(space, from, work))
        return DR_HAS_WAY;
    int64_t before = *work;
    double length;
    dr_way way = hurry(space, space->to_target.walker, from, space->goal,
                       (dr_walk_limits){longest_walk(space) - last_stretch(space), MOST_HURRYING},
                       &length, work);
    if (way == DR_WAY_UNLIKELY && space->scratch->is_extra_draw && !dry_run)
        return DR_NO_WAY;
    if (way == DR_HAS_WAY)
        dr_note_way(&space->pass, location, length + last_stretch(space));
    if (way == DR_HAS_WAY || way == DR_NO_WAY)
        return way;
    dr_walk_limits limits = {longest_walk(space),
                             dry_run ? MOST_WALKING : DR_QUICK_WORK - (*work - before), true};
    if (dr_note_way(&space->pass, location, walk_to_target(space, from, limits, work)))
        return DR_HAS_WAY;
    return dry_run || dr_walks_are_past(&space->to_target, limits.length) ? DR_NO_WAY
                                                                          : DR_WAY_UNKNOWN;
}

static uint64_t key_of_walks(const dr_mesh_space *space, const dr_walker *walker) {
    return (dr_body_key(&walker->body) ^ space->base.level->hash) | 1;
}

/* A flood that was read from a save may be anyone's. */
static bool has_walks_for(const dr_mesh_space *space, const dr_walker *walker) {
    return space->flood.key == key_of_walks(space, walker) &&
           space->flood.origin.polygon < space->mesh.level->polygons.count;
}

void dr_mesh_begin_flood(dr_space *base, const dr_location *location) {
    (void)location;
    dr_mesh_space *space = (dr_mesh_space *)base;
    space->flood = (dr_mesh_flood){key_of_walks(space, &space->to_target.walker), space->goal,
                                   longest_walk(space), .walks = space->flood.walks};
    space->drift = NAN;
}

static bool floods_from_goal(const dr_mesh_space *space) {
    return space->flood.origin.polygon == space->goal.polygon &&
           dr_distance_squared(space->flood.origin.point, space->goal.point) == 0;
}

static double drift_on_mesh(dr_mesh_space *space, int64_t *work) {
    const dr_mesh_flood *flood = &space->flood;
    double most = DR_MOST_DRIFT * longest_walk(space);
    if (!has_walks_for(space, &space->to_target.walker))
        return HUGE_VAL;
    if (floods_from_goal(space))
        return last_stretch(space);
    if (dr_distance_squared(flood->origin.point, space->goal.point) > most * most)
        return HUGE_VAL;
    dr_walk_limits limits = {most, DR_QUICK_WORK / 8};
    double length;
    if (hurry(space, space->to_target.walker, flood->origin, space->goal, limits, &length, work) ==
        DR_HAS_WAY)
        return length + last_stretch(space);
    limits.work = DR_QUICK_WORK / 4;
    return walk_to_target(space, flood->origin, limits, work);
}

static bool has_flooded_all(const dr_mesh_flood *flood) {
    return flood->walks.walker.work >= MOST_WALKING ||
           dr_walks_are_past(&flood->walks, flood->walk);
}

static void catch_up_flood(dr_mesh_space *space, dr_walker walker) {
    dr_mesh_flood *flood = &space->flood;
    if (!flood->has_walks) {
        walker.work = 0;
        dr_walks_begin(&flood->walks, &walker, true);
        dr_walks_add_origin(&flood->walks, flood->origin, 0);
        flood->has_walks = true;
    }
    while (flood->walks.walker.work < flood->paid && !has_flooded_all(flood))
        dr_walks_expand(&flood->walks);
}

void dr_mesh_refill_flood(dr_space *base, const dr_body *body, int32_t size) {
    dr_mesh_space *space = (dr_mesh_space *)base;
    dr_body sized = *body;
    sized.radius = dr_radius_at_size(base, body, size);
    dr_walker walker = dr_walker_of(&space->mesh, &sized);
    if (has_walks_for(space, &walker))
        catch_up_flood(space, walker);
}

dr_way dr_mesh_ask_flood(dr_space *base, const dr_location *location, int64_t allowed,
                         int64_t *work) {
    dr_mesh_space *space = (dr_mesh_space *)base;
    dr_mesh_flood *flood = &space->flood;
    dr_walks *walks = &flood->walks;
    if (isnan(space->drift))
        space->drift = drift_on_mesh(space, work);
    if (space->drift == HUGE_VAL)
        return DR_WAY_UNKNOWN;
    catch_up_flood(space, space->to_target.walker);
    dr_footing at = footing_under(&space->mesh, location);
    double most = longest_walk(space) - space->drift;
    bool has_way = dr_walks_length(walks, at, 0, work) <= most;
    int64_t before = walks->walker.work;
    while (!has_way && !has_flooded_all(flood) && walks->walker.work - before < allowed) {
        uint32_t first = walks->arrivals.count;
        dr_walks_expand(walks);
        has_way = dr_walks_length(walks, at, first, work) <= most;
    }
    flood->paid = walks->walker.work;
    *work += flood->paid - before;
    if (has_way || !has_flooded_all(flood))
        return has_way ? DR_HAS_WAY : DR_WAY_PENDING;
    return floods_from_goal(space) && flood->walk >= most ? DR_NO_WAY : DR_WAY_UNLIKELY;
}

bool dr_mesh_is_beside_centre(const dr_space *base, const dr_location *location, int64_t *work) {
    const dr_mesh_space *space = (const dr_mesh_space *)base;
    dr_footing centre = footing_under(&space->mesh, space->pass.sampling->centre);
    dr_footing at = footing_under(&space->mesh, location);
    dr_body body = space->pass.body;
    body.radius = body.height = 0;
    body.opens_doors = false;
    return is_short_walk(space, dr_walker_of(&space->mesh, &body), centre, at,
                         longest_short_walk(space, centre, at), work);
}

/* Either end may be the one that is shut in, so each gets a short search. */
static bool is_cut_off_on_mesh(dr_walks *walks, dr_walker walker, dr_footing from, dr_footing goal,
                               int64_t *left) {
    for (int backward = 0; backward < 2 && *left > 0; backward++) {
        dr_walks_begin(walks, &walker, backward);
        dr_way way = dr_walks_hurry(walks, backward ? goal : from, backward ? from : goal,
                                    (dr_walk_limits){HUGE_VAL, MOST_CUT_OFF / 4}, &(double){0});
        *left -= walks->walker.work;
        if (way != DR_WAY_UNKNOWN)
            return way == DR_NO_WAY;
    }
    return false;
}

int64_t dr_mesh_mark_reached(const dr_space *base, dr_point target, const dr_occupants *occupants,
                             bool *reached) {
    const dr_mesh *mesh = dr_mesh_of(base);
    dr_walks *walks = &((const dr_mesh_space *)base)->scratch->walks;
    int64_t work = 0, left = MOST_CUT_OFF;
    dr_footing goal = dr_mesh_footing(mesh->level, target, &work);
    for (uint32_t i = 0; i < occupants->count; i++) {
        dr_body body = occupants->bodies ? *occupants->bodies[i] : (dr_body){0};
        body.radius = body.height = 0;
        body.climb = body.drop = HUGE_VAL;
        if (reached[i] || body.moves & (DIRECTOR_MOVES_FLY | DIRECTOR_MOVES_SWIM) ||
            goal.polygon == DR_NO_INDEX || !dr_mesh_admits(mesh, &body, goal.polygon)) {
            reached[i] = true;
            continue;
        }
        dr_footing from = dr_mesh_footing(
            mesh->level, (dr_point){occupants->x[i], occupants->y[i], occupants->z[i]}, &work);
        reached[i] = from.polygon == DR_NO_INDEX || !dr_mesh_admits(mesh, &body, from.polygon) ||
                     (dr_island_of(mesh, from.polygon) == dr_island_of(mesh, goal.polygon) &&
                      !is_cut_off_on_mesh(walks, dr_walker_of(mesh, &body), from, goal, &left));
    }
    return work + MOST_CUT_OFF - left;
}
