#include "core/space/occupants.h"

enum { WORK_PER_OCCUPIED_SQUARE = 4, WORK_PER_FILED_OCCUPANT = 2 };

/* Keys repeat after this many squares. */
#define SQUARES_ACROSS 0x10000
#define FURTHEST_SQUARE 0x1p44 /* beyond any coordinate, even in the smallest squares */

/* Never less for a greater coordinate, which is all that a query needs. */
static int64_t square_at(const dr_squares *squares, double coordinate) {
    return (int64_t)(coordinate * squares->per_unit + FURTHEST_SQUARE);
}

static uint32_t key_of_square(int64_t x, int64_t y) {
    return (uint32_t)((uint64_t)y * SQUARES_ACROSS + (uint64_t)x % SQUARES_ACROSS);
}

static void file_occupants(const dr_occupants *occupants) {
    dr_squares squares = *occupants->squares;
    const double *x = occupants->x, *y = occupants->y;
    if (squares.buckets.filed == 0) {
        dr_buckets_clear(&squares.buckets);
        squares.measured = 0;
    }
    for (uint32_t i = squares.buckets.filed, count = occupants->count; i < count; i++)
        dr_buckets_file(&squares.buckets,
                        key_of_square(square_at(&squares, x[i]), square_at(&squares, y[i])));
    *occupants->squares = squares;
}

static const dr_squares *measure_occupants(const dr_occupants *occupants) {
    dr_squares *squares = occupants->squares;
    if (squares->buckets.filed < occupants->count)
        file_occupants(occupants);
    if (squares->measured == 0)
        squares->widest_radius = squares->widest_size = 0;
    for (uint32_t i = squares->measured; i < occupants->count; i++) {
        squares->widest_radius = dr_greater(squares->widest_radius, occupants->bodies[i]->radius);
        squares->widest_size = dr_greater(squares->widest_size, occupants->size[i]);
    }
    squares->measured = occupants->count;
    return squares;
}

static double widest_occupant(const dr_occupants *occupants, double spacing) {
    const dr_squares *squares = measure_occupants(occupants);
    return squares->widest_radius + squares->widest_size * spacing;
}

int32_t dr_size_bound(const dr_occupants *occupants) {
    return occupants->squares ? (int32_t)measure_occupants(occupants)->widest_size : UINT8_MAX;
}

dr_nearby dr_nearby_begin(const dr_occupants *occupants, dr_point point, double reach,
                          double spacing, int64_t *work) {
    const dr_squares *squares = occupants->squares;
    if (squares) {
        if (squares->buckets.filed < occupants->count)
            file_occupants(occupants);
        reach += spacing > 0 ? widest_occupant(occupants, spacing) : 0;
        double across = 2 * reach * squares->per_unit + 1;
        if (across * across * WORK_PER_OCCUPIED_SQUARE * 2 < occupants->count &&
            dr_point_is_valid(point))
            return (dr_nearby){&squares->buckets,
                               .item = DR_NO_ITEM,
                               .x = square_at(squares, point.x - reach),
                               .y = square_at(squares, point.y - reach),
                               .low_x = square_at(squares, point.x - reach),
                               .high_x = square_at(squares, point.x + reach),
                               .high_y = square_at(squares, point.y + reach),
                               .work = work};
    }
    *work += occupants->count;
    return (dr_nearby){.count = occupants->count};
}

bool dr_nearby_next_filed(dr_nearby *nearby, uint32_t *index) {
    while (nearby->y <= nearby->high_y) {
        nearby->item =
            dr_buckets_find(nearby->buckets, key_of_square(nearby->x, nearby->y), nearby->item);
        if (nearby->item != DR_NO_ITEM) {
            *nearby->work += WORK_PER_FILED_OCCUPANT;
            *index = (uint32_t)nearby->item;
            return true;
        }
        *nearby->work += WORK_PER_OCCUPIED_SQUARE;
        if (nearby->x++ == nearby->high_x) {
            nearby->x = nearby->low_x;
            nearby->y++;
        }
    }
    return false;
}
