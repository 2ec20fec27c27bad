/* The benchmark's game and baselines know only one floor of unit cells from the origin. */
#ifndef BENCH_FLAT_LEVEL_H
#define BENCH_FLAT_LEVEL_H

#include <director/director.h>

/* A level's lowest floor in that form, with its start and exit. `allocator` may be NULL. */
director_level *flatten_level(const director_level *level, const director_allocator *allocator);

#endif
