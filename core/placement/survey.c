/* Verdicts for tools that draw the active area: on a square, on the candidates or on one point. */
#include "core/placement/survey.h"

#include "core/placement/fairness.h"

#include <string.h>

/* Bounds the time that a very large area takes, in draws and in columns. */
enum { DRAWS_PER_SPOT = 8, MOST_COLUMNS_OUT = 40 };

static bool depends_on_target(uint8_t refusal) {
    return refusal == DR_REFUSED_TOO_FAR || refusal == DR_REFUSED_UNREACHABLE;
}

static void survey_for(dr_fairness *fairness, int32_t target, const dr_location *centre,
                       int32_t reach, uint8_t *refusals) {
    const dr_space *space = fairness->space;
    dr_sampling sampling = {DR_SHUFFLED, centre, .radius = reach * space->spacing};
    dr_fairness_begin_pass(fairness, target, &sampling);
    for (int32_t y = -reach; y <= reach; y++) {
        for (int32_t x = -reach; x <= reach; x++, refusals++) {
            if (!depends_on_target(*refusals))
                continue;
            dr_point point = centre->position;
            point.x += x * space->spacing;
            point.y += y * space->spacing;
            dr_refusal refusal =
                dr_fairness_try(fairness, &(dr_candidate){dr_space_locate(space, point)});
            if (refusal != DR_REFUSED_TOO_FAR)
                *refusals = (uint8_t)refusal;
        }
    }
}

void dr_survey(const dr_surroundings *surroundings, const dr_placement_query *query,
               dr_point centre, int32_t reach, uint8_t *refusals) {
    dr_location middle = dr_space_locate(surroundings->space, centre);
    size_t side = 2 * (size_t)reach + 1;
    dr_fairness fairness;
    dr_fairness_begin(&fairness, surroundings, query, 0);
    fairness.dry_run = true;
    memset(refusals, DR_REFUSED_TOO_FAR, side * side);
    if (query->pinned_within > 0)
        survey_for(&fairness, DR_NO_TARGET, &middle, reach, refusals);
    for (uint32_t i = 0; query->pinned_within <= 0 && i < surroundings->viewer_count; i++)
        survey_for(&fairness, (int32_t)i, &middle, reach, refusals);
}

/* The location is kept for the first viewer whose radius holds it. */
static bool is_first_to_hold(dr_fairness *fairness, uint32_t viewer, const dr_location *at) {
    double radius = fairness->surroundings->area.radius;
    for (uint32_t i = 0; i <= viewer; i++)
        if (dr_distance_squared(at->position, dr_fairness_viewer(fairness, i)->feet) <=
            radius * radius)
            return i == viewer;
    return false;
}

static dr_sampling all_around(dr_fairness *fairness, uint32_t viewer) {
    return (dr_sampling){DR_SHUFFLED, &dr_fairness_viewer(fairness, viewer)->location,
                         .radius = fairness->surroundings->area.radius, .exhaustive = true};
}

static uint32_t gather_candidates(dr_fairness *fairness, dr_judged_spot *spots, uint32_t capacity) {
    const dr_space *space = fairness->space;
    uint32_t count = 0;
    for (uint32_t viewer = 0; viewer < fairness->surroundings->viewer_count; viewer++) {
        dr_sampling sampling = all_around(fairness, viewer);
        dr_candidate batch[DR_CANDIDATE_BATCH];
        dr_fairness_begin_pass(fairness, (int32_t)viewer, &sampling);
        uint64_t cursor = 0;
        for (uint32_t given, drawn = 0; count < capacity && drawn < DRAWS_PER_SPOT * capacity &&
                                        (given = space->type->candidates(space, cursor, batch));
             cursor = batch[given - 1].next, drawn += given)
            for (uint32_t i = 0; i < given && count < capacity; i++)
                if (!batch[i].missed && is_first_to_hold(fairness, viewer, &batch[i].at))
                    spots[count++] =
                        (dr_judged_spot){batch[i].at, batch[i].at.position, DR_REFUSED_TOO_FAR};
    }
    return count;
}

/* From the top down. Each step down is a body's height, since no floor lies closer under another.
 */
