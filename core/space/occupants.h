/* The things that stand in a space, and finding those near a point without looking at the rest. */
#ifndef DR_OCCUPANTS_H
#define DR_OCCUPANTS_H

#include "core/base/buckets.h"
#include "core/base/geometry.h"
#include "core/space/body.h"

/* Occupants by the square of ground that they stand on. Queries bring it up to date. Its owner sets
 * `buckets.filed` to 0 when any has moved or gone. */
typedef struct dr_squares {
    dr_buckets buckets;
    double per_unit;                   /* squares along a world unit: at most 1,000 */
    double widest_radius, widest_size; /* of the first `measured` */
    uint32_t measured;
} dr_squares;

/* Parallel arrays. `size` is a thing's width in spacings. */
typedef struct dr_occupants {
    const double *x, *y, *z;
    const uint8_t *size;
    uint32_t count;
    const dr_body *const *bodies; /* as the rules gave them; NULL if all are points that walk */
    bool has_radii;               /* the rules gave some of them a radius */
    dr_squares *squares;          /* may be NULL */
} dr_occupants;

typedef struct dr_nearby {
    const dr_buckets *buckets; /* NULL when it goes through every occupant */
    uint32_t passed, count;
    int32_t item;
    int64_t x, y, low_x, high_x, high_y;
    int64_t *work;
} dr_nearby;

/* Goes through the occupants within `reach` of a point along x and y, and perhaps others. With a
 * `spacing` above 0, it reaches further by each one's radius and size. The order and the work,
 * which it adds to `work`, depend only on the occupants. */
dr_nearby dr_nearby_begin(const dr_occupants *occupants, dr_point point, double reach,
                          double spacing, int64_t *work);
bool dr_nearby_next_filed(dr_nearby *nearby, uint32_t *index);
/* No occupant has a greater `size`. */
int32_t dr_size_bound(const dr_occupants *occupants);

/* False at the end. */
static inline bool dr_nearby_next(dr_nearby *nearby, uint32_t *index) {
    if (nearby->buckets)
        return dr_nearby_next_filed(nearby, index);
    *index = nearby->passed++;
    return *index < nearby->count;
}

static inline dr_point dr_occupant_position(const dr_occupants *occupants, uint32_t index) {
    return (dr_point){occupants->x[index], occupants->y[index], occupants->z[index]};
}

#endif
