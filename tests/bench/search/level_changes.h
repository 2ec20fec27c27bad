/* What it costs to change a level while a match runs. */
#ifndef BENCH_LEVEL_CHANGES_H
#define BENCH_LEVEL_CHANGES_H

#include <director/director.h>

/* Microseconds. The first change is left out of the median and the worst. */
typedef struct change_figures {
    double first, median, worst;
} change_figures;

/* Digs pits of 3 by 3 cells, too deep to climb out of, at random places in the town on hills. */
change_figures measure_digging(const director_level *town, int count);
/* Moves the town by 16 cells, which cuts off the side that is far from its start. */
change_figures measure_moves(const director_level *town, bool with_heights, int count);
/* Puts back random tiles of the town's mesh, each of which it has just removed. */
change_figures measure_tiles(const director_level *town, bool with_flow, int count);

#endif
