/* A level that a match has changed is the same as one built afresh with the same content. */
#include "tests/unit/space/terraced_level.h"
#include "tests/unit/support/stage.h"

#include <stdlib.h>

#define RULES                                                                       \
    "director.area { min = 2, radius = 14, sight = 50, walk = 60, despawn = 1e6 } " \
    "director.tempo { { 'on', duration = math.huge } } director.kind('walker') "    \
    "director.queue('all', { cap = 40, every = 0.1 })"

enum { MOST_PATCH = 6, CHANGES = 30, MOVES = 10 };
enum { WALL = DIRECTOR_CELL_BLOCKED | DIRECTOR_CELL_OPAQUE };

static uint64_t seed_count(void) {
    const char *given = getenv("DIRECTOR_SEEDS");
    return given ? strtoull(given, NULL, 10) : 10;
}

static uint32_t below(dr_random *random, uint32_t bound) {
    return (uint32_t)dr_random_below(random, bound);
}

/* With another level's cells, heights, links and markers. */
static director_level_builder *begin_like(const director_level *level) {
    director_level_builder *builder;
    assert_int_equal(director_level_begin(director_level_grid(level), &builder, NULL, 0), 0);
    for (size_t i = 0; director_level_link(level, i); i++)
        director_level_add_link(builder, director_level_link(level, i));
    for (size_t i = 0; director_level_marker(level, i); i++)
        director_level_add_marker(builder, director_level_marker(level, i));
    return builder;
}

static director_level *finished(director_level_builder *builder) {
    director_level *level;
    assert_int_equal(director_level_finish(builder, &level, NULL, 0), DIRECTOR_OK);
    return level;
}

/* With one or two starts, and half of the time an exit. */
static director_level *marked_level(dr_random *random) {
    director_level *bare = terraced_level(random, 1);
    const director_grid *grid = director_level_grid(bare);
    director_level_builder *builder = begin_like(bare);
    director_marker marker;
    director_marker_init(&marker, sizeof marker);
    for (int i = 0; i < 3; i++) {
        marker.tag = i < 2 ? "start" : "exit";
        marker.x = grid->origin_x + below(random, grid->width) + 0.5;
        marker.y = below(random, grid->height) + 0.5;
        marker.z = 6.0 * below(random, 2);
        if (i == 0 || below(random, 2))
            director_level_add_marker(builder, &marker);
    }
    director_level_release(bare);
    return finished(builder);
}

static stage *open_on(director_level *level) {
    stage *set = stage_open(RULES);
    assert_ok(set, director_set_level(set->match, level));
    assert_ok(set, director_set_player(set->match, 1, 6.5, 12.5, 0, 0));
    return set;
}

static void assert_as_built_afresh(const director_level *level) {
    const director_grid *grid = director_level_grid(level);
    director_level *fresh = finished(begin_like(level));
    assert_int_equal(director_level_hash(level), director_level_hash(fresh));
    assert_near(director_level_length(level), director_level_length(fresh), 0);
    for (uint32_t i = 0; i < grid->width * grid->height * grid->floors; i++) {
        int32_t x = (int32_t)(i % grid->width), y = (int32_t)(i / grid->width % grid->height);
        int32_t floor = (int32_t)(i / grid->width / grid->height);
        assert_near(director_level_flow(level, x, y, floor),
                    director_level_flow(fresh, x, y, floor), 0);
    }
    director_level_release(fresh);
}

/* The same random state makes the same change to each match. It ends by computing flow. */
static void change_ground(stage *set, dr_random random) {
    static const uint8_t flags[] = {
        0, 0, 0, WALL, WALL | DIRECTOR_CELL_DOOR, DIRECTOR_CELL_NO_FLOOR, DIRECTOR_CELL_WATER};
    const director_grid grid = *director_level_grid(director_get_level(set->match));
    uint8_t cells[MOST_PATCH * MOST_PATCH];
    float heights[MOST_PATCH * MOST_PATCH];
    director_patch patch = {sizeof patch};
    patch.width = 1 + below(&random, MOST_PATCH);
    patch.height = 1 + below(&random, MOST_PATCH);
    patch.x = (int32_t)below(&random, grid.width - patch.width + 1);
    patch.y = (int32_t)below(&random, grid.height - patch.height + 1);
    patch.floor = (int32_t)below(&random, grid.floors);
    for (uint32_t i = 0; i < patch.width * patch.height; i++) {
        cells[i] = flags[below(&random, sizeof flags)];
        heights[i] = i && below(&random, 3) ? heights[i - 1] : 0.5F * (float)below(&random, 8);
    }
    patch.cells = below(&random, 2) ? cells : NULL;
    patch.heights = below(&random, 4) ? heights : NULL;
    if (below(&random, 4) == 0)
        assert_ok(set, director_set_link(set->match, "gate", below(&random, 2)));
    assert_ok(set, director_set_cell(set->match, (int32_t)below(&random, grid.width), patch.y, 0,
                                     flags[below(&random, sizeof flags)]));
    assert_ok(set, director_set_cells(set->match, &patch));
    assert_ok(set, director_recompute_flow(set->match));
    const director_grid *now = director_level_grid(director_get_level(set->match));
    size_t first = ((size_t)patch.floor * grid.height + (size_t)patch.y) * grid.width + patch.x;
    assert_true(!patch.heights || now->heights[first] == heights[0]);
    assert_true(!patch.cells || (now->cells[first] | 1) == (cells[0] | 1));
}

