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
/* Sets random tiles of the town's mesh again. */
change_figures measure_tiles(const director_level *town, bool with_flow, int count);

#endif
