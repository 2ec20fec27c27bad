/* What a search asks about the players. In a large team most are far away, so each question first
 * rules out what it can by distance along the ground, which needs nothing of the level. */
#include "core/placement/fairness.h"
#include "core/placement/view.h"

enum { VIEWERS_PER_WORK = 2, CACHED_AREAS = 4, LOCATINGS_PER_NEW_AREA = 8 };

static double squared_along_ground(const dr_viewer *viewer, dr_point point) {
    double x = point.x - viewer->position.x, y = point.y - viewer->position.y;
    return x * x + y * y;
}

/* The level around a few players stays in the processor's cache. Each further area is read from
 * memory, which makes all work there slower. */
static void count_area(dr_fairness *fairness, const dr_viewer *viewer) {
    dr_findings *findings = fairness->findings;
    double radius = fairness->surroundings->area.radius;
    if (findings->last_located &&
        squared_along_ground(viewer, findings->last_located->position) > radius * radius &&
        ++findings->areas >= CACHED_AREAS)
        fairness->work.done += LOCATINGS_PER_NEW_AREA * fairness->space->locating_work;
    findings->last_located = viewer;
}

const dr_located_viewer *dr_fairness_viewer(dr_fairness *fairness, uint32_t viewer) {
    dr_located_viewer *located = &fairness->findings->viewers[viewer];
    if (fairness->findings->located >> viewer & 1)
        return located;
    fairness->findings->located |= UINT64_C(1) << viewer;
    count_area(fairness, &fairness->surroundings->viewers[viewer]);
    located->feet = fairness->surroundings->viewers[viewer].position;
    located->location = dr_fairness_locate(fairness, located->feet, &located->feet.z);
    return located;
}

/* More than the distance to any corner of a viewer's camera. */
static double camera_reach(const director_view *view) {
    return fabs(view->offset_x) + fabs(view->offset_y) + view->width + view->height;
}

/* The target comes first, as the likeliest to see a place. */
void dr_fairness_find_watchers(dr_fairness *fairness) {
    const dr_surroundings *surroundings = fairness->surroundings;
    const dr_area *area = &surroundings->area;
    const dr_viewer *viewers = surroundings->viewers;
    int32_t target = fairness->target;
    dr_figure figure = dr_figure_in(fairness->space, &fairness->query->body,
                                    (uint32_t)fairness->size, (dr_point){0});
    double around = area->radius + 2 * (figure.radius + fairness->space->spacing);
    double range = dr_greater(area->min, area->sight);
    uint32_t count = 0;
    if (target != DR_NO_TARGET)
        fairness->watchers[count++] = &viewers[target];
    for (uint32_t i = 0; i < surroundings->viewer_count; i++) {
        const dr_viewer *viewer = &viewers[i];
        double reach = 1.001 * (around + dr_greater(range, camera_reach(&viewer->view)));
        if (target == DR_NO_TARGET ||
            ((int32_t)i != target &&
             squared_along_ground(viewer, viewers[target].position) <= reach * reach))
            fairness->watchers[count++] = viewer;
    }
    fairness->watcher_count = count;
    fairness->work.done += surroundings->viewer_count / VIEWERS_PER_WORK;
}

double dr_fairness_distance_squared(dr_fairness *fairness, uint32_t viewer, const dr_location *at) {
    const dr_located_viewer *located = dr_fairness_viewer(fairness, viewer);
    dr_point feet = located->feet;
    if (at->floor == located->location.floor)
        feet.z = at->position.z;
    return dr_distance_squared(at->position, feet);
}

bool dr_fairness_is_within(dr_fairness *fairness, uint32_t viewer, const dr_location *at,
                           double distance) {
    double squared = distance * distance;
    return squared_along_ground(&fairness->surroundings->viewers[viewer], at->position) <=
               squared &&
           dr_fairness_distance_squared(fairness, viewer, at) <= squared;
}

uint32_t dr_fairness_nearest_viewer(dr_fairness *fairness, const dr_location *at) {
    const dr_viewer *viewers = fairness->surroundings->viewers;
    uint32_t count = fairness->surroundings->viewer_count, nearest = 0;
    double on_ground = HUGE_VAL;
    for (uint32_t i = 0; i < count; i++) {
        double squared = squared_along_ground(&viewers[i], at->position);
        nearest = squared < on_ground ? i : nearest;
        on_ground = dr_lesser(squared, on_ground);
    }
    double least = dr_fairness_distance_squared(fairness, nearest, at);
    for (uint32_t i = 0; least > on_ground && i < count; i++) {
        if (squared_along_ground(&viewers[i], at->position) > least)
            continue;
        double squared = dr_fairness_distance_squared(fairness, i, at);
        nearest = squared < least || (squared == least && i < nearest) ? i : nearest;
        least = dr_lesser(squared, least);
    }
    return nearest;
}

bool dr_fairness_is_too_near(dr_fairness *fairness, const dr_location *at) {
    const dr_surroundings *surroundings = fairness->surroundings;
    double least = surroundings->area.min * surroundings->area.min;
    for (uint32_t i = 0; i < fairness->watcher_count; i++) {
        const dr_viewer *viewer = fairness->watchers[i];
        fairness->work.done++;
        if (squared_along_ground(viewer, at->position) < least &&
            dr_fairness_distance_squared(fairness, (uint32_t)(viewer - surroundings->viewers), at) <
                least)
            return true;
    }
    return false;
}

bool dr_fairness_is_seen(dr_fairness *fairness, const dr_figure *figure) {
    for (uint32_t i = 0; i < fairness->watcher_count; i++) {
        fairness->work.done++;
        if (dr_viewer_sees(fairness->surroundings, fairness->watchers[i], figure,
                           &fairness->work.done))
            return true;
    }
    return false;
}
