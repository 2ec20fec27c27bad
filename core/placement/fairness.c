#include "core/placement/fairness.h"

#include "core/placement/overlap.h"
#include "core/placement/view.h"
#include "core/placement/zones.h"
#include "core/space/level_index.h"

#include <assert.h>

enum { WORK_PER_PASS = 40, WORK_PER_NEAR_ZONE = 16, WORK_PER_VETO = 500 };
enum { WORK_PER_CANDIDATE = 5, WORK_PER_OPEN_CANDIDATE = 7 };

const char *dr_refusal_text(dr_refusal refusal) {
    static const char *const texts[DR_REFUSAL_COUNT] = {
        [DR_ELIGIBLE] = "eligible",
        [DR_REFUSED_BLOCKED] = "blocked",
        [DR_REFUSED_NO_SPAWN] = "marked no-spawn",
        [DR_REFUSED_NO_ROOM] = "without room",
        [DR_REFUSED_TOO_NEAR] = "too near",
        [DR_REFUSED_TOO_FAR] = "too far",
        [DR_REFUSED_IN_VIEW] = "in view",
        [DR_REFUSED_UNREACHABLE] = "unreachable",
        [DR_REFUSED_ZONE] = "ruled out by a zone",
        [DR_REFUSED_FLOW] = "at the wrong flow",
        [DR_REFUSED_TAKEN] = "taken",
        [DR_REFUSED_AVOIDED] = "avoided after a failure",
        [DR_REFUSED_VETOED] = "vetoed by the host",
        [DR_REFUSED_SEEN_LATELY] = "seen lately",
        [DR_REFUSED_SOON_SEEN] = "about to be seen",
        [DR_REFUSED_BY_HOST] = "refused by the host",
        [DR_REFUSED_AWAITED] = "awaiting the host's answer",
        [DR_REFUSED_WET] = "in water",
        [DR_REFUSED_DRY] = "out of water",
    };
    return (unsigned)refusal < DR_REFUSAL_COUNT ? texts[refusal] : "";
}

void dr_fairness_begin(dr_fairness *fairness, const dr_surroundings *surroundings,
                       const dr_placement_query *query, int64_t budget) {
    assert(surroundings->viewer_count <= DR_MAX_PLAYERS);
    dr_space *space = surroundings->space;
    fairness->surroundings = surroundings;
    fairness->query = query;
    fairness->space = space;
    fairness->size = query->size < 1 ? 1 : (int32_t)query->size;
    fairness->size_rule = DR_SIZE_ONLY_FITS;
    fairness->body =
        query->pinned_within > 0 ? dr_body_as_asked(query->body) : dr_body_in(space, &query->body);
    fairness->seed = 0;
    fairness->dry_run = false;
    fairness->work = (dr_work){0, budget};
    fairness->ways = (dr_ways){0};
    fairness->findings = surroundings->findings ? surroundings->findings : &fairness->own;
    dr_findings_clear(&fairness->own);
}

dr_location dr_fairness_locate(dr_fairness *fairness, dr_point point, double *height) {
    fairness->work.done += fairness->space->locating_work;
    return fairness->space->type->locate(fairness->space, point, height);
}

double dr_fairness_flow(dr_fairness *fairness, const dr_location *location) {
    fairness->work.done += fairness->space->flow_work;
    return fairness->space->type->flow(fairness->space, location);
}

static void keep_zone(dr_fairness *fairness, const dr_zone *zone) {
    dr_space *space = fairness->space;
    unsigned roles = dr_zone_roles(zone, fairness->query);
    fairness->work.done += WORK_PER_NEAR_ZONE;
    if (!roles)
        return;
    space->near_zones.items[space->near_zones.count++] = (dr_near_zone){zone, roles};
    if (roles & DR_ZONE_FAVOURS)
        fairness->favoured = dr_bounds_join(fairness->favoured, zone->bounds);
}

