/* A level with one match's changes laid over it. */
#ifndef DR_TERRAIN_H
#define DR_TERRAIN_H

#include "core/space/grid/grid_level.h"

enum { DR_FILTER_BITS = 1 << 14, DR_WALL = DIRECTOR_CELL_BLOCKED | DIRECTOR_CELL_OPAQUE };

/* On a flat level that marks no water, cells that are only blocked are taken for it. */
static inline bool dr_level_implies_water(const dr_grid_level *level) {
    return !level->heights && !(level->flags_used & DIRECTOR_CELL_WATER);
}

/* Whether flow can pass through a cell: it is open, or a door. `level` is a dr_grid_level. */
static inline bool dr_level_is_passable(const void *level, uint32_t index) {
    uint8_t flags = ((const dr_grid_level *)level)->cells[index];
    return (flags & (DIRECTOR_CELL_BLOCKED | DIRECTOR_CELL_DOOR)) != DIRECTOR_CELL_BLOCKED;
}

/* Whether regions and depths are lower bounds on a body's way, as long as no wall has fallen. */
static inline bool dr_level_bounds_walk(const dr_grid_level *level, const dr_body *body) {
    return level->is_simple && body->moves <= DIRECTOR_MOVES_WALK;
}

/* Start one as {.level = level}. */
typedef struct dr_terrain {
    const dr_grid_level *level;
    DR_ARRAY(uint32_t) changes; /* a cell's index above DR_CELL_BITS of flags, in order */
    /* Walls that have fallen. While there are none, no walk is shorter than the level's regions
     * and depths say. */
    uint32_t breaches;
    uint32_t opened_floors; /* changes that have DIRECTOR_CELL_NO_FLOOR */
    bool *switched; /* for each link, whether it differs from the level's; NULL if none does */
    /* A bit for each index, modulo its size, that has been changed: most reads skip the search. */
    uint64_t filter[DR_FILTER_BITS / 64];
} dr_terrain;

/* The place in `changes` of the first change at or after a cell. */
uint32_t dr_terrain_find(const dr_terrain *terrain, uint32_t index);
uint8_t dr_terrain_changed_flags(const dr_terrain *terrain, uint32_t index);
/* Gives flags to `count` cells from index `first` on. False when out of memory. */
bool dr_terrain_change(dr_terrain *terrain, dr_memory *memory, uint32_t first, const uint8_t *flags,
                       uint32_t count);
/* Every cell is as the level has it again. */
void dr_terrain_forget_changes(dr_terrain *terrain);

static inline uint8_t dr_terrain_at(const dr_terrain *terrain, uint32_t index) {
    if (terrain->filter[index % DR_FILTER_BITS / 64] >> index % 64 & 1)
        return dr_terrain_changed_flags(terrain, index);
    return terrain->level->cells[index];
}

/* Off the grid is wall. */
static inline uint8_t dr_terrain_flags(const dr_terrain *terrain, dr_cell cell) {
    const dr_grid *grid = &terrain->level->grid;
    return dr_grid_contains(grid, cell) ? dr_terrain_at(terrain, dr_grid_index(grid, cell))
                                        : DR_WALL;
}

static inline bool dr_terrain_is_open(const dr_terrain *terrain, dr_cell cell) {
    return !(dr_terrain_flags(terrain, cell) & DIRECTOR_CELL_BLOCKED);
}

static inline bool dr_terrain_has_open_floors(const dr_terrain *terrain) {
    return terrain->opened_floors || terrain->level->flags_used & DIRECTOR_CELL_NO_FLOOR;
}

/* Whether height matters to what is seen. */
static inline bool dr_terrain_has_heights(const dr_terrain *terrain) {
    return terrain->level->heights || dr_terrain_has_open_floors(terrain);
}

/* The z of the first solid floor above a cell; infinite if there is none. */
double dr_terrain_ceiling(const dr_terrain *terrain, dr_cell cell);

static inline bool dr_terrain_link_is_open(const dr_terrain *terrain, uint32_t link) {
    return terrain->level->links.items[link].closed ==
           (terrain->switched && terrain->switched[link]);
}

/* Whether the level's regions prove that a walker has no way between two open cells. */
static inline bool dr_terrain_separates(const dr_terrain *terrain, uint32_t from, uint32_t to) {
    const uint8_t *regions = terrain->level->regions;
    return !terrain->breaches && terrain->level->is_simple &&
           (regions[from] ^ regions[to]) & DR_REGION_MASK;
}

#endif
