/* director_bench_search [--quick] [--mesh FILE] [--only PART]: the figures of placement on each
 * kind of space, as one JSON object. The parts are "detour", "growth", "loads" and "changes". */
#include "tests/bench/director_host.h"
#include "tests/bench/generated_level.h"
#include "tests/bench/race.h"
#include "tests/bench/require.h"
#include "tests/bench/search/heavy_loads.h"
#include "tests/bench/search/level_changes.h"
#include "tests/bench/search/mesh_placement.h"
#include "tests/bench/search/towns.h"

#include <director/levels.h>

#include <math.h>
#include <string.h>

enum { SMALL_SIDE = 96, LOAD_SIDE = 512, FLOORS = 16 };

static const char *separator = "{";

static void put(const char *prefix, const char *key, double figure) {
    printf("%s\n  \"%s%s\": %.6g", separator, prefix, key, figure);
    separator = ",";
}

static director_level *town_of_side(uint32_t side) {
    director_level *town = generate_level(side, 1);
    require(town != NULL, "out of memory");
    return town;
}

static director_level *read_mesh(const char *path) {
    char message[1024] = "";
    director_level *level;
    require(director_level_read(path, NULL, &level, message, sizeof message) == DIRECTOR_OK,
            message);
    return level;
}

static double report_placement(const char *name, director_level *level, bool quick) {
    mesh_placement_figures figures = measure_mesh_placement(level, quick ? 40 : 400);
    put(name, "_place_vs_detour", figures.detour / figures.ours);
    put(name, "_placement_us", figures.ours);
    put(name, "_detour_placement_us", figures.detour);
    put(name, "_spots_that_detour_accepts", figures.ours_accepted);
    put(name, "_detour_spots_that_we_accept", figures.detour_accepted);
    director_level_release(level);
    return figures.detour / figures.ours;
}

static void report_detour(const char *path, bool quick) {
    if (path) {
        report_placement("mesh", read_mesh(path), quick);
        return;
    }
    director_level *town = town_of_side(SMALL_SIDE);
    double in_town = report_placement("town", town_as_mesh(town), quick);
    double in_dungeon = report_placement(
        "dungeon", read_mesh(BENCH_DIR "/../../examples/dungeon/level.gltf"), quick);
    put("", "mesh_place_vs_detour", sqrt(in_town * in_dungeon));
    director_level_release(town);
}

/* The game moves on a town's cells, while the director is given that town's mesh. */
static director_level *towns[2], *meshes[2];

static void *open_on_mesh(const game *world) {
    game on_mesh = *world;
    on_mesh.scene.level = meshes[world->scene.level == towns[1]];
    return our_director.open(&on_mesh);
}

static void report_growth(bool quick) {
    contender on_mesh = our_director;
    on_mesh.open = open_on_mesh;
    lane lanes[2];
    for (int i = 0; i < 2; i++) {
        towns[i] = town_of_side(i ? 10 * SMALL_SIDE : SMALL_SIDE);
        meshes[i] = town_as_mesh(towns[i]);
        lanes[i] = (lane){&on_mesh, {towns[i], REFERENCE_CROWD}};
    }
    race(lanes, 2, quick ? 60 : 300, quick ? 1 : 5);
    put("", "mesh_growth", lanes[1].mean / lanes[0].mean);
    for (int i = 0; i < 2; i++) {
        const outcome *played = &lanes[i].outcome;
        require(played->agents / played->frames > 0.9 * REFERENCE_CROWD,
                "a match on a mesh is short of agents");
        const char *name = i ? "large_mesh_frame" : "small_mesh_frame";
        put(name, "_mean_us", lanes[i].mean);
        put(name, "_median_us", lanes[i].median);
        put(name, "_p999_us", lanes[i].tail);
        put(name, "_worst_us", lanes[i].worst);
        director_level_release(meshes[i]);
        director_level_release(towns[i]);
    }
}

