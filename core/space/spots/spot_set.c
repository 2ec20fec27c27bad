#include "core/space/spots/spot_set.h"

#include "core/base/random.h"

#include <assert.h>
#include <string.h>

enum { FEWEST_BUCKETS = 64 };

static int32_t *chain_of(const dr_spot_set *set, director_spot_id id) {
    return &set->heads[dr_mix((uint64_t)id) & (set->bucket_count - 1)];
}

static void chain_spot(dr_spot_set *set, int32_t index) {
    int32_t *head = chain_of(set, set->spots.items[index].given.id);
    set->spots.items[index].next = *head;
    *head = index;
}

static void unchain_spot(dr_spot_set *set, int32_t index) {
    int32_t *link = chain_of(set, set->spots.items[index].given.id);
    while (*link != index)
        link = &set->spots.items[*link].next;
    *link = set->spots.items[index].next;
}

static dr_spot_square *square_of_spot(const dr_spot_set *set, const dr_stored_spot *spot) {
    return dr_spot_square_at(&set->squares, dr_spot_position(&spot->given));
}

/* The last spot of its square takes its place. */
static void unfile_spot(dr_spot_set *set, const dr_stored_spot *spot) {
    dr_spot_square *square = square_of_spot(set, spot);
    dr_filed_spot last = square->spots.items[--square->spots.count];
    square->spots.items[spot->place] = last;
    square->mixed_ids.items[spot->place] = square->mixed_ids.items[--square->mixed_ids.count];
    set->spots.items[last.index].place = spot->place;
}

static size_t size_of_heads(uint32_t bucket_count) {
    return sizeof(int32_t) * bucket_count;
}

static bool reserve_spot(dr_spot_set *set) {
    if (!DR_RESERVE(set->memory, set->spots, (size_t)set->spots.count + 1))
        return false;
    if (set->spots.count < set->bucket_count)
        return true;
    uint32_t count = set->bucket_count ? 2 * set->bucket_count : FEWEST_BUCKETS;
    int32_t *heads = dr_allocate(set->memory, size_of_heads(count));
    if (!heads)
        return false;
    dr_free(set->memory, set->heads, size_of_heads(set->bucket_count));
    set->heads = memset(heads, 0xFF, size_of_heads(count));
    set->bucket_count = count;
    for (uint32_t i = 0; i < set->spots.count; i++)
        chain_spot(set, (int32_t)i);
    return true;
}

static size_t size_of_edges(const director_spot *spot) {
    return spot->neighbour_count * (sizeof *spot->neighbours + sizeof(int32_t));
}

/* Of the one block that holds a spot's neighbours, their cached indices and its tags; 0 if it
 * has none of them. */
static size_t size_of_lists(const director_spot *spot) {
    size_t size = size_of_edges(spot) + strlen(spot->tags);
    return size ? size + 1 : 0;
}

static bool copy_lists(dr_memory *memory, director_spot *spot) {
    size_t size = size_of_lists(spot), edges = size_of_edges(spot);
    void *block = size ? dr_allocate(memory, size) : NULL;
    if (block && edges)
        memcpy(block, spot->neighbours, spot->neighbour_count * sizeof *spot->neighbours);
    spot->tags = block ? memcpy((char *)block + edges, spot->tags, size - edges) : "";
    spot->neighbours = block;
    return block || !size;
}

static void free_lists(dr_memory *memory, const director_spot *spot) {
    dr_free(memory, (void *)spot->neighbours, size_of_lists(spot));
}

static uint64_t digest_of(const director_spot *spot) {
    const double numbers[] = {spot->x,         spot->y,        spot->z,
                              spot->clearance, spot->headroom, spot->flow};
    uint64_t digest =
        dr_hash(dr_mix((uint64_t)spot->id) + spot->water, spot->tags, strlen(spot->tags));
    for (size_t i = 0; i < DR_COUNT_OF(numbers); i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        digest = dr_mix(digest + bits);
    }
    for (uint32_t i = 0; i < spot->neighbour_count; i++)
        digest = dr_mix(digest + (uint64_t)spot->neighbours[i]);
    return digest;
}

void dr_spot_set_clear(dr_spot_set *set) {
    for (uint32_t i = 0; i < set->spots.count; i++)
        free_lists(set->memory, &set->spots.items[i].given);
    DR_RELEASE(set->memory, set->spots);
    dr_free(set->memory, set->heads, size_of_heads(set->bucket_count));
    dr_spot_squares_clear(&set->squares, set->memory);
    *set = (dr_spot_set){set->memory, set->squares, .arrivals = set->arrivals};
}

int32_t dr_spot_set_find(const dr_spot_set *set, director_spot_id id) {
    int32_t index = set->spots.count ? *chain_of(set, id) : DR_NO_SPOT;
    while (index != DR_NO_SPOT && set->spots.items[index].given.id != id)
        index = set->spots.items[index].next;
    return index;
}

