/* A match keeps a list of the flags that it has changed. Whatever changes more than that revises
 * its level. */
#include "core/space/grid/streaming.h"

#include "core/space/grid/revising.h"
#include "core/space/level_codec.h"

/* A patch is too large for the list if it changes more cells than the first, and more than the
 * level's over the second. Building the level anew then costs only so many times the patch. */
enum { MOST_LISTED_CELLS = 4096, MOST_LISTED_SHARE = 16 };

static void recompute_flow(dr_space *space, dr_change *change) {
    dr_grid_revise((dr_grid_space *)space, &(dr_patch){0}, change);
}

static double listed_number(const dr_change *change, size_t index) {
    return dr_level_read_number(director_item(change->data, index));
}

static void check_move(const dr_space *space, dr_change *change) {
    double x = listed_number(change, 0), y = listed_number(change, 1);
    if (!dr_point_is_valid((dr_point){x, y, 0}) ||
        !dr_point_is_valid(dr_shifted_origin(dr_grid_of(space), trunc(x), trunc(y))))
        dr_draft_fail(&change->draft, DIRECTOR_INVALID_ARGUMENT,
                      "the grid can move at most 1e9 cells, to an origin within 1e9 of zero");
}

static void move_grid(dr_space *space, dr_change *change) {
    dr_grid_draft_shifted(
        &change->draft, (dr_grid_space *)space,
        (dr_cell){(int32_t)listed_number(change, 0), (int32_t)listed_number(change, 1)});
}

/* ---- A rectangle of cells ---- */

void dr_patch_write(dr_buffer *out, dr_cell first, uint32_t width, uint32_t height,
                    const uint8_t *cells, const float *heights) {
    const int64_t numbers[] = {first.x, first.y, first.floor, width, height};
    size_t count = (size_t)width * height;
    for (size_t i = 0; i < DR_COUNT_OF(numbers); i++)
        dr_put_integer(out, NULL, numbers[i]);
    dr_put_bytes(out, NULL, cells ? cells : (const void *)"", cells ? count : 0);
    dr_put_floats(out, NULL, heights, heights ? count : 0);
}

static const uint8_t *listed_bytes(const dr_change *change, size_t index, uint64_t length) {
    const director_value *bytes = director_item(change->data, index);
    return bytes && bytes->count == length ? (const uint8_t *)director_as_string(bytes, NULL)
                                           : NULL;
}

static dr_patch read_patch(const dr_change *change) {
    int32_t numbers[5];
    for (size_t i = 0; i < DR_COUNT_OF(numbers); i++)
        numbers[i] = dr_whole_cells(listed_number(change, i));
    dr_patch patch = {{numbers[0], numbers[1], numbers[2]}, numbers[3], numbers[4]};
    patch.count = (uint32_t)patch.width * (uint32_t)patch.height;
    patch.cells = listed_bytes(change, 5, patch.count);
    patch.heights = listed_bytes(change, 6, sizeof(float) * (uint64_t)patch.count);
    return patch;
}

static const char *height_fault(const dr_grid *grid, dr_cell cell, float height) {
    double z = grid->origin.z + cell.floor * grid->floor_height + height;
    dr_cell below = {cell.x, cell.y, cell.floor - 1}, above = {cell.x, cell.y, cell.floor + 1};
    if (!(fabsf(height) <= DR_MAX_COORDINATE))
        return "its height must be a number within 1e9 of zero";
    if ((below.floor >= 0 && z < dr_grid_ground_z(grid, below)) ||
        (above.floor < grid->floors && z > dr_grid_ground_z(grid, above)))
        return "its height must lie between those of the floors beneath and above";
    return NULL;
}

static void check_patch(const dr_space *space, dr_change *change) {
    const dr_grid *grid = dr_grid_of(space);
    dr_patch patch = read_patch(change);
    dr_cell first = patch.first;
    if (!dr_grid_contains(grid, first) || patch.width < 0 || patch.height < 0 ||
        patch.width > grid->width - first.x || patch.height > grid->height - first.y)
        dr_draft_fail(
            &change->draft, DIRECTOR_NOT_FOUND,
            "the %d x %d cells from (%d, %d, floor %d) are not all in the grid of %d x %d",
            patch.width, patch.height, first.x, first.y, first.floor, grid->width, grid->height);
    for (uint32_t i = 0; change->draft.status == DIRECTOR_OK && i < patch.count; i++) {
        dr_cell cell = dr_patch_cell(&patch, i);
        const char *fault =
            patch.heights ? height_fault(grid, cell, dr_float_at(patch.heights, i)) : NULL;
        if (patch.cells && patch.cells[i] > DR_CELL_FLAGS)
            fault = "it is not a set of DIRECTOR_CELL_ flags";
        if (fault)
            dr_draft_fail(&change->draft, DIRECTOR_INVALID_ARGUMENT, "cell (%d, %d, floor %d): %s",
                          cell.x, cell.y, cell.floor, fault);
    }
}

static bool changes_flags(const dr_space *space, const dr_patch *patch, uint32_t index) {
    return patch->cells && dr_cell_with_implied(patch->cells[index]) !=
                               dr_grid_flags(space, dr_patch_cell(patch, index));
}

static bool needs_revision(const dr_space *space, const dr_patch *patch) {
    const dr_grid *grid = dr_grid_of(space);
    uint32_t changed = 0;
    for (uint32_t i = 0; i < patch->count; i++) {
        float old = grid->heights ? grid->heights[dr_grid_index(grid, dr_patch_cell(patch, i))] : 0;
        if (patch->heights && dr_float_at(patch->heights, i) != old)
            return true;
        changed += changes_flags(space, patch, i);
    }
    return changed > MOST_LISTED_CELLS && changed > dr_grid_count(grid) / MOST_LISTED_SHARE;
}

static void apply_patch(dr_space *space, dr_change *change) {
    dr_patch patch = read_patch(change);
    if (needs_revision(space, &patch)) {
        dr_grid_revise((dr_grid_space *)space, &patch, change);
        return;
    }
    for (uint32_t i = 0; patch.cells && i < patch.count; i += (uint32_t)patch.width)
        if (!dr_grid_change_row((dr_grid_space *)space, dr_patch_cell(&patch, i), patch.cells + i,
                                patch.width))
            return;
}

const dr_change_type dr_grid_changes[] = {
    {"cells", check_patch, apply_patch, true},
    {"move_grid", check_move, move_grid, true},
    {"flow", NULL, recompute_flow, true},
    {"link", dr_grid_check_link, dr_grid_set_link},
    {0},
};
