/* The spots that a pass of the search is offered, and whether a thing has room on one.
 *
 * A spot's rank in a pass depends on no other spot, and the cursor is a rank. So spots may come and
 * go between steps: the search neither repeats nor skips those that stay.
 *
 * A pass looks through the spots that are near, and sorts only those in a narrow band of ranks,
 * since one of the first usually does. Each later band is wider. If the near spots are too many for
 * one step, it goes through the whole set instead, a slice at a time. */
#include "core/base/random.h"
#include "core/space/spots/spots_parts.h"

enum {
    WORK_PER_SQUARE_SEEN = 4,
    SPOTS_PER_WORK = 2,
    WORK_PER_SPOT_KEPT = 4,
    MOST_GATHERING = 6400
};
enum { WORK_PER_SPOT_DRAWN = 20, WORK_PER_SLICE_SEEN = 5, WORK_PER_SLICED_SPOT = 15 };

/* A rank has 52 bits, so that a double holds it exactly. Nearest first, it begins with a distance
 * as a share of the reach, in DISTANCE_STEPS. */
#define END_OF_RANKS (UINT64_C(1) << 52)
enum { DISTANCE_SHIFT = 36, DISTANCE_STEPS = 0xFFFF };
/* The first band: a share of a shuffle, or spacings of distance. */
enum { FIRST_BAND_SHARE = 64, FIRST_BAND_SPACINGS = 2, BAND_GROWTH = 4 };

/* The cursors of a sliced pass lie above all others. They hold a slice's turn and a rank in it. */
#define FIRST_SLICED (UINT64_C(1) << 53)
enum { SLICE_RANK_BITS = 36 };

static double reach_of_sampling(const dr_space *base, const dr_sampling *sampling) {
    /* The centre is up to half a spacing from the player that the radius is measured from. */
    return sampling->order == DR_SHUFFLED ? sampling->radius + base->spacing
                                          : sampling->spacings * base->spacing;
}

dr_bounds dr_spots_extent(const dr_space *base, const dr_sampling *sampling) {
    dr_point centre = sampling->centre->position;
    double reach = reach_of_sampling(base, sampling);
    return (dr_bounds){centre.x - reach, centre.y - reach, centre.x + reach, centre.y + reach};
}

static uint64_t shuffled_rank(uint64_t seed, uint64_t mixed_id) {
    return dr_mix(mixed_id ^ seed) >> 12;
}

typedef struct band_gathering {
    const dr_spots_space *space;
    uint64_t first, end; /* ranks */
    dr_point centre;
    double reach;
    dr_range squared; /* nearest first: distances from the centre that hold those ranks */
} band_gathering;

static void keep_in_band(const dr_spots_space *space, const dr_filed_spot *spot, uint64_t rank) {
    dr_frontier_push(&space->scratch->band.spots, space->base.memory,
                     (dr_open_node){(double)rank, spot->index});
}

static void gather_shuffled(const band_gathering *band, const dr_spot_square *square) {
    uint64_t seed = band->space->pass.sampling->seed, first = band->first;
    uint64_t width = band->end - first;
    for (uint32_t i = 0, count = square->spots.count; i < count; i++) {
        const dr_filed_spot *spot = &square->spots.items[i];
        uint64_t rank = shuffled_rank(seed, square->mixed_ids.items[i]);
        if (rank - first < width && fabs(spot->position.x - band->centre.x) <= band->reach &&
            fabs(spot->position.y - band->centre.y) <= band->reach)
            keep_in_band(band->space, spot, rank);
    }
}

