/* The guarantees of a spawn, checked for one candidate at a time and cheapest first. */
#ifndef DR_FAIRNESS_H
#define DR_FAIRNESS_H

#include "core/placement/ways.h"

enum { DR_NO_TARGET = -1 };

/* How far a kind's `size` counts, beyond the room that it needs. A search prefers the earlier. */
typedef enum dr_size_rule {
    DR_SIZE_WALKS_AND_HIDES,
    DR_SIZE_HIDES,
    DR_SIZE_ONLY_FITS
} dr_size_rule;

/* Lasts for one call into the search, since anything may move between calls. */
typedef struct dr_fairness {
    const dr_surroundings *surroundings;
    const dr_placement_query *query;
    dr_space *space;
    int32_t size;
    dr_size_rule size_rule; /* begins as DR_SIZE_ONLY_FITS */
    dr_body body;           /* what must have room */
    uint64_t seed;          /* of a flyer's altitude */
    bool dry_run;           /* asks no veto and changes nothing that is saved */
    dr_work work;
    dr_ways ways;
    dr_findings *findings; /* `own`, unless the surroundings keep them */
    dr_findings own;

    /* Of the current pass. */
    int32_t target;     /* the viewer whose `radius` and `walk` apply; DR_NO_TARGET waives both */
    dr_bounds favoured; /* holds every favoured zone that the pass touches */
    bool knows_zones;   /* false when out of memory, and then every candidate is refused */
    bool together;      /* a candidate must be on the same side of the walls as the centre */
    bool is_crowded;    /* it goes nearest first, so many candidates may be taken */
    /* The viewers who could see a place within the target's radius, or be too near to it. */
    const dr_viewer *watchers[DR_MAX_PLAYERS];
    uint32_t watcher_count;
} dr_fairness;

void dr_fairness_begin(dr_fairness *fairness, const dr_surroundings *surroundings,
                       const dr_placement_query *query, int64_t budget);
/* Prepares for the candidates of a sampling, whose `within` may point to `favoured`. */
void dr_fairness_begin_pass(dr_fairness *fairness, int32_t target, const dr_sampling *sampling);
/* As the space's own, but they count their work. */
dr_location dr_fairness_locate(dr_fairness *fairness, dr_point point, double *height);
double dr_fairness_flow(dr_fairness *fairness, const dr_location *location);
/* The DR_ZONE_ roles of the zones that hold a location. */
unsigned dr_fairness_zones(dr_fairness *fairness, const dr_location *location);
dr_refusal dr_fairness_check(dr_fairness *fairness, const dr_candidate *candidate);
/* The same for a candidate on the ground, which for a flyer it lifts to an altitude. */
dr_refusal dr_fairness_try(dr_fairness *fairness, dr_candidate *candidate);

/* ---- viewers.c. Distances are in a straight line: along the ground on the viewer's own floor,
 * and otherwise in three dimensions. ---- */

const dr_located_viewer *dr_fairness_viewer(dr_fairness *fairness, uint32_t viewer);
/* Sets `watchers` for the current target. */
void dr_fairness_find_watchers(dr_fairness *fairness);
double dr_fairness_distance_squared(dr_fairness *fairness, uint32_t viewer, const dr_location *at);
bool dr_fairness_is_within(dr_fairness *fairness, uint32_t viewer, const dr_location *at,
                           double distance);
/* The first of those that are nearest. There must be a viewer. */
uint32_t dr_fairness_nearest_viewer(dr_fairness *fairness, const dr_location *at);
/* These two are for a location within the target's radius. */
bool dr_fairness_is_too_near(dr_fairness *fairness, const dr_location *at);
bool dr_fairness_is_seen(dr_fairness *fairness, const dr_figure *figure);

#endif