static const heavy_load heavy_loads[] = {
    {"many_queues", 64, .queues = 50, .size = 1, .radius = 30, .min = 10, .kills = 20},
    {"wrong_radius", 4, .queues = 3, .size = 1, .radius = 3000, .min = 10, .kills = 1},
    {"wide_bodies", 4, .queues = 3, .size = 2, .radius = 30, .min = 10, .kills = 1},
};

/* It wants 60 spawns a step, far more than the budget can find. */
static const heavy_load whole_budget = {"budget",     4,         .queues = 200, .size = 1,
                                        .radius = 30, .min = 10, .kills = 100};

static double report_space(const char *space, const director_level *town, director_level *level,
                           int steps, int runs) {
    double worst = 0;
    for (size_t i = 0; i < sizeof heavy_loads / sizeof *heavy_loads; i++) {
        load_figures figures = measure_load(&heavy_loads[i], town, level, steps, runs);
        char name[64];
        (void)snprintf(name, sizeof name, "%s_%s", space, heavy_loads[i].name);
        require(figures.spawns > 0, "a heavy load got no spawns");
        put(name, "_worst_us", figures.worst);
        put(name, "_median_us", figures.median);
        put(name, "_spawns", figures.spawns);
        worst = fmax(worst, figures.worst);
    }
    put(space, "_worst_step_us", worst);
    director_level_release(level);
    return worst;
}

static void report_loads(bool quick) {
    int steps = quick ? 50 : 200, runs = quick ? 1 : 5;
    director_level *town = town_of_side(LOAD_SIDE);
    double budget = measure_load(&whole_budget, town, town, steps, runs).median;
    double worst = report_space("grid", town, town_with_floors(town, FLOORS), steps, runs);
    worst = fmax(worst, report_space("heights", town, town_with_heights(town), steps, runs));
    worst = fmax(worst, report_space("mesh", town, town_as_mesh(town), steps, runs));
    worst = fmax(worst, report_space("spots", town, town_as_spots(town), steps, runs));
    put("", "budget_step_us", budget);
    put("", "worst_step_vs_budget", worst / budget);
    director_level_release(town);
}

static void report_changes(bool quick) {
    for (int large = 0; large < 2; large++) {
        const char *name = large ? "large" : "small";
        director_level *town = town_of_side(large ? LOAD_SIDE : LOAD_SIDE / 4);
        change_figures digging = measure_digging(town, quick ? 20 : 500);
        put(name, "_first_dig_us", digging.first);
        put(name, "_dig_us", digging.median);
        put(name, "_worst_dig_us", digging.worst);
        put(name, "_tile_us", measure_tiles(town, false, quick ? 1 : 21).median);
        change_figures tiles = measure_tiles(town, true, quick ? 1 : 101);
        put(name, "_tile_with_flow_us", tiles.median);
        put(name, "_worst_tile_with_flow_us", tiles.worst);
        put(name, "_move_us", measure_moves(town, true, quick ? 1 : 21).median);
        put(name, "_flat_move_us", measure_moves(town, false, quick ? 1 : 21).median);
        director_level_release(town);
    }
}

int main(int count, char **arguments) {
    const char *mesh = NULL, *only = NULL;
    bool quick = false;
    for (int i = 1; i < count; i++) {
        if (strcmp(arguments[i], "--mesh") == 0 && i + 1 < count)
            mesh = arguments[++i];
        else if (strcmp(arguments[i], "--only") == 0 && i + 1 < count)
            only = arguments[++i];
        else if (strcmp(arguments[i], "--quick") == 0)
            quick = true;
        else
            require(false, "usage: director_bench_search [--quick] [--mesh FILE] [--only PART]");
    }
    if (!only || strcmp(only, "detour") == 0)
        report_detour(mesh, quick);
    if (!only || strcmp(only, "growth") == 0)
        report_growth(quick);
    if (!only || strcmp(only, "loads") == 0)
        report_loads(quick);
    if (!only || strcmp(only, "changes") == 0)
        report_changes(quick);
    require(*separator != '{', "the parts are detour, growth, loads and changes");
    puts("\n}");
    return 0;
}