static bool gather_zones(dr_fairness *fairness, const dr_sampling *sampling) {
    dr_space *space = fairness->space;
    const director_level *level = space->level;
    const dr_placement_query *query = fairness->query;
    space->near_zones.count = 0;
    fairness->favoured = DR_NO_BOUNDS;
    if (!level ||
        !(level->has_zone_rules || query->only.count || query->forbid.count || query->favour.count))
        return true;
    int64_t looked = 0;
    dr_level_query zones;
    dr_query_zones(&zones, level, space->type->extent(space, sampling), &looked);
    for (const dr_zone *zone; (zone = dr_next_zone(&zones)) != NULL;) {
        if (!DR_RESERVE(space->memory, space->near_zones, (size_t)space->near_zones.count + 1))
            return false;
        keep_zone(fairness, zone);
    }
    fairness->work.done += looked < level->zones.count / 2 ? looked : level->zones.count / 2;
    return true;
}

static dr_known_way *known_way_for(const dr_fairness *fairness, const dr_pass *pass) {
    dr_findings *findings = fairness->findings;
    uint64_t width = 2 * (uint64_t)pass->size + pass->walks_at_size;
    uint64_t key = dr_body_key(&pass->body) ^ (width << 32 | (uint32_t)fairness->target);
    if (findings->way_is_for != key)
        findings->way.length = HUGE_VAL;
    findings->way_is_for = key;
    return &findings->way;
}

void dr_fairness_begin_pass(dr_fairness *fairness, int32_t target, const dr_sampling *sampling) {
    const dr_surroundings *surroundings = fairness->surroundings;
    assert(target >= DR_NO_TARGET && target < (int32_t)surroundings->viewer_count);
    fairness->work.done += WORK_PER_PASS;
    fairness->target = target;
    fairness->together = false;
    fairness->is_crowded = sampling->order == DR_NEAREST_FIRST;
    dr_fairness_find_watchers(fairness);
    fairness->knows_zones = gather_zones(fairness, sampling);
    dr_pass pass = {sampling,
                    fairness->size,
                    &surroundings->agents,
                    target == DR_NO_TARGET ? NULL
                                           : &dr_fairness_viewer(fairness, (uint32_t)target)->feet,
                    surroundings->area.radius,
                    surroundings->area.walk,
                    fairness->dry_run,
                    fairness->body,
                    surroundings->area.min};
    pass.player = target == DR_NO_TARGET ? DIRECTOR_NOBODY : surroundings->viewers[target].id;
    pass.nearest = fairness->query->force ? 0 : surroundings->area.min;
    pass.walks_at_size = fairness->size_rule == DR_SIZE_WALKS_AND_HIDES;
    pass.known = known_way_for(fairness, &pass);
    fairness->space->type->begin_pass(fairness->space, &pass, &fairness->work);
}

unsigned dr_fairness_zones(dr_fairness *fairness, const dr_location *location) {
    const dr_space *space = fairness->space;
    unsigned roles = fairness->knows_zones ? 0 : DR_ZONE_FORBIDS;
    if (space->type->tags)
        roles |= dr_tag_roles(space->type->tags(space, location), fairness->query);
    for (uint32_t i = 0; i < space->near_zones.count; i++) {
        const dr_near_zone *near_zone = &space->near_zones.items[i];
        fairness->work.done++;
        if (!dr_bounds_contain(&near_zone->zone->bounds, location->position, location->floor))
            continue;
        fairness->work.done += near_zone->zone->shape.point_count;
        if (dr_zone_holds(near_zone->zone, location->position, location->floor))
            roles |= near_zone->roles;
    }
    return roles;
}

static bool is_avoided(dr_fairness *fairness, const dr_location *location) {
    const dr_surroundings *surroundings = fairness->surroundings;
    double apart = fairness->space->spacing / 2;
    fairness->work.done += 2 * (int64_t)surroundings->avoided_count;
    for (uint32_t i = 0; i < surroundings->avoided_count; i++) {
        dr_point point = surroundings->avoided[i];
        if (dr_greater(fabs(point.x - location->position.x), fabs(point.y - location->position.y)) >
            2 * fairness->space->spacing)
            continue;
        dr_location avoided = dr_fairness_locate(fairness, point, NULL);
        avoided.position.z += fairness->body.moves & DIRECTOR_MOVES_FLY
                                  ? location->position.z - avoided.position.z
                                  : 0;
        if (avoided.floor == location->floor &&
            dr_distance_squared(avoided.position, location->position) < apart * apart)
            return true;
    }
    return false;
}

