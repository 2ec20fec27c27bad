/* Gives a match a grid level of its own, which takes in the cells that the match has changed. */
#ifndef DR_REVISING_H
#define DR_REVISING_H

#include "core/space/grid/grid_parts.h"

/* A rectangle of cells on one floor. Zeroed is empty. */
typedef struct dr_patch {
    dr_cell first;
    int32_t width, height;
    const uint8_t *cells, *heights; /* heights are little-endian floats; either may be NULL */
    uint32_t count;
} dr_patch;

static inline dr_cell dr_patch_cell(const dr_patch *patch, uint32_t index) {
    return (dr_cell){patch->first.x + (int32_t)index % patch->width,
                     patch->first.y + (int32_t)index / patch->width, patch->first.floor};
}

static inline dr_point dr_shifted_origin(const dr_grid *grid, double x, double y) {
    return (dr_point){grid->origin.x + x * grid->cell_size, grid->origin.y + y * grid->cell_size,
                      grid->origin.z};
}

/* Applies a patch and computes flow. A level with heights is revised in place, after it has been
 * copied if it is shared. A flat one is drafted anew. */
void dr_grid_revise(dr_grid_space *space, const dr_patch *patch, dr_change *change);
/* Drafts the level as it is now, with its origin moved by `shift`. */
void dr_grid_draft_shifted(dr_draft *draft, const dr_grid_space *space, dr_cell shift);

#endif
