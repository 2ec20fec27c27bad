#include "core/placement/beside.h"

#include "core/placement/fairness.h"

enum { BESIDE_REACH = 3, MOST_NEIGHBOURS = 96, AGENTS_PER_WORK = 4, WORK_PER_OFFSET = 6 };
/* Work past the budget, so that the end of a step seldom pushes a member out of line. */
enum { OVERDRAFT = 1000 };

/* In spacings, nearest first. */
static const int8_t beside_offsets[][2] = {
    {0, 0},  {1, 0}, {-1, 0},  {0, 1},  {0, -1},  {1, 1},  {-1, -1}, {1, -1}, {-1, 1},  {2, 0},
    {-2, 0}, {0, 2}, {0, -2},  {2, 1},  {-2, -1}, {1, -2}, {-1, 2},  {1, 2},  {-1, -2}, {2, -1},
    {-2, 1}, {2, 2}, {-2, -2}, {2, -2}, {-2, 2},  {3, 0},  {-3, 0},  {0, 3},  {0, -3}};

/* The agents that could be in the way, so that no candidate is compared with all the others. */
typedef struct neighbours {
    double x[MOST_NEIGHBOURS], y[MOST_NEIGHBOURS], z[MOST_NEIGHBOURS];
    uint8_t size[MOST_NEIGHBOURS];
    const dr_body *bodies[MOST_NEIGHBOURS];
} neighbours;

/* Gives occupants that point into `kept`; or all of them, if too many are near. */
static dr_occupants keep_neighbours(const dr_occupants *all, neighbours *kept, dr_point centre,
                                    double reach, double spacing, int64_t *work) {
    dr_occupants found = *all;
    found.squares = NULL;
    found.x = kept->x;
    found.y = kept->y;
    found.z = kept->z;
    found.size = kept->size;
    found.bodies = all->bodies ? kept->bodies : NULL;
    found.count = 0;
    dr_nearby nearby = dr_nearby_begin(all, centre, reach, spacing / 2, work);
    for (uint32_t i; dr_nearby_next(&nearby, &i);) {
        double within =
            reach + all->size[i] * spacing / 2 + (all->bodies ? all->bodies[i]->radius : 0);
        if (fabs(all->x[i] - centre.x) > within || fabs(all->y[i] - centre.y) > within)
            continue;
        if (found.count == MOST_NEIGHBOURS)
            return *all;
        kept->x[found.count] = all->x[i];
        kept->y[found.count] = all->y[i];
        kept->z[found.count] = all->z[i];
        kept->size[found.count] = all->size[i];
        kept->bodies[found.count++] = all->bodies ? all->bodies[i] : NULL;
    }
    return found;
}

/* A shortcut past the full check, for a location where an agent plainly stands. */
static bool is_stood_on(const dr_occupants *agents, dr_point point, double within, int64_t *work) {
    int64_t looked = 0;
    dr_nearby nearby = dr_nearby_begin(agents, point, within, 0, &looked);
    bool stood_on = false;
    uint32_t i;
    while (!stood_on && dr_nearby_next(&nearby, &i))
        stood_on = dr_distance_squared(dr_occupant_position(agents, i), point) < within * within;
    *work += (nearby.buckets ? looked : i) / AGENTS_PER_WORK;
    return stood_on;
}

static bool try_offsets(dr_fairness *fairness, dr_point anchor, dr_location *found) {
    const dr_space *space = fairness->space;
    for (size_t i = 0; i < DR_COUNT_OF(beside_offsets) &&
                       fairness->work.done < fairness->work.allowed + OVERDRAFT;
         i++) {
        dr_point point = {anchor.x + beside_offsets[i][0] * space->spacing,
                          anchor.y + beside_offsets[i][1] * space->spacing, anchor.z};
        dr_candidate candidate = {.at = dr_fairness_locate(fairness, point, NULL)};
        fairness->work.done += WORK_PER_OFFSET;
        if (!is_stood_on(&fairness->surroundings->agents, candidate.at.position, space->spacing / 2,
                         &fairness->work.done) &&
            dr_fairness_try(fairness, &candidate) == DR_ELIGIBLE) {
            *found = candidate.at;
            return true;
        }
    }
    return false;
}

bool dr_find_beside(const dr_surroundings *surroundings, const dr_placement_query *query,
                    int64_t *budget, dr_spot *spot) {
    const dr_space *space = surroundings->space;
    dr_surroundings stretched = *surroundings;
    dr_fairness fairness;
    dr_fairness_begin(&fairness, &stretched, query, *budget);
    fairness.size_rule = fairness.size > 1 ? DR_SIZE_WALKS_AND_HIDES : DR_SIZE_ONLY_FITS;
    fairness.seed = surroundings->agents.count;
    dr_location anchor = dr_fairness_locate(&fairness, query->anchor, NULL), found;
    uint32_t viewer = dr_fairness_nearest_viewer(&fairness, &anchor);
    double reach = (BESIDE_REACH + 1) * space->spacing;
    double distance = sqrt(dr_fairness_distance_squared(&fairness, viewer, &anchor));
    if (distance > stretched.area.radius + space->spacing) {
        stretched.area.walk *= (distance + reach) / stretched.area.radius;
        stretched.area.radius = distance + reach;
    }
    neighbours kept;
    int64_t looked = 0;
    stretched.agents = keep_neighbours(
        &surroundings->agents, &kept, query->anchor,
        reach + query->size * space->spacing / 2 + query->body.radius, space->spacing, &looked);
    fairness.work.done += looked / AGENTS_PER_WORK;
    dr_sampling sampling = {DR_SHUFFLED, &anchor, .radius = reach};
    dr_fairness_begin_pass(&fairness, (int32_t)viewer, &sampling);
    bool fair = try_offsets(&fairness, query->anchor, &found);
    if (fair)
        *spot = (dr_spot){found.position,
                          sqrt(dr_fairness_distance_squared(
                              &fairness, dr_fairness_nearest_viewer(&fairness, &found), &found)),
                          dr_fairness_flow(&fairness, &found), .viewer = viewer};
    *budget -= fairness.work.done;
    return fair;
}
