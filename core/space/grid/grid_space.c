#include "core/space/grid/cover.h"
#include "core/space/grid/grid_parts.h"
#include "core/space/grid/route.h"
#include "core/space/grid/steps.h"

#include <assert.h>

static void close_grid(dr_space *base) {
    dr_grid_space *space = (dr_grid_space *)base;
    dr_flood_release(&space->flood, base->memory);
    dr_flood_release(&space->dry_flood, base->memory);
    DR_RELEASE(base->memory, space->terrain.changes);
    dr_grid_forget_links(space);
    dr_free(base->memory, space, sizeof *space);
}

static void visit_cell(dr_visitor *visitor, dr_cell *cell) {
    dr_visit_index(visitor, "x", &cell->x, 0, DR_MAX_SIDE);
    dr_visit_index(visitor, "y", &cell->y, 0, DR_MAX_SIDE);
    dr_visit_index(visitor, "floor", &cell->floor, 0, DR_MAX_FLOORS);
}

static void visit_change(dr_grid_space *space, dr_visitor *visitor, uint32_t index) {
    uint32_t change = visitor->reading ? 0 : space->terrain.changes.items[index];
    dr_cell cell =
        visitor->reading ? (dr_cell){-1} : dr_grid_cell(&space->grid, change >> DR_CELL_BITS);
    uint32_t flags = change & DR_CELL_FLAGS;
    visit_cell(visitor, &cell);
    dr_visit_count(visitor, "flags", &flags, DR_CELL_FLAGS);
    if (!visitor->reading || visitor->failed)
        return;
    if (!dr_grid_has_cell(&space->base, cell))
        dr_visit_fail(visitor, "cells", "has a cell that is not in the level");
    else if (!dr_grid_change(&space->base, cell, (uint8_t)flags))
        dr_visit_fail(visitor, "cells", "does not fit in memory");
}

static void visit_grid(dr_space *base, dr_visitor *visitor) {
    dr_grid_space *space = (dr_grid_space *)base;
    if (visitor->reading) {
        dr_terrain_forget_changes(&space->terrain);
        base->has_heights = base->level && dr_terrain_has_heights(&space->terrain);
        dr_grid_forget_flood(space);
    }
    uint32_t count = dr_visit_list(visitor, "cells", space->terrain.changes.count, DR_MAX_CELLS);
    for (uint32_t i = 0; i < count; i++) {
        dr_visit_item(visitor, i);
        visit_change(space, visitor, i);
        dr_visit_leave(visitor);
    }
    dr_visit_leave(visitor);
    dr_grid_visit_links(space, visitor);
    dr_visit_enter(visitor, "flood");
    if (visitor->reading || space->plan.gait)
        dr_visit_bits(visitor, "gait", &space->plan.gait);
    visit_cell(visitor, &space->plan.start);
    dr_visit_index(visitor, "half", &space->plan.half, 0, INT32_MAX);
    dr_visit_number(visitor, "walk", &space->plan.walk, 0, DR_LONGEST_WALK);
    if (visitor->reading || space->paid != INT64_MAX)
        dr_visit_integer(visitor, "paid", &space->paid, 0, INT64_MAX);
    dr_visit_leave(visitor);
}

/* On a flat level, a height outside the floors is terrain that the grid knows nothing about. */
static dr_location locate_cell(const dr_space *base, dr_point point, double *height) {
    const dr_grid_space *space = (const dr_grid_space *)base;
    dr_location location = dr_location_of(space, dr_grid_cell_at(&space->grid, point));
    double ground = location.position.z;
    bool on_floor = base->level && point.z >= ground &&
                    (space->grid.heights || point.z < ground + space->grid.floor_height);
    if (height)
        *height = on_floor ? point.z : ground;
    return location;
}

static double flow_of_cell(const dr_space *base, const dr_location *location) {
    const dr_grid_level *level = ((const dr_grid_space *)base)->terrain.level;
    return level ? dr_level_flow(level, dr_grid_index(&level->grid, dr_cell_of(location))) : -1;
}

static double flow_near_point(const dr_space *base, dr_point point) {
    return dr_level_flow_near(((const dr_grid_space *)base)->terrain.level, point);
}

