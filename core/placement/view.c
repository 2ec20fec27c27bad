#include "core/placement/view.h"

#include <math.h>

enum { WORK_PER_CONE = 24 };

/* Edges count as seen, with this much to spare for rounding. */
#define SPARE 1e-9

static bool is_on_camera(const director_view *view, double x, double y, double half_width) {
    return view->width > 0 && view->height > 0 &&
           fabs(x - view->offset_x) - half_width <= view->width * (0.5 + SPARE) &&
           fabs(y - view->offset_y) - half_width <= view->height * (0.5 + SPARE);
}

static bool is_in_cone(const dr_viewer *viewer, double x, double y, double radius, int64_t *work) {
    double half = viewer->view.cone / 2;
    if (half <= 0 || half >= DR_HALF_TURN)
        return true;
    *work += WORK_PER_CONE;
    double distance = sqrt(x * x + y * y);
    dr_unit_vector edge = dr_unit_vector_at(half), facing = dr_unit_vector_at(viewer->facing);
    if (radius > 0) {
        /* The cone widens by the angle that has this sine, and may then reach all the way round. */
        double sine = radius / distance;
        if (distance <= radius || (edge.x <= 0 && sine >= edge.y))
            return true;
        edge.x = edge.x * sqrt(1 - sine * sine) - edge.y * sine;
    }
    return x * facing.x + y * facing.y >= (edge.x - SPARE) * distance;
}

/* Whether a figure is wholly outside the plane through the eye that is `half` from the line of
 * sight, on either side. `across` and `along` place its feet and its head. */
static bool is_past_an_edge(double half, const double across[2], const double along[2],
                            double radius) {
    dr_unit_vector edge = dr_unit_vector_at(half);
    for (int side = -1; side <= 1; side += 2)
        if (fmin(side * across[0] * edge.x - along[0] * edge.y,
                 side * across[1] * edge.x - along[1] * edge.y) > radius * (1 + SPARE) + SPARE)
            return true;
    return false;
}

static bool is_in_frustum(const dr_viewer *viewer, double eye, const dr_figure *figure,
                          int64_t *work) {
    const director_view *view = &viewer->view;
    if (view->cone <= 0 || view->cone >= DR_HALF_TURN)
        return true;
    double x = figure->feet.x - viewer->position.x, y = figure->feet.y - viewer->position.y;
    dr_unit_vector facing = dr_unit_vector_at(viewer->facing),
                   pitch = dr_unit_vector_at(view->pitch);
    double ahead = x * facing.x + y * facing.y;
    double left[2], along[2], up[2];
    *work += 2 * (int64_t)WORK_PER_CONE;
    for (int end = 0; end < 2; end++) {
        double z = figure->feet.z + end * figure->height - viewer->position.z - eye;
        left[end] = y * facing.x - x * facing.y;
        along[end] = ahead * pitch.x + z * pitch.y;
        up[end] = z * pitch.x - ahead * pitch.y;
    }
    return !is_past_an_edge(view->cone / 2, left, along, figure->radius) &&
           !(view->vertical_cone > 0 && view->vertical_cone < DR_HALF_TURN &&
             is_past_an_edge(view->vertical_cone / 2, up, along, figure->radius));
}

bool dr_viewer_sees(const dr_surroundings *surroundings, const dr_viewer *viewer,
                    const dr_figure *figure, int64_t *work) {
    const dr_space *space = surroundings->space;
    double sight = surroundings->area.sight, range = sight + figure->radius;
    double x = figure->feet.x - viewer->position.x, y = figure->feet.y - viewer->position.y;
    if (is_on_camera(&viewer->view, x, y, figure->half_width))
        return true;
    if (sight <= 0 || x * x + y * y > range * range * (1 + SPARE))
        return false;
    double eye = space->has_heights ? surroundings->area.eye : 0;
    return (space->has_heights && dr_view_is_pitched(&viewer->view)
                ? is_in_frustum(viewer, eye, figure, work)
                : is_in_cone(viewer, x, y, figure->radius, work)) &&
           !dr_hides(&space->sight, viewer->position, eye, figure, work);
}

static bool is_unseen_from(const dr_surroundings *surroundings, const dr_viewer *viewers,
                           uint32_t count, const dr_figure *figure, int64_t *work) {
    *work += count;
    for (uint32_t i = 0; i < count; i++)
        if (dr_viewer_sees(surroundings, &viewers[i], figure, work))
            return false;
    return true;
}

bool dr_is_unseen(const dr_surroundings *surroundings, const dr_figure *figure, int64_t *work) {
    return is_unseen_from(surroundings, surroundings->viewers, surroundings->viewer_count, figure,
                          work);
}

dr_refusal dr_check_other_views(const dr_surroundings *surroundings, const dr_figure *figure,
                                int64_t *work) {
    if (!is_unseen_from(surroundings, surroundings->coming, surroundings->coming_count, figure,
                        work))
        return DR_REFUSED_SOON_SEEN;
    if (!is_unseen_from(surroundings, surroundings->past, surroundings->past_count, figure, work))
        return DR_REFUSED_SEEN_LATELY;
    return DR_ELIGIBLE;
}

bool dr_figure_is_hidden(const dr_surroundings *surroundings, dr_figure figure) {
    int64_t work = 0;
    return dr_is_unseen(surroundings, &figure, &work) &&
           dr_check_other_views(surroundings, &figure, &work) == DR_ELIGIBLE;
}
