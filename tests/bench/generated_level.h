/* The benchmark's levels. */
#ifndef GENERATED_LEVEL_H
#define GENERATED_LEVEL_H

#include <director/director.h>

/* A town of `side` by `side` cells, 32 or more: rooms with doorways, open yards, cover and a few
 * sealed rooms, with the start and the exit in opposite corners. Its texture is the same at every
 * size. NULL when out of memory. */
director_level *generate_level(uint32_t side, uint64_t seed);

#endif
