/* Orders in which to try cells. Each is resumed from a cursor that starts at 0. */
#ifndef DR_SWEEP_H
#define DR_SWEEP_H

#include "core/base/random.h"
#include "core/space/grid/cells.h"

/* A shuffle of the cells of a box. It shuffles coordinates modulo a fixed period, not offsets from
 * the box's corner, so a cell that stays in a moving box comes up exactly once. */
typedef struct dr_shuffle {
    dr_box box;
    int x_bits, y_bits;
    dr_permutation order; /* its mask is the last cursor */
} dr_shuffle;

/* `span` is the most cells that the box can ever have along each axis. */
dr_shuffle dr_shuffle_begin(dr_box box, dr_cell span, uint64_t seed);

/* False where the cursor falls outside the box. */
static inline bool dr_shuffle_cell(const dr_shuffle *shuffle, uint64_t cursor, dr_cell *cell) {
    cursor = dr_permute(&shuffle->order, cursor);
    const dr_cell *low = &shuffle->box.low, *high = &shuffle->box.high;
    int floor_shift = shuffle->x_bits + shuffle->y_bits;
    uint32_t x = (uint32_t)cursor - (uint32_t)low->x;
    uint32_t y = (uint32_t)(cursor >> shuffle->x_bits) - (uint32_t)low->y;
    uint32_t floor = (uint32_t)(cursor >> floor_shift) - (uint32_t)low->floor;
    *cell = (dr_cell){low->x + (int32_t)(x & ((1U << shuffle->x_bits) - 1)),
                      low->y + (int32_t)(y & ((1U << shuffle->y_bits) - 1)),
                      low->floor + (int32_t)(floor & (shuffle->order.mask >> floor_shift))};
    return (cell->x <= high->x) & (cell->y <= high->y) & (cell->floor <= high->floor);
}

/* Offsets from a centre, nearest first. */
enum { DR_WIDEST_SPIRAL = 1 << 14 };

/* False where the cursor repeats an offset. The seed settles the order among equals. */
bool dr_spiral_offset(uint64_t cursor, uint64_t seed, dr_cell *offset);
/* The cursor after one whose offset is within DR_WIDEST_SPIRAL. Adds its work to `work`. */
uint64_t dr_spiral_next(uint64_t cursor, int64_t *work);

/* Moves `cell` to the nearest on its floor, at most `cells` away, that passes `test`. The cells
 * that it offers need not be on the grid. */
bool dr_nearest_cell(dr_cell *cell, double cells, bool (*test)(void *user, dr_cell cell),
                     void *user);

#endif
