/* Whether a cell is within a walk of the pass's target: by lower bounds, then by following walls,
 * and only then by a flood fill. */
#include "core/space/grid/grid_parts.h"
#include "core/space/grid/steps.h"
#include "core/space/grid/trail.h"

#include <assert.h>

/* Cells that a walk to a batch's anchor may be longer than the direct way. */
enum { LONGEST_DETOUR = 4 };
/* Between looks at whether a flood has come to the cell that is asked about. */
enum { WORK_PER_SLICE = 512 };

/* Cells from a player to where a walk to them ends. The last stretch may not be able to cut
 * corners. */
static double strayed_from(const dr_grid_space *space, dr_point player, const dr_flood_plan *plan) {
    dr_cell under = dr_grid_cell_at(&space->grid, player), footing = plan->start;
    double straight = dr_open_walk(under, plan->start);
    if (!plan->gait || straight == 0 || !dr_grid_nearest_open(space, player, &footing))
        return straight;
    return dr_open_walk(under, footing) + abs(footing.x - plan->start.x) +
           abs(footing.y - plan->start.y);
}

/* A walk that ends within `radius` can stray at most halfway between that and its own length. */
static dr_flood_plan reach_of(const dr_grid_space *space, const dr_pass *pass, int64_t *work) {
    double cell_size = space->grid.cell_size;
    dr_flood_plan plan = {0};
    if (!pass->target ||
        !dr_grid_goal(space, &space->pass.gait, *pass->target, pass->shore, &plan.start, work))
        return (dr_flood_plan){0};
    plan.gait = space->base.level ? dr_gait_key(&space->pass.gait) : 0;
    double strayed = strayed_from(space, *pass->target, &plan);
    plan.walk = pass->walk / cell_size - strayed;
    if (space->base.level && plan.walk > DR_LONGEST_WALK)
        plan.walk = DR_LONGEST_WALK;
    double farthest = (plan.walk + pass->radius / cell_size + strayed + 1) / 2;
    if (plan.walk >= 0)
        plan.half = dr_whole_cells(farthest < plan.walk ? farthest : plan.walk) + 1;
    if (plan.half > dr_flood_widest(&space->grid))
        plan.half = dr_flood_widest(&space->grid);
    return plan;
}

void dr_grid_plan_reach(dr_grid_space *space, int64_t *work) {
    const dr_pass *pass = &space->pass.asked;
    if (space->base.level)
        space->pass.gait =
            dr_gait_of(&space->terrain, &pass->body, pass->walks_at_size ? pass->size : 1);
    space->pass.reach = reach_of(space, pass, work);
    space->pass.drift = NAN;
}

bool dr_grid_may_reach(const dr_space *base, const dr_location *location) {
    const dr_grid_space *space = (const dr_grid_space *)base;
    const dr_grid_level *level = space->terrain.level;
    const dr_flood_plan *reach = &space->pass.reach;
    dr_cell cell = dr_cell_of(location);
    if (!reach->half ||
        dr_open_walk(reach->start, cell) * (level ? level->link_ratio : 1) > reach->walk)
        return false;
    if (!level || space->terrain.breaches || !dr_level_bounds_walk(level, &space->pass.asked.body))
        return true;
    uint32_t from = dr_grid_index(&level->grid, reach->start);
    uint32_t to = dr_grid_index(&level->grid, cell);
    double depth = level->depths[from], rounding = 0.05 + 1e-4 * depth;
    return !dr_terrain_separates(&space->terrain, from, to) &&
           fabs(level->depths[to] - depth) <= reach->walk + rounding;
}

static bool is_in_window(const dr_flood_plan *plan, dr_cell cell, int32_t margin) {
    dr_box window = dr_box_around(plan->start, plan->half + margin, DR_MAX_FLOORS);
    return dr_box_contains(&window, cell);
}

static bool joins_known_way(const dr_grid_pass *pass, const dr_location *location, int64_t *work) {
    if (!dr_is_near_known_way(&pass->asked, location))
        return false;
    dr_cell cell = dr_cell_of(location), to = dr_cell_of(&pass->asked.known->from);
    double longest = dr_lesser(dr_open_walk(cell, to) + LONGEST_DETOUR,
                               pass->reach.walk - pass->asked.known->length);
    return dr_trail_joins(&pass->gait, cell, to, longest, work);
}

dr_way dr_grid_find_way(dr_space *base, const dr_location *location, int64_t *work) {
    dr_grid_space *space = (dr_grid_space *)base;
    const dr_grid_pass *pass = &space->pass;
    const dr_flood_plan *reach = &pass->reach;
    assert(reach->half > 0);
    dr_cell cell = dr_cell_of(location);
    if (reach->gait && isnan(dr_gait_rest(&pass->gait, cell)))
        return DR_NO_WAY;
    bool has_flooded = pass->asked.dry_run && dr_same_plan(&space->dry_flood.plan, reach);
    if (has_flooded && dr_flood_left(&space->dry_flood, cell) >= 0)
        return DR_HAS_WAY;
    if (has_flooded && is_in_window(reach, cell, 0))
        return DR_NO_WAY;
    if (!base->level || joins_known_way(pass, location, work) ||
        dr_note_way(&pass->asked, location,
                    dr_trail_length(&pass->gait, cell, reach->start, reach->walk, work)))
        return DR_HAS_WAY;
    if (!is_in_window(reach, cell, 0))
        return DR_NO_WAY;
    if (!pass->asked.dry_run)
        return DR_WAY_UNKNOWN;
    dr_flood_fill(&space->dry_flood, &pass->gait, base->memory, reach, INT64_MAX);
    return dr_flood_left(&space->dry_flood, cell) >= 0 ? DR_HAS_WAY : DR_NO_WAY;
}

