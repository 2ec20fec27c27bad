/* The cells that a pass of the search is offered, and whether a thing has room on one. */
#include "core/space/grid/grid_parts.h"

#include <assert.h>

enum { WORK_PER_DRAW = 3, SAMPLE_DRAWS = 1 << 14, SPIRAL_BATCH = 8, SMALL_CROWD = 32 };

static dr_cell span_of(dr_box box) {
    return (dr_cell){box.high.x - box.low.x + 1, box.high.y - box.low.y + 1,
                     box.high.floor - box.low.floor + 1};
}

/* The cells that may be within the radius, and a span that does not change as the centre moves. */
static dr_box shuffled_box(const dr_grid_space *space, const dr_sampling *sampling, dr_cell *span) {
    const dr_grid *grid = &space->grid;
    int32_t cells = dr_whole_cells(sampling->radius / grid->cell_size + 0.501);
    int32_t floors =
        space->base.level ? dr_whole_cells(sampling->radius / grid->floor_height) + 1 : 0;
    floors = grid->heights ? grid->floors : floors;
    dr_box box =
        dr_box_around(dr_cell_of(sampling->centre), cells, sampling->on_one_floor ? 0 : floors);
    *span = span_of(box);
    if (!space->base.level)
        return box;
    *span = dr_cell_least(*span, span_of(dr_grid_box(grid)));
    return dr_box_overlap(box, dr_grid_box(grid));
}

static double spiral_cells(const dr_sampling *sampling) {
    return sampling->spacings < DR_WIDEST_SPIRAL ? sampling->spacings : DR_WIDEST_SPIRAL;
}

dr_bounds dr_grid_extent(const dr_space *base, const dr_sampling *sampling) {
    const dr_grid_space *space = (const dr_grid_space *)base;
    dr_cell span;
    return dr_grid_bounds(&space->grid, sampling->order == DR_SHUFFLED
                                            ? shuffled_box(space, sampling, &span)
                                            : dr_box_around(dr_cell_of(sampling->centre),
                                                            (int32_t)spiral_cells(sampling), 0));
}

static void begin_shuffle(dr_grid_space *space, const dr_sampling *sampling) {
    dr_grid_pass *pass = &space->pass;
    dr_cell span;
    dr_box box = shuffled_box(space, sampling, &span);
    pass->draws = 0;
    if (sampling->within && dr_bounds_are_empty(sampling->within))
        return;
    if (sampling->within)
        box = dr_box_overlap(box, dr_grid_box_at(&space->grid, *sampling->within));
    if (dr_box_is_empty(box))
        return;
    pass->shuffle = dr_shuffle_begin(box, sampling->within ? span_of(box) : span, sampling->seed);
    uint64_t last = pass->shuffle.order.mask;
    pass->draws = 1 + (sampling->exhaustive || last < SAMPLE_DRAWS ? last : SAMPLE_DRAWS);
}

/* A pass that is resumed, as for each member of a mob, soon finds a free cell. Among many agents,
 * asking about those few cells is cheaper than drawing the crowd. */
static bool asks_cell_by_cell(const dr_pass *pass) {
    return pass->sampling->cursor && pass->occupants->count > SMALL_CROWD;
}

void dr_grid_begin_pass(dr_space *base, const dr_pass *pass, dr_work *work) {
    assert(pass->size >= 1);
    dr_grid_space *space = (dr_grid_space *)base;
    const dr_sampling *sampling = pass->sampling;
    space->pass.asked = *pass;
    dr_grid_plan_reach(space, &work->done);
    if (sampling->order == DR_SHUFFLED)
        begin_shuffle(space, sampling);
    else if (!asks_cell_by_cell(pass))
        dr_crowd_draw(&space->pass.crowd, &space->grid, pass->occupants,
                      dr_cell_of(sampling->centre), pass->size, &work->done);
}

static uint32_t draw_shuffled(const dr_grid_space *space, uint64_t cursor, dr_candidate *batch) {
    const dr_shuffle shuffle = space->pass.shuffle;
    uint64_t left = cursor < space->pass.draws ? space->pass.draws - cursor : 0;
    uint32_t count = left < DR_CANDIDATE_BATCH ? (uint32_t)left : DR_CANDIDATE_BATCH;
    for (dr_candidate *candidate = batch; candidate < batch + count; candidate++) {
        dr_cell cell;
        candidate->missed = !dr_shuffle_cell(&shuffle, cursor, &cell);
        candidate->next = ++cursor;
        candidate->work = WORK_PER_DRAW;
        candidate->occupancy = DR_MAY_BE_TAKEN;
        if (!candidate->missed)
            candidate->at = dr_location_of(space, cell);
    }
    return count;
}

