/* The generated town as each kind of space. Each takes the town as a grid, which it leaves as it
 * is. */
#ifndef BENCH_TOWNS_H
#define BENCH_TOWNS_H

#include <director/director.h>

/* Floors that are 3 units apart, with a ladder in every fourth block. */
director_level *town_with_floors(const director_level *town, uint32_t floors);
/* On rolling ground. */
director_level *town_with_heights(const director_level *town);
/* Walls are boxes, and the navmesh is rectangles that keep half a unit from them. */
director_level *town_as_mesh(const director_level *town);
/* The same with each block of 16 by 16 cells as a tile. With no markers it has no flow. */
director_level *town_as_tiles(const director_level *town, bool with_markers);
/* A spot on every other open cell each way, with edges to its neighbours. */
director_level *town_as_spots(const director_level *town);

typedef struct town_tile {
    int left, top;
    char name[32];
} town_tile;

town_tile town_tile_at(int x, int y);
/* For director_set_tile. */
director_level *town_tile_contents(const director_level *town, town_tile tile);

#endif
