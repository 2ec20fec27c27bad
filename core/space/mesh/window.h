/* A walk enters a polygon straight from its last turn, through a window: a stretch of a portal,
 * from `right` to `left` as the walker sees it. */
#ifndef DR_WINDOW_H
#define DR_WINDOW_H

#include "core/space/mesh/mesh_level.h"

/* Metres by which a new way through a portal must beat the others somewhere, to be kept. */
#define DR_WORTH_KEEPING 0.1

/* How the next portal is reached. */
typedef struct dr_window_view {
    dr_range seen; /* the shares of it, from its right end, that lie straight ahead */
    bool turns_right, turns_left; /* some of it lies round that end of the window */
} dr_window_view;

/* Narrows a range of shares to where a linear function, given at 0 and 1, is not negative. */
static inline dr_range dr_where_positive(dr_range range, double at_0, double at_1) {
    if (at_0 < 0 && at_1 < 0)
        return (dr_range){1, 0};
    if (at_0 < 0)
        range.low = dr_greater(range.low, at_0 / (at_0 - at_1));
    if (at_1 < 0)
        range.high = dr_lesser(range.high, at_0 / (at_0 - at_1));
    return range;
}

static inline dr_window_view dr_view_through(dr_point turn, dr_point right, dr_point left,
                                             const dr_portal *portal) {
    dr_point a = portal->right, b = portal->left;
    double right_a = dr_leftness(turn, right, a), right_b = dr_leftness(turn, right, b);
    double left_a = dr_leftness(left, turn, a), left_b = dr_leftness(left, turn, b);
    return (dr_window_view){
        dr_where_positive(dr_where_positive((dr_range){0, 1}, right_a, right_b), left_a, left_b),
        right_a < 0 || right_b < 0, left_a < 0 || left_b < 0};
}

#endif
