/* Spots that can be found by id and by place, and added or removed in constant time.
 *
 * The order of its chains depends on its history, which a restored match does not share. So nothing
 * that is decided or counted may depend on the order in which dr_spot_set_slice gives spots. */
#ifndef DR_SPOT_SET_H
#define DR_SPOT_SET_H

#include "core/space/spots/spot_squares.h"

#include <director/level_types.h>

enum { DR_MAX_SPOTS = 1 << 20, DR_NO_SPOT = -1, DR_SPOT_SLICES = 1 << 14 };

typedef struct dr_stored_spot {
    director_spot given; /* its tags and neighbours are the set's own copy */
    int32_t next;        /* in its chain by id */
    uint32_t place;      /* in its square */
    /* Tells this spot from an earlier one with the same id at another place; not saved. */
    uint64_t arrival;
} dr_stored_spot;

/* Start one as {memory, {side of a square}}. */
typedef struct dr_spot_set {
    dr_memory *memory;
    dr_spot_squares squares;
    DR_ARRAY(dr_stored_spot) spots;
    int32_t *heads;        /* of the chains by id */
    uint32_t bucket_count; /* a power of two */
    uint64_t arrivals;
    uint64_t digest; /* equal for sets with equal contents */
} dr_spot_set;

static inline dr_point dr_spot_position(const director_spot *spot) {
    return (dr_point){spot->x, spot->y, spot->z};
}

/* Leaves it empty and ready for use. */
void dr_spot_set_clear(dr_spot_set *set);
/* The spot's index, or DR_NO_SPOT. */
int32_t dr_spot_set_find(const dr_spot_set *set, director_spot_id id);

static inline int32_t *dr_cached_neighbours(const director_spot *spot) {
    return (int32_t *)(spot->neighbours + spot->neighbour_count);
}

/* The index of a spot's neighbour, or DR_NO_SPOT. It caches that in the spot, so it is not for a
 * set that threads share. */
static inline int32_t dr_spot_set_neighbour(const dr_spot_set *set, const director_spot *spot,
                                            uint32_t number) {
    int32_t *cached = dr_cached_neighbours(spot) + number;
    if ((uint32_t)*cached >= set->spots.count ||
        set->spots.items[*cached].given.id != spot->neighbours[number])
        *cached = dr_spot_set_find(set, spot->neighbours[number]);
    return *cached;
}

/* Fills that cache for every spot. */
void dr_spot_set_find_neighbours(const dr_spot_set *set);
/* Adds or replaces a spot that has no fault. False when out of memory, with the set as it was. */
bool dr_spot_set_put(dr_spot_set *set, const director_spot *spot);
/* Into an empty set, with the cached neighbours. False when out of memory. */
bool dr_spot_set_copy(dr_spot_set *set, const dr_spot_set *from);
/* The last spot takes its index. */
void dr_spot_set_remove(dr_spot_set *set, int32_t index);

/* Calls `each` for the spots of one slice, and gives their number. A spot's id decides its slice.
 */
int64_t dr_spot_set_slice(const dr_spot_set *set, uint32_t slice,
                          void (*each)(void *user, const director_spot *spot), void *user);
/* The nearest in three dimensions of the spots within `reach` of a point along each axis of
 * the ground, or NULL. `test` may be NULL. */
const director_spot *dr_spot_set_nearest(const dr_spot_set *set, dr_point point, double reach,
                                         bool (*test)(const director_spot *spot));

#endif