void dr_grid_begin_flood(dr_space *base, const dr_location *location) {
    (void)location;
    dr_grid_space *space = (dr_grid_space *)base;
    space->plan = space->pass.reach;
    space->flood.plan = (dr_flood_plan){0};
    space->paid = 0;
    space->pass.drift = 0;
}

/* A plan that was read from a save may be anyone's. */
static bool has_flood_for(const dr_grid_space *space, uint64_t gait) {
    const dr_flood_plan *plan = &space->plan;
    return space->base.level && plan->half && plan->half <= dr_flood_widest(&space->grid) &&
           plan->gait == gait && dr_grid_contains(&space->grid, plan->start);
}

void dr_grid_refill_flood(dr_space *base, const dr_body *body, int32_t size) {
    dr_grid_space *space = (dr_grid_space *)base;
    if (!base->level)
        return;
    dr_gait gait = dr_gait_of(&space->terrain, body, size);
    if (has_flood_for(space, dr_gait_key(&gait)))
        dr_flood_fill(&space->flood, &gait, base->memory, &space->plan, space->paid);
}

static double drift_from_flood(const dr_grid_space *space, int64_t *work) {
    const dr_flood_plan *plan = &space->plan, *reach = &space->pass.reach;
    if (!has_flood_for(space, reach->gait))
        return HUGE_VAL;
    return dr_trail_length(&space->pass.gait, plan->start, reach->start,
                           DR_MOST_DRIFT * reach->walk, work);
}

dr_way dr_grid_ask_flood(dr_space *base, const dr_location *location, int64_t allowed,
                         int64_t *work) {
    dr_grid_space *space = (dr_grid_space *)base;
    dr_grid_pass *pass = &space->pass;
    dr_flood *flood = &space->flood;
    dr_cell cell = dr_cell_of(location);
    if (isnan(pass->drift))
        pass->drift = drift_from_flood(space, work);
    if (pass->drift == HUGE_VAL || !is_in_window(&space->plan, cell, 0))
        return DR_WAY_UNKNOWN;
    double needed = fmax(0, space->plan.walk - pass->reach.walk + pass->drift);
    dr_flood_fill(flood, &pass->gait, base->memory, &space->plan, space->paid);
    int64_t before = flood->work;
    while (dr_flood_left(flood, cell) < needed && !dr_flood_is_finished(flood) &&
           flood->work - before < allowed)
        dr_flood_fill(flood, &pass->gait, base->memory, &space->plan, flood->work + WORK_PER_SLICE);
    *work += flood->work - before;
    space->paid = dr_flood_is_finished(flood) ? INT64_MAX : flood->work;
    if (dr_flood_left(flood, cell) >= needed)
        return DR_HAS_WAY;
    if (!dr_flood_is_finished(flood))
        return DR_WAY_PENDING;
    return dr_same_plan(&space->plan, &pass->reach) ? DR_NO_WAY : DR_WAY_UNLIKELY;
}

void dr_grid_forget_flood(dr_grid_space *space) {
    space->plan = space->flood.plan = space->dry_flood.plan = (dr_flood_plan){0};
    space->paid = INT64_MAX;
}

static bool depends_on_cell(const dr_flood_plan *plan, dr_cell cell, uint8_t changed) {
    return plan->gait ? changed && is_in_window(plan, cell, DR_WIDEST_BODY / 2)
                      : changed & DIRECTOR_CELL_BLOCKED && is_in_window(plan, cell, 0);
}

void dr_grid_note_change(dr_grid_space *space, dr_cell cell, uint8_t changed) {
    if (depends_on_cell(&space->plan, cell, changed))
        dr_grid_forget_flood(space);
    else if (depends_on_cell(&space->dry_flood.plan, cell, changed))
        space->dry_flood.plan = (dr_flood_plan){0};
}

bool dr_grid_is_beside_centre(const dr_space *base, const dr_location *location, int64_t *work) {
    const dr_grid_space *space = (const dr_grid_space *)base;
    dr_cell cell = dr_cell_of(location), centre = dr_cell_of(space->pass.asked.sampling->centre);
    const dr_gait *gait = &space->pass.gait;
    if (base->level && !dr_gait_is_plain(gait) && isnan(dr_gait_rest(gait, centre)))
        return true;
    return !base->level ||
           dr_trail_joins(gait, cell, centre, dr_open_walk(cell, centre) + LONGEST_DETOUR, work);
}
