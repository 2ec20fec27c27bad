/* Finds the islands of a mesh: the sets of polygons that portals join. */
#include "core/space/mesh/surface.h"

#include <stdlib.h>

/* While islands are found, a polygon's `island` is another polygon of it, and at last its first. */
static uint32_t first_of_island(dr_polygon *polygons, uint32_t index) {
    while (polygons[index].shown.island != index)
        index = polygons[index].shown.island = polygons[polygons[index].shown.island].shown.island;
    return index;
}

typedef struct found_island {
    double area;
    uint32_t first, largest, polygons;
} found_island;

static int compare_islands(const void *left, const void *right) {
    const found_island *a = left, *b = right;
    if (a->area != b->area)
        return a->area > b->area ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

static void unite_polygons(dr_mesh_level *level) {
    dr_polygon *polygons = level->polygons.items;
    for (uint32_t i = 0; i < level->polygons.count; i++)
        polygons[i].shown.island = i;
    for (uint32_t i = 0; i < level->portals.count; i++) {
        uint32_t a = first_of_island(polygons, level->portals.items[i].from);
        uint32_t b = first_of_island(polygons, level->portals.items[i].to);
        polygons[a > b ? a : b].shown.island = a > b ? b : a;
    }
}

/* `found` has an item for each polygon. Those that are first of no island stay empty. */
static void number_islands(dr_mesh_level *level, found_island *found) {
    dr_polygon *polygons = level->polygons.items;
    uint32_t count = level->polygons.count, islands = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = polygons[i].shown.island = first_of_island(polygons, i);
        found_island *island = &found[first];
        if (first == i || polygons[i].shown.area > polygons[island->largest].shown.area)
            island->largest = i;
        *island = (found_island){island->area + polygons[i].shown.area, first, island->largest,
                                 island->polygons + 1};
    }
    for (uint32_t i = 0; i < count; i++)
        if (found[i].polygons)
            found[islands++] = found[i];
    if (!DR_RESERVE(&level->base.memory, level->islands, islands))
        return;
    qsort(found, islands, sizeof *found, compare_islands);
    for (uint32_t i = 0; i < islands; i++) {
        director_island *island = &level->islands.items[level->islands.count++];
        *island = (director_island){found[i].polygons, found[i].area};
        dr_point_store(dr_polygon_middle(&polygons[found[i].largest]), island->point);
        polygons[found[i].first].shown.island = count + i;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *island = &polygons[i].shown.island;
        *island = *island >= count ? *island - count : polygons[*island].shown.island;
    }
}

void dr_mesh_derive_islands(dr_mesh_level *level) {
    size_t bytes = level->polygons.count * sizeof(found_island);
    found_island *found = bytes ? dr_allocate(&level->base.memory, bytes) : NULL;
    if (!found)
        return;
    unite_polygons(level);
    number_islands(level, found);
    dr_free(&level->base.memory, found, bytes);
}