static stage *restored_from(stage *set) {
    const void *bytes;
    size_t length;
    stage *copy = stage_open(RULES);
    assert_ok(set, director_save(set->match, &bytes, &length));
    assert_ok(copy, director_restore(copy->match, bytes, length));
    return copy;
}

/* The twin's level is held by someone else at each change, so it is copied each time. */
TEST(changed_ground_is_as_built_afresh_and_leaves_a_shared_level_alone) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        dr_random random = {seed};
        director_level *given = marked_level(&random);
        uint64_t given_hash = director_level_hash(given);
        stage *set = open_on(given), *twin = open_on(given);
        for (int i = 0; i < CHANGES; i++) {
            dr_random choices = {dr_random_bits(&random)};
            director_level *held = director_level_retain(director_get_level(twin->match));
            uint64_t held_hash = director_level_hash(held);
            change_ground(set, choices);
            change_ground(twin, choices);
            assert_int_equal(director_level_hash(held), held_hash);
            director_level_release(held);
            assert_as_built_afresh(director_get_level(set->match));
            stage_run(set, 0.1);
            stage_run(twin, 0.1);
            assert_int_equal(stage_hash(set), stage_hash(twin));
            if (i % 10 != 9)
                continue;
            const char *length = stage_eval(set, "director.level.length()");
            double ours = strtod(length, NULL);
            stage_close(twin);
            twin = restored_from(set);
            assert_near(strtod(stage_eval(twin, "director.level.length()"), NULL), ours, 0);
        }
        assert_int_equal(director_level_hash(given), given_hash);
        assert_as_built_afresh(given);
        director_level_release(given);
        stage_close(twin);
        stage_close(set);
    }
}

/* Walls come in, so the moves are short, but for the last. */
TEST(a_moved_grid_is_as_built_afresh_and_leaves_a_shared_level_alone) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        dr_random random = {seed};
        director_level *given = marked_level(&random);
        const director_grid *grid = director_level_grid(given);
        stage *set = open_on(given);
        for (int i = 0; i <= MOVES; i++) {
            uint32_t most = i < MOVES ? 2 : grid->width + 2;
            for (uint32_t walls = below(&random, 4); walls > 0; walls--)
                assert_ok(set, director_set_cell(set->match, (int32_t)below(&random, grid->width),
                                                 (int32_t)below(&random, grid->height), 0,
                                                 below(&random, 2) ? WALL : 0));
            int32_t x = (int32_t)below(&random, 2 * most + 1) - (int32_t)most;
            int32_t y = (int32_t)below(&random, 2 * most + 1) - (int32_t)most;
            assert_ok(set, director_move_grid(set->match, x, y));
            assert_as_built_afresh(director_get_level(set->match));
            assert_ok(set, director_set_cells(set->match,
                                              &(director_patch){sizeof(director_patch), 9, 9, 0, 1,
                                                                1, NULL, (float[]){(float)i / 4}}));
            assert_as_built_afresh(director_get_level(set->match));
        }
        assert_as_built_afresh(given);
        director_level_release(given);
        stage_close(set);
    }
}

static stage *open_on_a_field(test_heap *heap, uint32_t side) {
    director_config config;
    director_config_init(&config, sizeof config);
    config.allocator = test_allocator(heap);
    stage *set = stage_open_with(&config, RULES);
    director_grid grid;
    director_grid_init(&grid, sizeof grid);
    grid.width = grid.height = side;
    float *heights = calloc((size_t)side * side, sizeof *heights);
    grid.heights = heights;
    director_level_builder *builder;
    assert_int_equal(director_level_begin(&grid, &builder, NULL, 0), DIRECTOR_OK);
    director_level_add_marker(builder, &(director_marker){sizeof(director_marker), "start", ""});
    director_level *level = finished(builder);
    assert_ok(set, director_set_level(set->match, level));
    assert_ok(set, director_set_player(set->match, 1, 6.5, 12.5, 0, 0));
    director_level_release(level);
    free(heights);
    return set;
}

