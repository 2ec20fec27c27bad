#include "core/placement/ways.h"

/* A flood gets on even when the checks before it have used the budget up. */
enum { LEAST_FILLING = 500 };
/* The work of a quick try that is worth replacing with a flood. */
enum { COSTLY_TRY = 500 };

static bool is_settled(const dr_ways *ways, dr_way way) {
    return way == DR_HAS_WAY || way == DR_NO_WAY || (way == DR_WAY_UNLIKELY && ways->trusts_flood);
}

static dr_way fill_flood(dr_ways *ways, dr_space *space, const dr_location *location,
                         dr_work *work) {
    int64_t left = (work->allowed - work->done) / (ways->leaves_half ? 2 : 1);
    dr_way way = space->type->ask_flood(space, location,
                                        left > LEAST_FILLING ? left : LEAST_FILLING, &work->done);
    ways->has_filled = true;
    ways->has_answer |= is_settled(ways, way);
    return way;
}

static dr_way try_quickly(const dr_ways *ways, dr_space *space, const dr_location *location,
                          bool needs_begin, dr_work *work) {
    int64_t before = work->done;
    dr_way way = space->type->find_way(space, location, &work->done);
    if (way == DR_HAS_WAY && ways->prefers_flood && needs_begin && ways->may_begin &&
        work->done - before > COSTLY_TRY)
        space->type->begin_flood(space, location);
    return way;
}

static dr_way find_any_way(dr_ways *ways, dr_space *space, const dr_location *location,
                           dr_work *work) {
    dr_way way = space->type->ask_flood(space, location, 0, &work->done);
    if (is_settled(ways, way))
        return way;
    bool needs_begin = way != DR_WAY_PENDING;
    bool skips_try = ways->resumes || (ways->prefers_flood && ways->may_fill && !needs_begin);
    /* The flood may only begin for a candidate that the quick try has just had. */
    if (!skips_try || (needs_begin && ways->may_begin)) {
        dr_way quick = try_quickly(ways, space, location, needs_begin, work);
        if (quick != DR_WAY_UNKNOWN)
            return quick;
    }
    if (way == DR_WAY_UNLIKELY && ways->spares_flood)
        return DR_NO_WAY;
    ways->needs_begin = needs_begin && !ways->may_begin;
    if (!ways->may_fill || ways->needs_begin)
        return way;
    if (needs_begin) {
        space->type->begin_flood(space, location);
        ways->has_begun = ways->trusts_flood = true;
    }
    return fill_flood(ways, space, location, work);
}

bool dr_has_way(dr_ways *ways, dr_space *space, const dr_location *location, dr_work *work) {
    dr_way way = find_any_way(ways, space, location, work);
    /* It may have finished an older flood only to find that it needs a new one. */
    if (way == DR_WAY_UNLIKELY && ways->has_filled && !is_settled(ways, way) && !ways->needs_begin)
        way = find_any_way(ways, space, location, work);
    ways->is_undecided = !is_settled(ways, way);
    return way == DR_HAS_WAY;
}