/* What the host has said of a place, and who has seen it or soon will. */
static dr_refusal check_memory_of_places(dr_fairness *fairness, const dr_figure *figure,
                                         dr_point position) {
    const dr_surroundings *surroundings = fairness->surroundings;
    int refusal = surroundings->excludes
                      ? surroundings->excludes(surroundings->excludes_user, fairness->query,
                                               position, &fairness->work.done)
                      : DR_ELIGIBLE;
    if (refusal != DR_ELIGIBLE || fairness->query->force)
        return (dr_refusal)refusal;
    return dr_check_other_views(surroundings, figure, &fairness->work.done);
}

static bool is_vetoed(dr_fairness *fairness, dr_point position) {
    const dr_surroundings *surroundings = fairness->surroundings;
    const dr_placement_query *query = fairness->query;
    if (!surroundings->veto || fairness->dry_run)
        return false;
    director_candidate candidate = {
        query->kind, position.x, position.y, position.z, (uint32_t)fairness->size, query->force};
    fairness->work.done += WORK_PER_VETO;
    return surroundings->veto(surroundings->veto_user, &candidate);
}

static dr_refusal refusal_for(const dr_fairness *fairness, uint8_t objection) {
    if (objection != DIRECTOR_CELL_WATER)
        return objection == DIRECTOR_CELL_BLOCKED ? DR_REFUSED_BLOCKED : DR_REFUSED_NO_SPAWN;
    return fairness->body.moves == DIRECTOR_MOVES_SWIM ? DR_REFUSED_DRY : DR_REFUSED_WET;
}

static bool needs_room(const dr_fairness *fairness) {
    const dr_body *body = &fairness->body;
    return fairness->size > 1 || fairness->space->has_heights || body->radius > 0 ||
           body->height > 0 || body->moves & DIRECTOR_MOVES_FLY;
}

static bool lacks_room(dr_fairness *fairness, const dr_location *at) {
    return needs_room(fairness) &&
           !fairness->space->type->fits(fairness->space, at, &fairness->work.done);
}

/* Among real solids, room is costly to check, and the usual body nearly always has it. */
static bool checks_room_late(const dr_fairness *fairness) {
    return fairness->space->sight.is_complete && fairness->size == 1 && !fairness->dry_run &&
           fairness->body.has_usual_radius && fairness->body.has_usual_height;
}

static bool overlaps_a_body(dr_fairness *fairness, const dr_location *at) {
    const dr_occupants *agents = &fairness->surroundings->agents;
    if (fairness->body.radius == 0 && !agents->has_radii)
        return false;
    dr_figure figure =
        dr_figure_in(fairness->space, &fairness->body, (uint32_t)fairness->size, at->position);
    return dr_overlaps_anyone(fairness->space, agents, &figure, at->floor, &fairness->work.done);
}

static bool is_occupied(dr_fairness *fairness, const dr_location *at) {
    return fairness->space->type->is_taken(fairness->space, at, &fairness->work.done) ||
           overlaps_a_body(fairness, at);
}

