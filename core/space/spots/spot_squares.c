#include "core/space/spots/spot_squares.h"

#include "core/base/random.h"

enum { FEWEST_SLOTS = 16, FURTHEST_SQUARE_NUMBER = 1 << 29 };

static int32_t square_number(const dr_spot_squares *squares, double coordinate) {
    double number = dr_greater(dr_lesser(coordinate / squares->side, FURTHEST_SQUARE_NUMBER),
                               -FURTHEST_SQUARE_NUMBER);
    return (int32_t)number - (number < (int32_t)number);
}

/* The square's slot, or the free one where it would go. */
static dr_spot_square *slot_of_square(const dr_spot_squares *squares, int32_t column, int32_t row) {
    uint64_t key = (uint64_t)(uint32_t)row << 32 | (uint32_t)column;
    for (uint32_t slot = (uint32_t)dr_mix(key);; slot++) {
        dr_spot_square *square = &squares->table[slot & (squares->slots - 1)];
        if (!square->spots.capacity || (square->column == column && square->row == row))
            return square;
    }
}

void dr_spot_squares_clear(dr_spot_squares *squares, dr_memory *memory) {
    for (uint32_t i = 0; i < squares->slots; i++) {
        DR_RELEASE(memory, squares->table[i].spots);
        DR_RELEASE(memory, squares->table[i].mixed_ids);
    }
    dr_free(memory, squares->table, squares->slots * sizeof *squares->table);
    *squares = (dr_spot_squares){squares->side};
}

static bool rebuild_squares(dr_spot_squares *squares, dr_memory *memory) {
    dr_spot_squares rebuilt = {squares->side, .slots = FEWEST_SLOTS};
    for (uint32_t i = 0; i < squares->slots; i++)
        rebuilt.used += squares->table[i].spots.count > 0;
    while (rebuilt.slots < 3 * rebuilt.used)
        rebuilt.slots *= 2;
    rebuilt.table = dr_allocate(memory, rebuilt.slots * sizeof *rebuilt.table);
    if (!rebuilt.table)
        return false;
    for (uint32_t i = 0; i < squares->slots; i++) {
        dr_spot_square *square = &squares->table[i];
        if (square->spots.count) {
            *slot_of_square(&rebuilt, square->column, square->row) = *square;
            *square = (dr_spot_square){0};
        }
    }
    dr_spot_squares_clear(squares, memory);
    *squares = rebuilt;
    return true;
}

dr_spot_square *dr_spot_square_at(const dr_spot_squares *squares, dr_point point) {
    return slot_of_square(squares, square_number(squares, point.x),
                          square_number(squares, point.y));
}

dr_spot_square *dr_spot_squares_reserve(dr_spot_squares *squares, dr_memory *memory,
                                        dr_point point) {
    if (2 * squares->used >= squares->slots && !rebuild_squares(squares, memory))
        return NULL;
    dr_spot_square *square = dr_spot_square_at(squares, point);
    bool is_new = !square->spots.capacity;
    size_t wanted = (size_t)square->spots.count + 1;
    if (!DR_RESERVE(memory, square->mixed_ids, wanted) ||
        !DR_RESERVE(memory, square->spots, wanted))
        return NULL;
    square->column = square_number(squares, point.x);
    square->row = square_number(squares, point.y);
    squares->used += is_new;
    return square;
}

dr_square_walk dr_square_walk_begin(const dr_spot_squares *squares, dr_point point, double reach) {
    dr_square_walk walk = {
        squares, square_number(squares, point.x - reach), square_number(squares, point.x + reach),
        square_number(squares, point.y - reach), square_number(squares, point.y + reach)};
    walk.area = (int64_t)(walk.right - walk.left + 1) * (walk.bottom - walk.top + 1);
    walk.column = walk.left;
    walk.row = walk.top;
    return walk;
}

/* For bounds that have more squares than the table has slots. */
static const dr_spot_square *next_in_table(dr_square_walk *walk) {
    while (walk->slot < walk->squares->slots) {
        const dr_spot_square *square = &walk->squares->table[walk->slot++];
        if (square->spots.count && square->column >= walk->left && square->column <= walk->right &&
            square->row >= walk->top && square->row <= walk->bottom)
            return square;
    }
    return NULL;
}

static void look_up_squares(dr_square_walk *walk) {
    while (walk->count < DR_COUNT_OF(walk->found) && walk->row <= walk->bottom) {
        const dr_spot_square *square = slot_of_square(walk->squares, walk->column, walk->row);
        if (walk->column++ == walk->right) {
            walk->column = walk->left;
            walk->row++;
        }
        if (!square->spots.count)
            continue;
        walk->found[walk->count++] = square;
#ifdef __GNUC__
        __builtin_prefetch(square->mixed_ids.items);
        __builtin_prefetch(square->mixed_ids.items + square->spots.count / 2);
        __builtin_prefetch(square->mixed_ids.items + square->spots.count - 1);
#endif
    }
}

const dr_spot_square *dr_square_walk_next(dr_square_walk *walk) {
    if (walk->area >= walk->squares->slots)
        return next_in_table(walk);
    if (!walk->count)
        look_up_squares(walk);
    return walk->count ? walk->found[--walk->count] : NULL;
}