static director_status raise_column(stage *set, int32_t x, float height) {
    float heights[32];
    for (size_t i = 0; i < 32; i++)
        heights[i] = height;
    return director_set_cells(
        set->match, &(director_patch){sizeof(director_patch), x, 0, 0, 1, 32, NULL, heights});
}

TEST(only_the_first_change_copies_the_level_and_the_next_step_respects_each) {
    test_heap heap = {0};
    stage *set = open_on_a_field(&heap, 32);
    assert_ok(set, raise_column(set, 30, 0.25F));
    const director_level *own = director_get_level(set->match);
    stage_run(set, 0.5);
    assert_int_equal(stage_count(set, DIRECTOR_SPAWN, NULL), 0);
    assert_ok(set, raise_column(set, 9, 9));
    stage_run(set, 1);
    assert_int_equal(stage_count(set, DIRECTOR_SPAWN, NULL), 0); /* hidden, but with no way */
    assert_ok(set, director_set_cells(set->match, &(director_patch){sizeof(director_patch), 9, 0, 0,
                                                                    1, 1, NULL, (float[]){0}}));
    stage_run(set, 3);
    size_t spawned = stage_count(set, DIRECTOR_SPAWN, NULL);
    assert_true(spawned > 0 && spawned < 40);
    assert_ok(set, raise_column(set, 9, 9));
    stage_run(set, 1);
    assert_int_equal(stage_count(set, DIRECTOR_SPAWN, NULL), spawned);
    assert_ptr_equal(director_get_level(set->match), own);
    stage_close(set);
}

TEST(a_move_takes_flow_from_a_cell_that_is_no_longer_the_start) {
    test_heap heap = {0};
    stage *set = open_on_a_field(&heap, 32);
    for (int32_t i = 0; i < 4; i++)
        assert_ok(set, director_set_cell(set->match, i % 2, i / 2, 0, WALL));
    assert_ok(set, director_recompute_flow(set->match));
    assert_true(director_level_flow(director_get_level(set->match), 9, 9, 0) > 0);
    assert_ok(set, director_set_cell(set->match, 0, 0, 0, 0));
    assert_ok(set, director_move_grid(set->match, -1, -1));
    assert_true(director_level_flow(director_get_level(set->match), 9, 9, 0) < 0);
    stage_close(set);
}

TEST(a_reload_keeps_the_level_and_builds_no_other) {
    test_heap heap = {0};
    stage *set = open_on_a_field(&heap, 256);
    assert_ok(set, raise_column(set, 30, 9));
    assert_ok(set, director_set_cell(set->match, 1, 1, 0, WALL));
    const director_level *given = director_get_original_level(set->match);
    uint64_t hash = stage_hash(set);
    size_t held = heap.peak_bytes = heap.bytes;
    assert_int_equal(stage_load(set, "error('no')"), DIRECTOR_SCRIPT_ERROR);
    assert_ok(set, stage_load(set, RULES));
    stage_query(set, "agenda");
    assert_true(heap.peak_bytes - held < sizeof(double[256][256]));
    assert_ptr_equal(director_get_original_level(set->match), given);
    assert_int_equal(stage_hash(set), hash);
    stage_close(set);
    assert_int_equal(heap.bytes, 0);
}

TEST(a_change_that_ran_out_of_memory_can_be_made_again) {
    test_heap heap = {0};
    stage *set = open_on_a_field(&heap, 32);
    size_t refusals = 0;
    for (bool refused = true; refused; refusals++) {
        float height = refusals % 2 ? 0 : 9;
        heap.refuse_from = heap.allocations + refusals / 2 + 1;
        heap.refuse_count = 1;
        refused = raise_column(set, 29, height) != DIRECTOR_OK || height > 0;
        heap.refuse_count = 0;
        assert_ok(set, raise_column(set, 29, height));
        assert_ok(set, director_recompute_flow(set->match));
        assert_as_built_afresh(director_get_level(set->match));
    }
    assert_true(refusals > 10);
    stage_close(set);
    assert_int_equal(heap.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changed_ground_is_as_built_afresh_and_leaves_a_shared_level_alone),
        cmocka_unit_test(a_moved_grid_is_as_built_afresh_and_leaves_a_shared_level_alone),
        cmocka_unit_test(only_the_first_change_copies_the_level_and_the_next_step_respects_each),
        cmocka_unit_test(a_move_takes_flow_from_a_cell_that_is_no_longer_the_start),
        cmocka_unit_test(a_reload_keeps_the_level_and_builds_no_other),
        cmocka_unit_test(a_change_that_ran_out_of_memory_can_be_made_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
