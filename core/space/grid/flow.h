/* Measuring a grid's flow, and repairing it after a change.
 *
 * Over heights, every length is a whole multiple of 2^-32 cells, so sums are exact. A cell's walk
 * then depends only on the level, and a repair gives the same bits as measuring afresh. */
#ifndef DR_FLOW_H
#define DR_FLOW_H

#include "core/space/grid/gait.h"

static inline double dr_exact_length(double cells) {
    return floor(cells * 0x1p32) * 0x1p-32;
}

static inline double dr_exact_step(unsigned direction) {
    return direction & 1 ? dr_exact_length(DR_DIAGONAL) : 1;
}

/* ---- flow.c ---- */

/* Fills `regions`, `depths` or `walked`, and the level's length. `memory` is for working in. */
void dr_level_measure_flow(dr_grid_level *level, dr_memory *memory);
/* Lowers `walked` by searching on from the starts and from `sources`, which it releases. */
void dr_level_resume_flow(dr_grid_level *level, dr_memory *memory, dr_frontier *sources);

/* A player's, with every door and link open. */
dr_gait dr_flow_gait(const dr_terrain *terrain);
/* As dr_gait_steps_from, but quicker, for that gait over heights. */
unsigned dr_flow_steps(const dr_gait *gait, dr_cell cell);
/* Gives the next cell where flow starts, from a cursor that begins at 0. False at the end. */
bool dr_next_start(const dr_grid_level *level, uint32_t *cursor, uint32_t *index);

/* ---- flow_repair.c, for a level with heights. Its time follows the number of cells that change,
 * and of those whose flow changes with them. ---- */

typedef struct dr_flow_repair {
    dr_grid_level *level;
    dr_memory *memory;
    DR_ARRAY(uint32_t) touched; /* cells whose steps may have changed */
} dr_flow_repair;

/* Call it before any cell changes. */
dr_flow_repair dr_flow_repair_begin(dr_grid_level *level, dr_memory *memory);
/* The cells of a box on one floor have changed. */
void dr_flow_repair_note(dr_flow_repair *repair, dr_box box);
void dr_flow_repair_finish(dr_flow_repair *repair);
/* Gives a new level the flow of the one that it was drafted from, and repairs it. They may differ
 * in their cells' flags, by the level's `shift`, and by the links that the shift cut off. */
void dr_flow_carry_over(dr_grid_level *level, const dr_grid_level *earlier);

#endif
