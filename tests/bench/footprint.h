/* What the reference match asks of memory. The benchmark prints it and a unit test holds it. */
#ifndef BENCH_FOOTPRINT_H
#define BENCH_FOOTPRINT_H

#include "tests/bench/game.h"

typedef struct footprint {
    size_t peak_bytes;       /* from creation on, Lua's heap included, beside the level */
    size_t core_allocations; /* once steady */
} footprint;

/* Plays until the windows of past events are full, and then for a steady ten minutes. */
footprint measure_footprint(scene setting);
/* Bytes that Lua allocates in two minutes of the reference rules that make no tables themselves. */
size_t measure_rule_garbage(director_level *level);
double measure_bytes_a_cell(const director_level *level);

#endif