static void gather_nearest(const band_gathering *band, const dr_spot_square *square) {
    for (uint32_t i = 0, count = square->spots.count; i < count; i++) {
        const dr_filed_spot *spot = &square->spots.items[i];
        double squared = dr_distance_squared(spot->position, band->centre);
        if (squared < band->squared.low || squared > band->squared.high ||
            sqrt(squared) > band->reach)
            continue;
        uint64_t rank =
            (uint64_t)(sqrt(squared) / band->reach * DISTANCE_STEPS) << DISTANCE_SHIFT |
            shuffled_rank(band->space->pass.sampling->seed, square->mixed_ids.items[i]) >> 16;
        if (rank >= band->first && rank < band->end)
            keep_in_band(band->space, spot, rank);
    }
}

/* Gathers the next band, which begins at a rank. False if that would be more work than `most`. */
static bool gather_band(const dr_spots_space *space, uint64_t first, int64_t most, int64_t *work) {
    const dr_sampling *sampling = space->pass.sampling;
    dr_spot_band *kept = &space->scratch->band;
    kept->spots.count = 0;
    kept->end = first + kept->width < END_OF_RANKS ? first + kept->width : END_OF_RANKS;
    kept->width *= kept->width < END_OF_RANKS ? BAND_GROWTH : 1;
    band_gathering band = {space, first, kept->end, sampling->centre->position,
                           reach_of_sampling(&space->base, sampling)};
    bool is_shuffled = sampling->order == DR_SHUFFLED;
    double step = band.reach / DISTANCE_STEPS;
    double inner = step * dr_greater((double)(first >> DISTANCE_SHIFT) - 1, 0);
    double outer = step * (double)((band.end >> DISTANCE_SHIFT) + 2);
    band.squared = (dr_range){inner * inner, outer * outer};
    dr_square_walk walk =
        dr_square_walk_begin(&space->set.squares, band.centre, is_shuffled ? band.reach : outer);
    int64_t count = space->set.spots.count, seen = 0;
    int64_t walking = WORK_PER_SQUARE_SEEN * (walk.area < count ? walk.area : count);
    if (walking > most)
        return false;
    for (const dr_spot_square *square; (square = dr_square_walk_next(&walk)) != NULL;) {
        seen += square->spots.count;
        if (walking + seen / SPOTS_PER_WORK > most) {
            *work += most;
            return false;
        }
        (is_shuffled ? gather_shuffled : gather_nearest)(&band, square);
    }
    *work += walking + seen / SPOTS_PER_WORK + WORK_PER_SPOT_KEPT * (int64_t)kept->spots.count;
    return true;
}

static void gather_first_band(dr_spots_space *space, int64_t *work) {
    const dr_sampling *sampling = space->pass.sampling;
    dr_spot_band *band = &space->scratch->band;
    uint64_t first = sampling->cursor < END_OF_RANKS ? sampling->cursor : END_OF_RANKS;
    bool may_slice = sampling->order == DR_SHUFFLED;
    double share =
        may_slice ? 1.0 / FIRST_BAND_SHARE : dr_lesser(FIRST_BAND_SPACINGS / sampling->spacings, 1);
    band->width = (uint64_t)(share * END_OF_RANKS) + 1;
    space->is_sliced = (may_slice && sampling->cursor >= FIRST_SLICED) ||
                       !gather_band(space, first, may_slice ? MOST_GATHERING : INT64_MAX, work);
}

/* If gathering the spots left no budget to try them with, a search among thousands would get
 * through one a step. */
void dr_spots_begin_pass(dr_space *base, const dr_pass *pass, dr_work *work) {
    dr_spots_space *space = (dr_spots_space *)base;
    int64_t spare = (work->allowed - work->done) / 2;
    space->pass = *pass;
    if (pass->size > 1)
        space->pass.body.radius = fmax(pass->body.radius, pass->size * base->spacing / 2);
    space->entry = pass->target && dr_spots_walks(base) == DIRECTOR_WALKS_EDGES
                       ? dr_nearest_spot(space, *pass->target)
                       : NULL;
    gather_first_band(space, &work->done);
    if (work->allowed < work->done + spare)
        work->allowed = work->done + spare;
}

typedef struct slice_draw {
    const dr_spots_space *space;
    uint64_t least, rank; /* it wants the lowest rank from `least` up */
    const director_spot *spot;
} slice_draw;