/* The checks that need no ray and no search. */
static dr_refusal check_ground(dr_fairness *fairness, const dr_location *at) {
    const dr_space *space = fairness->space;
    const dr_placement_query *query = fairness->query;
    double radius = fairness->surroundings->area.radius;
    bool has_target = fairness->target != DR_NO_TARGET;
    uint8_t objection = dr_ground_objection(&fairness->body, at->flags);
    if (objection)
        return refusal_for(fairness, objection);
    if (has_target &&
        dr_distance_squared(at->position, fairness->findings->viewers[fairness->target].feet) >
            radius * radius)
        return DR_REFUSED_TOO_FAR;
    fairness->work.done += WORK_PER_OPEN_CANDIDATE;
    if (!query->force && dr_fairness_is_too_near(fairness, at))
        return DR_REFUSED_TOO_NEAR;
    unsigned roles = dr_fairness_zones(fairness, at);
    if (roles & DR_ZONE_FORBIDS || (query->only.count && !(roles & DR_ZONE_ALLOWS)))
        return DR_REFUSED_ZONE;
    if (!checks_room_late(fairness) && lacks_room(fairness, at))
        return DR_REFUSED_NO_ROOM;
    if (has_target && !space->type->may_reach(space, at))
        return DR_REFUSED_UNREACHABLE;
    if (query->accepts_flow &&
        !query->accepts_flow(query->accepts_user, dr_fairness_flow(fairness, at)))
        return DR_REFUSED_FLOW;
    return DR_ELIGIBLE;
}

dr_refusal dr_fairness_check(dr_fairness *fairness, const dr_candidate *candidate) {
    assert(!candidate->missed);
    const dr_location *at = &candidate->at;
    dr_space *space = fairness->space;
    int64_t *work = &fairness->work.done;
    dr_refusal refusal = check_ground(fairness, at);
    *work += WORK_PER_CANDIDATE;
    if (refusal != DR_ELIGIBLE)
        return refusal;
    if (candidate->occupancy == DR_TAKEN ||
        (candidate->occupancy == DR_FREE && overlaps_a_body(fairness, at)))
        return DR_REFUSED_TAKEN;
    dr_figure figure = dr_figure_in(
        space, &fairness->query->body,
        fairness->size_rule == DR_SIZE_ONLY_FITS ? 1 : (uint32_t)fairness->size, at->position);
    if (!fairness->query->force && dr_fairness_is_seen(fairness, &figure))
        return DR_REFUSED_IN_VIEW;
    bool may_be_taken = candidate->occupancy == DR_MAY_BE_TAKEN;
    if (may_be_taken && fairness->is_crowded && is_occupied(fairness, at))
        return DR_REFUSED_TAKEN;
    if (checks_room_late(fairness) && lacks_room(fairness, at))
        return DR_REFUSED_NO_ROOM;
    if (fairness->together && !space->type->is_beside_centre(space, at, work))
        return DR_REFUSED_UNREACHABLE;
    if (is_avoided(fairness, at))
        return DR_REFUSED_AVOIDED;
    if ((refusal = check_memory_of_places(fairness, &figure, at->position)) != DR_ELIGIBLE)
        return refusal;
    if (fairness->target != DR_NO_TARGET &&
        !dr_has_way(&fairness->ways, space, at, &fairness->work))
        return DR_REFUSED_UNREACHABLE;
    if (may_be_taken && !fairness->is_crowded && is_occupied(fairness, at))
        return DR_REFUSED_TAKEN;
    return is_vetoed(fairness, at->position) ? DR_REFUSED_VETOED : DR_ELIGIBLE;
}

static bool may_pass_lower(dr_refusal refusal) {
    return refusal == DR_REFUSED_IN_VIEW || refusal == DR_REFUSED_NO_ROOM ||
           refusal == DR_REFUSED_TOO_FAR;
}

/* A flyer is tried at a random altitude in its band, and then at the lowest. */
dr_refusal dr_fairness_try(dr_fairness *fairness, dr_candidate *candidate) {
    if (!(fairness->body.moves & DIRECTOR_MOVES_FLY))
        return dr_fairness_check(fairness, candidate);
    dr_range band = fairness->body.altitude;
    dr_random random = {dr_mix(fairness->seed + candidate->at.key)};
    double ground = candidate->at.position.z;
    candidate->at.position.z = ground + dr_random_between(&random, band);
    dr_refusal refusal = dr_fairness_check(fairness, candidate);
    if (band.low == band.high || !may_pass_lower(refusal))
        return refusal;
    candidate->at.position.z = ground + band.low;
    return dr_fairness_check(fairness, candidate);
}
