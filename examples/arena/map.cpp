#include "map.hpp"

namespace {

std::vector<vector> markers(const director_level *level, std::string_view tag) {
    std::vector<vector> found;
    for (size_t i = 0; const director_marker *marker = director_level_marker(level, i); i++)
        if (marker->tag == tag)
            found.push_back({marker->x, marker->y});
    return found;
}

} // namespace

bool is_playable(const director_level *level) {
    if (!level)
        return false;
    const director_grid &grid = *director_level_grid(level);
    return grid.cell_size == 1 && grid.origin_x == 0 && grid.origin_y == 0 &&
           !markers(level, "start").empty();
}

void read_map(const director_level *level, game &world) {
    const director_grid &grid = *director_level_grid(level);
    world.ground = terrain(static_cast<int>(grid.width), static_cast<int>(grid.height));
    for (size_t i = 0; i < world.ground.cells.size(); i++)
        world.ground.cells[i] = {(grid.cells[i] & DIRECTOR_CELL_BLOCKED) != 0,
                                 (grid.cells[i] & DIRECTOR_CELL_OPAQUE) != 0};
    world.start = markers(level, "start").front();
    const std::vector<vector> homes = markers(level, world.mode == mode::shooter ? "exit" : "camp");
    world.home = homes.empty() ? world.start : homes.front();
    world.veins.clear();
    for (const vector place : markers(level, "ore"))
        world.veins.push_back({place});
    world.begin_round();
}
