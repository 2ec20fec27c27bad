#include "tests/bench/search/level_changes.h"

#include "core/base/random.h"
#include "tests/bench/require.h"
#include "tests/bench/search/towns.h"
#include "tests/bench/timing.h"

enum { PIT = 3, STRIP = 16 };

/* Makes one change at a cell, and gives its nanoseconds. */
typedef double timed_change(director_match *match, const director_level *town, int x, int y);

static double dig_pit(director_match *match, const director_level *town, int x, int y) {
    static const float depths[PIT * PIT] = {-3, -3, -3, -3, -3, -3, -3, -3, -3};
    const director_patch pit = {sizeof pit, x, y, 0, PIT, PIT, NULL, depths};
    (void)town;
    double began = running_nanoseconds();
    require(director_set_cells(match, &pit) == DIRECTOR_OK, "cannot dig");
    return running_nanoseconds() - began;
}

static double set_tile(director_match *match, const director_level *town, int x, int y) {
    town_tile tile = town_tile_at(x, y);
    director_level *contents = town_tile_contents(town, tile);
    require(director_set_tile(match, tile.name, NULL) == DIRECTOR_OK, "cannot remove a tile");
    double began = running_nanoseconds();
    require(director_set_tile(match, tile.name, contents) == DIRECTOR_OK, "cannot set a tile");
    double taken = running_nanoseconds() - began;
    director_level_release(contents);
    return taken;
}

/* From the whole town each time, so that each move cuts off a strip of it. */
static double move_town(director_match *match, const director_level *town, int x, int y) {
    (void)town, (void)x, (void)y;
    director_level *whole = director_level_retain(director_get_original_level(match));
    require(director_set_level(match, whole) == DIRECTOR_OK, "cannot set a level");
    director_level_release(whole);
    double began = running_nanoseconds();
    require(director_move_grid(match, -STRIP, 0) == DIRECTOR_OK, "cannot move a grid");
    return running_nanoseconds() - began;
}

static change_figures measure_changes(const director_level *town, director_level *level,
                                      timed_change *change, int count) {
    director_match *match;
    require(director_create(NULL, &match) == DIRECTOR_OK &&
                director_set_level(match, level) == DIRECTOR_OK,
            "cannot open a match");
    double *times = zeroed((size_t)count + 1, sizeof *times);
    dr_random random = {1};
    for (int i = 0; i <= count; i++) {
        int x = (int)dr_random_below(&random, director_level_grid(town)->width - PIT);
        int y = (int)dr_random_below(&random, director_level_grid(town)->height - PIT);
        times[i] = change(match, town, x, y) / 1000;
    }
    change_figures figures = {times[0], quantile(times + 1, (size_t)count, 0.5)};
    figures.worst = times[count];
    free(times);
    director_destroy(match);
    director_level_release(level);
    return figures;
}

change_figures measure_digging(const director_level *town, int count) {
    return measure_changes(town, town_with_heights(town), dig_pit, count);
}

change_figures measure_tiles(const director_level *town, bool with_flow, int count) {
    return measure_changes(town, town_as_tiles(town, with_flow), set_tile, count);
}

change_figures measure_moves(const director_level *town, bool with_heights, int count) {
    director_level *level = with_heights ? town_with_heights(town) : town_with_floors(town, 1);
    return measure_changes(town, level, move_town, count);
}
