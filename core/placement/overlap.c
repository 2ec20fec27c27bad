#include "core/placement/overlap.h"

enum { WORK_PER_NEAR_BODY = 6, WORK_PER_LOCATING = 60 };

/* Spacings: bodies that only touch do not overlap. */
#define TOUCHING 1e-9

static bool is_square(const dr_figure *figure) {
    return figure->half_width < figure->radius;
}

/* A body with no height fills its floor. */
static bool share_heights(const dr_figure *a, const dr_figure *b, bool share_floor) {
    const dr_figure *lower = a->feet.z <= b->feet.z ? a : b;
    return lower->height > 0 ? fabs(a->feet.z - b->feet.z) < lower->height : share_floor;
}

static bool share_ground(const dr_figure *a, const dr_figure *b, double spare) {
    double x = fabs(a->feet.x - b->feet.x), y = fabs(a->feet.y - b->feet.y);
    if (is_square(a) || is_square(b))
        return fmax(x, y) < a->half_width + b->half_width - spare;
    return sqrt(x * x + y * y) < a->radius + b->radius - spare;
}

bool dr_overlaps_anyone(const dr_space *space, const dr_occupants *agents, const dr_figure *figure,
                        int32_t floor, int64_t *work) {
    static const dr_body point = {0};
    dr_nearby nearby = dr_nearby_begin(agents, figure->feet, figure->radius + space->spacing,
                                       space->spacing, work);
    for (uint32_t i; dr_nearby_next(&nearby, &i);) {
        const dr_body *body = agents->bodies ? agents->bodies[i] : &point;
        double reach = figure->radius + body->radius + (agents->size[i] + 1) * space->spacing;
        if (fabs(agents->x[i] - figure->feet.x) > reach ||
            fabs(agents->y[i] - figure->feet.y) > reach)
            continue;
        *work += WORK_PER_NEAR_BODY;
        dr_point at = dr_occupant_position(agents, i);
        dr_figure other = dr_figure_in(space, body, agents->size[i], at);
        if (!share_ground(figure, &other, TOUCHING * space->spacing))
            continue;
        *work += WORK_PER_LOCATING;
        bool share_floor = space->type->locate(space, at, &other.feet.z).floor == floor;
        if (share_heights(figure, &other, share_floor))
            return true;
    }
    return false;
}