static void offer_sliced(void *user, const director_spot *spot) {
    slice_draw *draw = user;
    const dr_sampling *sampling = draw->space->pass.sampling;
    dr_bounds extent = dr_spots_extent(&draw->space->base, sampling);
    uint64_t rank =
        shuffled_rank(sampling->seed, dr_mix((uint64_t)spot->id)) >> (52 - SLICE_RANK_BITS);
    if (rank >= draw->least && rank < draw->rank &&
        dr_bounds_contain(&extent, dr_spot_position(spot), 0)) {
        draw->rank = rank;
        draw->spot = spot;
    }
}

static uint32_t draw_sliced(const dr_spots_space *space, uint64_t cursor, dr_candidate *candidate) {
    /* The cursor moves first, so that a search that waits does not try to gather them again. */
    *candidate = (dr_candidate){.next = FIRST_SLICED, .missed = true};
    if (cursor < FIRST_SLICED)
        return 1;
    uint64_t place = cursor - FIRST_SLICED;
    uint64_t turn = place >> SLICE_RANK_BITS, last = (UINT64_C(1) << SLICE_RANK_BITS) - 1;
    uint64_t seed = dr_mix(space->pass.sampling->seed);
    if (turn >= DR_SPOT_SLICES)
        return 0;
    slice_draw draw = {space, place & last, last};
    int64_t seen = dr_spot_set_slice(&space->set,
                                     (uint32_t)((turn * (seed >> 32 | 1) + seed) % DR_SPOT_SLICES),
                                     offer_sliced, &draw);
    *candidate =
        (dr_candidate){.next = FIRST_SLICED + (turn << SLICE_RANK_BITS) + draw.rank + 1,
                       .work = (uint32_t)(WORK_PER_SLICE_SEEN + WORK_PER_SLICED_SPOT * seen),
                       .missed = !draw.spot};
    if (draw.spot)
        candidate->at = dr_spot_location(space, draw.spot);
    return 1;
}

uint32_t dr_spots_candidates(const dr_space *base, uint64_t cursor, dr_candidate *batch) {
    const dr_spots_space *space = (const dr_spots_space *)base;
    if (space->is_sliced)
        return draw_sliced(space, cursor, batch);
    dr_spot_band *band = &space->scratch->band;
    if (band->spots.count) {
        dr_open_node node = dr_frontier_pop(&band->spots);
        *batch = (dr_candidate){dr_spot_location(space, &space->set.spots.items[node.index].given),
                                (uint64_t)node.cost + 1, WORK_PER_SPOT_DRAWN};
        return 1;
    }
    if (band->end == END_OF_RANKS)
        return 0;
    int64_t work = 0;
    *batch = (dr_candidate){.next = band->end, .missed = true};
    gather_band(space, band->end, INT64_MAX, &work);
    batch->work = (uint32_t)work;
    return 1;
}

bool dr_spot_admits(const director_spot *spot, const dr_body *body) {
    bool moves_there = spot->water ? body->moves & DIRECTOR_MOVES_SWIM : dr_body_walks(body);
    return (moves_there || body->moves & DIRECTOR_MOVES_FLY) &&
           (spot->clearance == 0 || body->radius <= spot->clearance) &&
           (spot->headroom == 0 || body->height <= spot->headroom);
}

bool dr_spots_fits(const dr_space *base, const dr_location *location, int64_t *work) {
    const director_spot *spot = dr_spot_at(base, location);
    dr_body lifted = ((const dr_spots_space *)base)->pass.body;
    lifted.height += location->position.z - spot->z;
    ++*work;
    return dr_spot_admits(spot, &lifted);
}

bool dr_spots_is_taken(const dr_space *base, const dr_location *location, int64_t *work) {
    return dr_meets_an_occupant(base, &((const dr_spots_space *)base)->pass, location->position,
                                work);
}