static uint32_t gather_column(dr_fairness *fairness, uint32_t viewer, dr_point column,
                              dr_judged_spot *spots, uint32_t capacity) {
    const dr_space *space = fairness->space;
    double radius = fairness->surroundings->area.radius;
    double step = fmax(fairness->surroundings->area.eye, space->spacing),
           hair = space->spacing / 100;
    uint32_t count = 0;
    double feet = dr_fairness_viewer(fairness, viewer)->feet.z;
    for (column.z = feet + radius; count < capacity && column.z > feet - radius;) {
        dr_location at = dr_space_locate(space, column);
        bool is_under = dr_hypot(at.position.x - column.x, at.position.y - column.y) < hair;
        if (at.flags & DIRECTOR_CELL_OPAQUE || at.position.z > column.z + step / 2)
            break;
        if (is_under && is_first_to_hold(fairness, viewer, &at))
            spots[count++] = (dr_judged_spot){at, at.position, DR_REFUSED_TOO_FAR};
        column.z = fmin(at.position.z, column.z) - step;
    }
    return count;
}

static uint32_t gather_columns(dr_fairness *fairness, dr_judged_spot *spots, uint32_t capacity) {
    double radius = fairness->surroundings->area.radius;
    double side = fmax(fairness->space->spacing, radius / MOST_COLUMNS_OUT);
    int32_t reach = (int32_t)ceil(radius / side);
    uint32_t count = 0;
    for (uint32_t viewer = 0; viewer < fairness->surroundings->viewer_count; viewer++) {
        dr_point feet = dr_fairness_viewer(fairness, viewer)->feet;
        for (int32_t y = -reach; y <= reach; y++) {
            for (int32_t x = -reach; x <= reach; x++) {
                dr_point column = {(floor(feet.x / side) + x + 0.5) * side,
                                   (floor(feet.y / side) + y + 0.5) * side};
                if (dr_hypot(column.x - feet.x, column.y - feet.y) <= radius)
                    count +=
                        gather_column(fairness, viewer, column, spots + count, capacity - count);
            }
        }
    }
    return count;
}

/* A spot is eligible if it is for any viewer. */
static void judge_spots(dr_fairness *fairness, dr_judged_spot *spots, uint32_t count,
                        dr_refusal (*judge)(dr_fairness *, dr_candidate *)) {
    for (uint32_t viewer = 0; viewer < fairness->surroundings->viewer_count; viewer++) {
        dr_sampling sampling = all_around(fairness, viewer);
        dr_fairness_begin_pass(fairness, (int32_t)viewer, &sampling);
        for (dr_judged_spot *spot = spots; spot < spots + count; spot++) {
            if (!depends_on_target((uint8_t)spot->refusal))
                continue;
            dr_candidate candidate = {spot->at};
            dr_refusal refusal = judge(fairness, &candidate);
            if (refusal == DR_REFUSED_TOO_FAR)
                continue;
            spot->refusal = refusal;
            spot->position = candidate.at.position;
        }
    }
}

uint32_t dr_survey_candidates(const dr_surroundings *surroundings, const dr_placement_query *query,
                              bool in_columns, dr_judged_spot *spots, uint32_t capacity) {
    dr_fairness fairness;
    dr_fairness_begin(&fairness, surroundings, query, 0);
    fairness.dry_run = true;
    uint32_t count = in_columns ? gather_columns(&fairness, spots, capacity)
                                : gather_candidates(&fairness, spots, capacity);
    judge_spots(&fairness, spots, count, dr_fairness_try);
    return count;
}

static dr_refusal check_at_own_height(dr_fairness *fairness, dr_candidate *candidate) {
    return dr_fairness_check(fairness, candidate);
}

dr_judged_spot dr_survey_point(const dr_surroundings *surroundings, const dr_placement_query *query,
                               dr_point point) {
    dr_fairness fairness;
    dr_fairness_begin(&fairness, surroundings, query, 0);
    fairness.dry_run = true;
    dr_location at = dr_space_locate(surroundings->space, point);
    dr_point ground = at.position;
    dr_range band = fairness.body.altitude;
    if (fairness.body.moves & DIRECTOR_MOVES_FLY)
        at.position.z += fmin(fmax(point.z - ground.z, band.low), band.high);
    dr_judged_spot spot = {at, at.position, DR_REFUSED_TOO_FAR};
    judge_spots(&fairness, &spot, 1, check_at_own_height);
    spot.at.position = ground;
    return spot;
}
