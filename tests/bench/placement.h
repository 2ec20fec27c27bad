/* One checked placement against two other ways of finding a cell. */
#ifndef BENCH_PLACEMENT_H
#define BENCH_PLACEMENT_H

#include <director/director.h>

/* Times are means in microseconds. */
typedef struct placement_figures {
    double placement, libtcod_window, place_vs_libtcod; /* on the level given */
    double large_placement, scan, place_vs_scan;        /* on a generated 1024 x 1024 level */
} placement_figures;

/* Measures on the lowest floor of `level`, with the default area in cells and 150 agents about.
 * Gives NULL, or why the figures cannot be trusted. Takes about a second. */
const char *measure_placement(director_level *level, placement_figures *figures);

#endif
