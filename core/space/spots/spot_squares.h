/* Spots by the square of ground that they lie in. A square keeps together all that ranking its
 * spots takes, so a search reads little memory but that of the spots that it tries.
 *
 * The order of squares and of their spots depends on their history, which a restored match
 * does not share. So nothing that is decided or counted may depend on it. */
#ifndef DR_SPOT_SQUARES_H
#define DR_SPOT_SQUARES_H

#include "core/base/geometry.h"

typedef struct dr_filed_spot {
    dr_point position;
    uint32_t index; /* in its set */
} dr_filed_spot;

typedef struct dr_spot_square {
    int32_t column, row;
    DR_ARRAY(dr_filed_spot) spots; /* with no capacity, this slot of the table is free */
    /* The dr_mix of each one's id. A shuffle reads all of these, and few of the rest. */
    DR_ARRAY(uint64_t) mixed_ids;
} dr_spot_square;

/* Start one as {side}. */
typedef struct dr_spot_squares {
    double side;           /* world units */
    dr_spot_square *table; /* open addressing; squares that have emptied go when it is rebuilt */
    uint32_t slots, used;  /* the first is a power of two */
} dr_spot_squares;

/* Leaves it empty and ready for use. */
void dr_spot_squares_clear(dr_spot_squares *squares, dr_memory *memory);
/* The square of a point, with room for one more spot; NULL when out of memory. It may move the
 * other squares. */
dr_spot_square *dr_spot_squares_reserve(dr_spot_squares *squares, dr_memory *memory,
                                        dr_point point);
/* The square of a spot that has been filed. */
dr_spot_square *dr_spot_square_at(const dr_spot_squares *squares, dr_point point);

/* Goes through the squares within `reach` of a point along each axis of the ground. */
typedef struct dr_square_walk {
    const dr_spot_squares *squares;
    int32_t left, right, top, bottom;
    int64_t area; /* the squares in those bounds, whether or not they hold spots */
    int32_t column, row;
    uint32_t slot;
    /* It looks several up at a time, so that their cache misses overlap. */
    const dr_spot_square *found[16];
    uint32_t count;
} dr_square_walk;

dr_square_walk dr_square_walk_begin(const dr_spot_squares *squares, dr_point point, double reach);
/* NULL at the end. */
const dr_spot_square *dr_square_walk_next(dr_square_walk *walk);

#endif
