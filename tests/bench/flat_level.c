#include "tests/bench/flat_level.h"

#include "tests/bench/require.h"

#include <string.h>

static void copy_ends(const director_level *level, director_level_builder *builder) {
    const director_grid *grid = director_level_grid(level);
    const director_marker *marker;
    for (size_t i = 0; (marker = director_level_marker(level, i)); i++) {
        director_marker flat = *marker;
        flat.x = (marker->x - grid->origin_x) / grid->cell_size;
        flat.y = (marker->y - grid->origin_y) / grid->cell_size;
        flat.z = 0;
        if (marker->z < grid->origin_z + grid->floor_height &&
            (strcmp(marker->tag, "start") == 0 || strcmp(marker->tag, "exit") == 0))
            director_level_add_marker(builder, &flat);
    }
}

director_level *flatten_level(const director_level *level, const director_allocator *allocator) {
    director_grid grid;
    director_grid_init(&grid, sizeof grid);
    grid.width = director_level_grid(level)->width;
    grid.height = director_level_grid(level)->height;
    grid.cells = director_level_grid(level)->cells;
    if (allocator)
        grid.allocator = *allocator;
    char message[256] = "";
    director_level_builder *builder;
    director_level *flat;
    require(director_level_begin(&grid, &builder, message, sizeof message) == DIRECTOR_OK, message);
    copy_ends(level, builder);
    require(director_level_finish(builder, &flat, message, sizeof message) == DIRECTOR_OK, message);
    return flat;
}
