#include "core/space/grid/terrain.h"

#include <string.h>

uint32_t dr_terrain_find(const dr_terrain *terrain, uint32_t index) {
    uint32_t first = 0, end = terrain->changes.count;
    while (first < end) {
        uint32_t middle = (first + end) / 2;
        if (terrain->changes.items[middle] >> DR_CELL_BITS < index)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static bool is_change_of(const dr_terrain *terrain, uint32_t at, uint32_t index) {
    return at < terrain->changes.count && terrain->changes.items[at] >> DR_CELL_BITS == index;
}

uint8_t dr_terrain_changed_flags(const dr_terrain *terrain, uint32_t index) {
    uint32_t at = dr_terrain_find(terrain, index);
    return is_change_of(terrain, at, index) ? terrain->changes.items[at] & DR_CELL_FLAGS
                                            : terrain->level->cells[index];
}

/* `sign` is 1 for a change that comes, and -1 for one that goes. */
static void tally_change(dr_terrain *terrain, uint32_t change, int sign) {
    uint32_t index = change >> DR_CELL_BITS;
    if (!(terrain->level->regions[index] & DR_REGION_MASK) && !(change & DIRECTOR_CELL_BLOCKED))
        terrain->breaches += (uint32_t)sign;
    if (change & ~terrain->level->cells[index] & DIRECTOR_CELL_NO_FLOOR)
        terrain->opened_floors += (uint32_t)sign;
}

double dr_terrain_ceiling(const dr_terrain *terrain, dr_cell cell) {
    const dr_grid *grid = &terrain->level->grid;
    for (cell.floor++; dr_grid_contains(grid, cell); cell.floor++)
        if (!(dr_terrain_flags(terrain, cell) & DIRECTOR_CELL_NO_FLOOR))
            return dr_grid_ground_z(grid, cell);
    return HUGE_VAL;
}

bool dr_terrain_change(dr_terrain *terrain, dr_memory *memory, uint32_t first, const uint8_t *flags,
                       uint32_t count) {
    if (!DR_RESERVE(memory, terrain->changes, (size_t)terrain->changes.count + count + 1))
        return false;
    const uint8_t *cells = terrain->level->cells;
    uint32_t *changes = terrain->changes.items, at = dr_terrain_find(terrain, first), end = at;
    for (; end < terrain->changes.count && changes[end] >> DR_CELL_BITS < first + count; end++)
        tally_change(terrain, changes[end], -1);
    uint32_t listed = 0, later = terrain->changes.count - end;
    for (uint32_t i = 0; i < count; i++)
        listed += dr_cell_with_implied(flags[i] & DR_CELL_FLAGS) != cells[first + i];
    if (at + listed != end)
        memmove(changes + at + listed, changes + end, later * sizeof *changes);
    terrain->changes.count = at + listed + later;
    for (uint32_t index = first; index < first + count; index++) {
        uint8_t now = dr_cell_with_implied(flags[index - first] & DR_CELL_FLAGS);
        if (now == cells[index])
            continue;
        changes[at] = index << DR_CELL_BITS | now;
        tally_change(terrain, changes[at++], 1);
        terrain->filter[index % DR_FILTER_BITS / 64] |= UINT64_C(1) << index % 64;
    }
    return true;
}

void dr_terrain_forget_changes(dr_terrain *terrain) {
    terrain->changes.count = terrain->breaches = terrain->opened_floors = 0;
    memset(terrain->filter, 0, sizeof terrain->filter);
}