static const dr_space_type grid_space_type = {
    .close = close_grid,
    .visit = visit_grid,
    .locate = locate_cell,
    .flow = flow_of_cell,
    .flow_near = flow_near_point,
    .extent = dr_grid_extent,
    .begin_pass = dr_grid_begin_pass,
    .candidates = dr_grid_candidates,
    .fits = dr_grid_fits,
    .is_taken = dr_grid_is_taken,
    .may_reach = dr_grid_may_reach,
    .find_way = dr_grid_find_way,
    .begin_flood = dr_grid_begin_flood,
    .ask_flood = dr_grid_ask_flood,
    .refill_flood = dr_grid_refill_flood,
    .is_beside_centre = dr_grid_is_beside_centre,
    .mark_reached = dr_grid_mark_reached,
    .ground = dr_grid_ground,
    .can_walk_straight = dr_grid_can_walk_straight,
    .find_route = dr_grid_find_route,
};

static dr_space *open_grid(dr_memory *memory, director_level *level, dr_grid grid) {
    dr_grid_space *space = dr_allocate(memory, sizeof *space);
    if (!space)
        return NULL;
    space->base = (dr_space){&grid_space_type,
                             memory,
                             dr_level_retain(level),
                             grid.cell_size,
                             {dr_grid_sees, &space->terrain, dr_grid_hides}};
    space->terrain.level = dr_grid_level_of(level);
    space->base.has_heights = level && dr_terrain_has_heights(&space->terrain);
    space->base.player = level ? &space->terrain.level->player : NULL;
    space->grid = grid;
    dr_grid_forget_flood(space);
    return &space->base;
}

dr_space *dr_grid_open(dr_memory *memory, director_level *level) {
    return open_grid(memory, level, dr_grid_level_of(level)->grid);
}

dr_space *dr_grid_open_plane(dr_memory *memory, double cell_size) {
    return open_grid(memory, NULL, (dr_grid){0, 0, 1, cell_size, 3 * cell_size});
}

bool dr_is_grid(const dr_space *base) {
    return base->type == &grid_space_type;
}

static const dr_grid_space *as_grid(const dr_space *base) {
    assert(dr_is_grid(base));
    return (const dr_grid_space *)base;
}

const dr_grid *dr_grid_of(const dr_space *base) {
    return &as_grid(base)->grid;
}

bool dr_grid_has_cell(const dr_space *base, dr_cell cell) {
    return dr_grid_contains(dr_grid_of(base), cell);
}

uint8_t dr_grid_flags(const dr_space *base, dr_cell cell) {
    return base->level ? dr_terrain_flags(&as_grid(base)->terrain, cell) : 0;
}

bool dr_grid_change_row(dr_grid_space *space, dr_cell first, const uint8_t *flags, int32_t count) {
    dr_space *base = &space->base;
    for (dr_cell cell = first; cell.x < first.x + count; cell.x++) {
        assert(dr_grid_has_cell(base, cell));
        dr_grid_note_change(
            space, cell, dr_grid_flags(base, cell) ^ dr_cell_with_implied(flags[cell.x - first.x]));
    }
    bool stored = dr_terrain_change(&space->terrain, base->memory,
                                    dr_grid_index(&space->grid, first), flags, (uint32_t)count);
    base->has_heights = dr_terrain_has_heights(&space->terrain);
    return stored;
}

bool dr_grid_change(dr_space *base, dr_cell cell, uint8_t flags) {
    return dr_grid_change_row((dr_grid_space *)base, cell, &flags, 1);
}

double dr_grid_distance(const dr_space *base, dr_cell from, dr_cell to, int64_t *budget) {
    if (base->level)
        return dr_route_length(&as_grid(base)->terrain, base->memory, from, to, budget);
    return from.floor == to.floor ? dr_open_walk(from, to) * base->spacing : -1;
}

static bool is_unblocked(const void *terrain, uint32_t index) {
    return !(dr_terrain_at(terrain, index) & DIRECTOR_CELL_BLOCKED);
}

bool dr_grid_nearest_open(const dr_grid_space *space, dr_point point, dr_cell *cell) {
    if (space->base.level)
        return dr_grid_footing(&space->grid, point, is_unblocked, &space->terrain, cell);
    *cell = dr_grid_cell_at(&space->grid, point);
    return true;
}