static uint32_t draw_nearest(const dr_grid_space *space, uint64_t cursor, dr_candidate *batch) {
    const dr_sampling *sampling = space->pass.asked.sampling;
    const dr_crowd *crowd = &space->pass.crowd;
    double cells = spiral_cells(sampling);
    dr_cell centre = dr_cell_of(sampling->centre), offset;
    uint32_t count = 0;
    for (dr_candidate *candidate = batch; count < SPIRAL_BATCH; count++, candidate++) {
        candidate->missed = !dr_spiral_offset(cursor, sampling->seed, &offset);
        if ((double)offset.x * offset.x + (double)offset.y * offset.y > cells * cells)
            break;
        int64_t work = WORK_PER_DRAW;
        candidate->next = cursor = dr_spiral_next(cursor, &work);
        candidate->work = (uint32_t)work;
        if (candidate->missed)
            continue;
        dr_cell cell = {centre.x + offset.x, centre.y + offset.y, centre.floor};
        candidate->at = dr_location_of(space, cell);
        candidate->occupancy = DR_MAY_BE_TAKEN;
        /* The first cell may do, and far out a draw is costly. */
        if (asks_cell_by_cell(&space->pass.asked))
            return count + 1;
        if (dr_crowd_covers(crowd, cell))
            candidate->occupancy = dr_crowd_takes(crowd, cell) ? DR_TAKEN : DR_FREE;
    }
    return count;
}

uint32_t dr_grid_candidates(const dr_space *base, uint64_t cursor, dr_candidate *batch) {
    const dr_grid_space *space = (const dr_grid_space *)base;
    return space->pass.asked.sampling->order == DR_SHUFFLED ? draw_shuffled(space, cursor, batch)
                                                            : draw_nearest(space, cursor, batch);
}

/* A body on the ground may overlap steps that it could take, but no cliff and no drop. It has head
 * room even when it stands on the highest of those steps. */
static bool has_room_in_height(const dr_grid_space *space, const dr_location *location,
                               dr_box box) {
    const dr_body *body = &space->pass.asked.body;
    const dr_grid *grid = &space->grid;
    double rounding = DR_HEIGHT_ROUNDING * grid->cell_size, feet = location->position.z;
    double lowest = feet, highest = feet, ceiling = HUGE_VAL;
    for (dr_cell cell = box.low; cell.y <= box.high.y; cell.y++) {
        for (cell.x = box.low.x; cell.x <= box.high.x; cell.x++) {
            double ground = dr_grid_ground_z(grid, cell);
            lowest = fmin(lowest, ground);
            highest = fmax(highest, ground);
            ceiling = fmin(ceiling, dr_terrain_ceiling(&space->terrain, cell));
        }
    }
    bool is_aloft = feet > dr_grid_ground_z(grid, dr_cell_of(location));
    return highest - feet <= (is_aloft ? 0 : body->climb) + rounding &&
           (body->moves & DIRECTOR_MOVES_FLY ||
            feet - lowest <= fmax(body->climb, body->drop) + rounding) &&
           highest + body->height <= ceiling + rounding;
}

bool dr_grid_fits(const dr_space *base, const dr_location *location, int64_t *work) {
    const dr_grid_space *space = (const dr_grid_space *)base;
    const dr_pass *pass = &space->pass.asked;
    if (!base->level)
        return true;
    dr_cell cell = dr_cell_of(location);
    dr_point at = location->position;
    double reach = fmax(0, pass->body.radius - 1e-9 * space->grid.cell_size);
    if (2 * reach > DR_WIDEST_BODY * space->grid.cell_size ||
        dr_grid_cell_at(&space->grid, at).floor != cell.floor)
        return false;
    dr_box box = dr_footprint(cell, pass->size);
    dr_box round =
        dr_grid_box_at(&space->grid, (dr_bounds){at.x - reach, at.y - reach, at.x + reach,
                                                 at.y + reach, cell.floor, cell.floor});
    box = (dr_box){dr_cell_least(box.low, round.low), dr_cell_most(box.high, round.high)};
    bool is_tall = base->has_heights || pass->body.height > 0;
    for (cell.y = box.low.y; cell.y <= box.high.y; cell.y++) {
        *work += (box.high.x - box.low.x + 1) << is_tall;
        for (cell.x = box.low.x; cell.x <= box.high.x; cell.x++)
            if (dr_ground_objection(&pass->body, dr_grid_ground_flags(space, cell)))
                return false;
    }
    return !is_tall || has_room_in_height(space, location, box);
}

bool dr_grid_is_taken(const dr_space *base, const dr_location *location, int64_t *work) {
    const dr_grid_space *space = (const dr_grid_space *)base;
    const dr_pass *pass = &space->pass.asked;
    return dr_is_taken(&space->grid, pass->occupants, dr_cell_of(location), pass->size, work);
}
