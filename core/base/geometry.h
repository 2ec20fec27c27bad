/* Points in world units. */
#ifndef DR_GEOMETRY_H
#define DR_GEOMETRY_H

#include "core/base/visitor.h"

#include <math.h>

#define DR_MAX_COORDINATE 1e9

typedef struct dr_point {
    double x, y, z;
} dr_point;

/* Unlike fmin and fmax, these compile to one instruction. */
static inline double dr_lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double dr_greater(double a, double b) {
    return a > b ? a : b;
}

static inline bool dr_is_same_point(dr_point a, dr_point b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline double dr_distance_squared(dr_point a, dr_point b) {
    double x = a.x - b.x, y = a.y - b.y, z = a.z - b.z;
    return x * x + y * y + z * z;
}

static inline double dr_distance(dr_point a, dr_point b) {
    return sqrt(dr_distance_squared(a, b));
}

/* False for NaN too. */
static inline bool dr_point_is_valid(dr_point point) {
    return fabs(point.x) <= DR_MAX_COORDINATE && fabs(point.y) <= DR_MAX_COORDINATE &&
           fabs(point.z) <= DR_MAX_COORDINATE;
}

/* A cell's centre may lie a little beyond the coordinates that a host can give. */
static inline void dr_visit_point(dr_visitor *visitor, const char *field, dr_point *point) {
    const double most = 4 * DR_MAX_COORDINATE;
    dr_visit_enter(visitor, field);
    dr_visit_number(visitor, "x", &point->x, -most, most);
    dr_visit_number(visitor, "y", &point->y, -most, most);
    dr_visit_number(visitor, "z", &point->z, -most, most);
    dr_visit_leave(visitor);
}

#endif