void dr_spot_set_find_neighbours(const dr_spot_set *set) {
    for (uint32_t i = 0; i < set->spots.count; i++)
        for (uint32_t j = 0; j < set->spots.items[i].given.neighbour_count; j++)
            dr_spot_set_neighbour(set, &set->spots.items[i].given, j);
}

bool dr_spot_set_put(dr_spot_set *set, const director_spot *spot) {
    dr_stored_spot added = {*spot, .arrival = ++set->arrivals};
    added.given.size = sizeof added.given;
    dr_point position = dr_spot_position(spot);
    dr_spot_square *square = dr_spot_squares_reserve(&set->squares, set->memory, position);
    if (!square || !reserve_spot(set) || !copy_lists(set->memory, &added.given))
        return false;
    int32_t index = dr_spot_set_find(set, spot->id);
    if (index != DR_NO_SPOT) {
        const dr_stored_spot *old = &set->spots.items[index];
        if (dr_distance_squared(dr_spot_position(&old->given), position) == 0)
            added.arrival = old->arrival;
        dr_spot_set_remove(set, index);
    }
    set->digest += digest_of(&added.given);
    added.place = square->spots.count++;
    square->spots.items[added.place] = (dr_filed_spot){position, set->spots.count};
    square->mixed_ids.items[square->mixed_ids.count++] = dr_mix((uint64_t)spot->id);
    set->spots.items[set->spots.count] = added;
    chain_spot(set, (int32_t)set->spots.count++);
    return true;
}

bool dr_spot_set_copy(dr_spot_set *set, const dr_spot_set *from) {
    assert(set->spots.count == 0);
    for (uint32_t i = 0; i < from->spots.count; i++) {
        const director_spot *spot = &from->spots.items[i].given;
        if (!dr_spot_set_put(set, spot))
            return false;
        if (spot->neighbour_count)
            memcpy(dr_cached_neighbours(&set->spots.items[i].given), dr_cached_neighbours(spot),
                   spot->neighbour_count * sizeof(int32_t));
    }
    return true;
}

void dr_spot_set_remove(dr_spot_set *set, int32_t index) {
    assert(index >= 0 && (uint32_t)index < set->spots.count);
    unchain_spot(set, index);
    unfile_spot(set, &set->spots.items[index]);
    set->digest -= digest_of(&set->spots.items[index].given);
    free_lists(set->memory, &set->spots.items[index].given);
    int32_t last = (int32_t)--set->spots.count;
    if (index == last)
        return;
    unchain_spot(set, last);
    dr_stored_spot *moved = &set->spots.items[index];
    *moved = set->spots.items[last];
    square_of_spot(set, moved)->spots.items[moved->place].index = (uint32_t)index;
    chain_spot(set, index);
}

int64_t dr_spot_set_slice(const dr_spot_set *set, uint32_t slice,
                          void (*each)(void *user, const director_spot *spot), void *user) {
    const dr_stored_spot *spots = set->spots.items;
    int64_t count = 0;
    for (uint32_t bucket = slice & (set->bucket_count - 1); bucket < set->bucket_count;
         bucket += DR_SPOT_SLICES) {
        for (int32_t i = set->heads[bucket]; i != DR_NO_SPOT; i = spots[i].next) {
            if (dr_mix((uint64_t)spots[i].given.id) % DR_SPOT_SLICES != slice)
                continue;
            each(user, &spots[i].given);
            count++;
        }
    }
    return count;
}

typedef struct nearest_spot {
    dr_point point;
    bool (*test)(const director_spot *spot);
    const director_spot *spot;
    double squared;
} nearest_spot;

static void offer_square(const dr_spot_set *set, const dr_spot_square *square, double reach,
                         nearest_spot *best) {
    for (uint32_t i = 0; i < square->spots.count; i++) {
        const dr_filed_spot *filed = &square->spots.items[i];
        double squared = dr_distance_squared(filed->position, best->point);
        if (squared > best->squared || dr_greater(fabs(filed->position.x - best->point.x),
                                                  fabs(filed->position.y - best->point.y)) > reach)
            continue;
        const director_spot *spot = &set->spots.items[filed->index].given;
        if ((!best->spot || squared < best->squared || spot->id < best->spot->id) &&
            (!best->test || best->test(spot)))
            *best = (nearest_spot){best->point, best->test, spot, squared};
    }
}

/* The reach doubles until no spot beyond it could be nearer. */
const director_spot *dr_spot_set_nearest(const dr_spot_set *set, dr_point point, double reach,
                                         bool (*test)(const director_spot *spot)) {
    nearest_spot best = {point, test, .squared = HUGE_VAL};
    for (double tried = 0; tried < reach && best.squared > tried * tried;) {
        tried = dr_lesser(dr_greater(2 * tried, set->squares.side / 4), reach);
        dr_square_walk walk = dr_square_walk_begin(&set->squares, point, tried);
        for (const dr_spot_square *square; (square = dr_square_walk_next(&walk)) != NULL;)
            offer_square(set, square, tried, &best);
    }
    return best.spot;
}
