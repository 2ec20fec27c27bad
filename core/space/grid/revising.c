#include "core/space/grid/revising.h"

#include "core/space/grid/flow.h"
#include "core/space/level_codec.h"

#include <string.h>

/* ---- A new level ---- */

static void copy_ground(dr_draft *draft, const dr_terrain *terrain, dr_cell shift) {
    const dr_grid_level *old = terrain->level;
    const dr_grid *grid = &old->grid;
    float *heights = old->heights ? dr_grid_draft_add_heights(draft) : NULL;
    if (!dr_draft_is_sound(draft))
        return;
    uint8_t *cells = memset(dr_grid_draft_level(draft)->cells, DR_WALL, dr_grid_count(grid));
    int32_t left = shift.x < 0 ? -shift.x : 0, width = grid->width - abs(shift.x);
    for (int32_t row = 0; width > 0 && row < grid->height * grid->floors; row++) {
        dr_cell from = {left + shift.x, row % grid->height + shift.y, row / grid->height};
        if (!dr_grid_contains(grid, from))
            continue;
        uint32_t to = (uint32_t)(row * grid->width + left), index = dr_grid_index(grid, from);
        memcpy(cells + to, old->cells + index, (size_t)width);
        if (heights)
            memcpy(heights + to, old->heights + index, (size_t)width * sizeof *heights);
    }
    for (uint32_t i = 0; i < terrain->changes.count; i++) {
        dr_cell cell = dr_grid_cell(grid, terrain->changes.items[i] >> DR_CELL_BITS);
        cell = (dr_cell){cell.x - shift.x, cell.y - shift.y, cell.floor};
        if (dr_grid_contains(grid, cell))
            cells[dr_grid_index(grid, cell)] = terrain->changes.items[i] & DR_CELL_FLAGS;
    }
    if (heights)
        dr_grid_draft_set_player(draft, old->player.climb, old->player.drop);
}

static bool shift_link_end(const dr_grid *grid, uint32_t *x, uint32_t *y, dr_cell shift) {
    *x -= (uint32_t)shift.x;
    *y -= (uint32_t)shift.y;
    return *x < (uint32_t)grid->width && *y < (uint32_t)grid->height;
}

static void copy_links(dr_draft *draft, const dr_terrain *terrain, dr_cell shift) {
    const dr_grid_level *old = terrain->level;
    for (uint32_t i = 0; i < old->links.count; i++) {
        director_link link = old->links.items[i];
        link.closed = !dr_terrain_link_is_open(terrain, i);
        if (shift_link_end(&old->grid, &link.from_x, &link.from_y, shift) &&
            shift_link_end(&old->grid, &link.to_x, &link.to_y, shift))
            dr_grid_draft_add_link(draft, &link);
    }
}

static void draft_terrain(dr_draft *draft, const dr_terrain *terrain, dr_cell shift,
                          const dr_memory *memory) {
    dr_grid grid = terrain->level->grid;
    if (shift.x || shift.y) /* adding 0 would turn -0 into 0, which the hash tells apart */
        grid.origin = dr_shifted_origin(&grid, shift.x, shift.y);
    dr_grid_draft_begin(draft, &grid, &memory->allocator);
    copy_ground(draft, terrain, shift);
    dr_draft_copy_landmarks(draft, &terrain->level->base);
    copy_links(draft, terrain, shift);
    if (!dr_draft_is_sound(draft) || !terrain->level->heights)
        return;
    draft->earlier = &terrain->level->base;
    dr_grid_draft_level(draft)->shift = shift;
}

void dr_grid_draft_shifted(dr_draft *draft, const dr_grid_space *space, dr_cell shift) {
    draft_terrain(draft, &space->terrain, shift, space->base.memory);
}

static void draft_patched(dr_draft *draft, const dr_grid_space *space, const dr_patch *patch) {
    dr_grid_draft_shifted(draft, space, (dr_cell){0});
    float *heights = patch->heights ? dr_grid_draft_add_heights(draft) : NULL;
    if (!dr_draft_is_sound(draft))
        return;
    dr_grid_level *level = dr_grid_draft_level(draft);
    for (uint32_t i = 0; i < patch->count; i++) {
        uint32_t index = dr_grid_index(&level->grid, dr_patch_cell(patch, i));
        if (patch->cells)
            level->cells[index] = patch->cells[i];
        if (heights)
            heights[index] = dr_float_at(patch->heights, i);
    }
}

/* ---- In place ---- */

/* NULL when out of memory. Nothing that is decided may show whether the level had to be copied. */
static dr_grid_level *unshare_level(dr_grid_space *space) {
    director_level *old = space->base.level;
    if (!dr_level_is_shared(old))
        return (dr_grid_level *)old;
    dr_draft draft;
    draft_terrain(&draft, &(dr_terrain){.level = space->terrain.level}, (dr_cell){0},
                  space->base.memory);
    dr_grid_level *copy = (dr_grid_level *)dr_draft_finish(&draft);
    space->base.memory->failed |= !copy;
    if (!copy)
        return NULL;
    space->base.level = &copy->base;
    space->base.player = &copy->player;
    space->terrain.level = copy;
    space->grid = copy->grid;
    dr_level_release(old);
    return copy;
}

static void rewrite_cell(dr_grid_level *level, uint32_t index, uint8_t flags, float height) {
    dr_level_count_cell(level, index, -1);
    level->cells[index] = dr_cell_with_implied(flags);
    level->heights[index] = height;
    dr_level_count_cell(level, index, 1);
}

static void take_in_changes(dr_terrain *terrain, dr_flow_repair *repair) {
    dr_grid_level *level = repair->level;
    for (uint32_t i = 0; i < terrain->changes.count; i++) {
        uint32_t change = terrain->changes.items[i], index = change >> DR_CELL_BITS;
        rewrite_cell(level, index, change & DR_CELL_FLAGS, level->heights[index]);
        dr_flow_repair_note(repair, dr_box_around(dr_grid_cell(&level->grid, index), 0, 0));
    }
    dr_terrain_forget_changes(terrain);
}

static void take_in_patch(dr_grid_space *space, const dr_patch *patch, dr_flow_repair *repair) {
    dr_grid_level *level = repair->level;
    dr_box changed = {dr_grid_box(&level->grid).high, {-1, -1, -1}};
    for (uint32_t i = 0; i < patch->count; i++) {
        dr_cell cell = dr_patch_cell(patch, i);
        uint32_t index = dr_grid_index(&level->grid, cell);
        uint8_t flags = patch->cells ? dr_cell_with_implied(patch->cells[i]) : level->cells[index];
        float height = patch->heights ? dr_float_at(patch->heights, i) : level->heights[index];
        if (flags == level->cells[index] && height == level->heights[index])
            continue;
        rewrite_cell(level, index, flags, height);
        dr_grid_note_change(space, cell, DR_CELL_FLAGS);
        changed = (dr_box){dr_cell_least(changed.low, cell), dr_cell_most(changed.high, cell)};
    }
    if (!dr_box_is_empty(changed))
        dr_flow_repair_note(repair, changed);
}

void dr_grid_revise(dr_grid_space *space, const dr_patch *patch, dr_change *change) {
    if (!space->grid.heights) {
        draft_patched(&change->draft, space, patch);
        return;
    }
    dr_grid_level *level = unshare_level(space);
    if (!level)
        return;
    dr_flow_repair repair = dr_flow_repair_begin(level, space->base.memory);
    take_in_changes(&space->terrain, &repair);
    take_in_patch(space, patch, &repair);
    dr_level_total_cells(level);
    dr_flow_repair_finish(&repair);
    change->has_moved_flow = true;
}
