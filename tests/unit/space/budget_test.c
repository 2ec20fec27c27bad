/* Searches share one budget and go on from step to step, on every kind of space. */
#include "bindings/c/handle.h"
#include "core/space/grid/grid_parts.h"
#include "core/space/mesh/mesh_parts.h"
#include "core/space/spots/spots_parts.h"
#include "tests/unit/space/mesh_kit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEMPO "director.tempo { { 'on', duration = math.huge } } "
#define LURKER                                                                                  \
    "director.kind('lurker', { only = 'lair' }) director.queue('lurkers', { kinds = 'lurker', " \
    "cap = 1 }) "

typedef enum space_kind { FLAT, HEIGHTS, MESH, SPOTS, SPACE_KINDS } space_kind;

/* A corridor runs east along the top, and then winds down the last 20 columns to the lair. */
enum { WIDTH = 120, DEPTH = 119, MOUTH = 100, SMALL_BUDGET = 2000 };

static bool is_corridor(int x, int y) {
    if (x < 0 || y < 0 || x >= WIDTH || y >= DEPTH)
        return false;
    return y == 0 || (x >= MOUTH && (y % 2 == 0 || x == (y % 4 == 1 ? WIDTH - 1 : MOUTH)));
}

static director_level_builder *begin_grid(bool has_heights) {
    static uint8_t cells[DEPTH][WIDTH];
    static float heights[DEPTH][WIDTH];
    for (int y = 0; y < DEPTH; y++)
        for (int x = 0; x < WIDTH; x++) {
            cells[y][x] = is_corridor(x, y) ? 0 : DIRECTOR_CELL_BLOCKED | DIRECTOR_CELL_OPAQUE;
            heights[y][x] = (float)y / 100;
        }
    director_grid grid;
    director_grid_init(&grid, sizeof grid);
    grid.width = WIDTH;
    grid.height = DEPTH;
    grid.cells = cells[0];
    grid.heights = has_heights ? heights[0] : NULL;
    director_level_builder *builder;
    assert_int_equal(director_level_begin(&grid, &builder, NULL, 0), DIRECTOR_OK);
    return builder;
}

/* The gate is one square near the mouth, where a flood from the player passes first. */
enum { GATE_X = 110 };

static director_level_builder *begin_mesh(void) {
    director_level_builder *builder = kit_begin();
    for (int i = 0; i < WIDTH * DEPTH; i++) {
        int x = i % WIDTH, y = i / WIDTH;
        director_geometry part = kit_part(i == GATE_X ? "gate" : "", "");
        if (is_corridor(x, y))
            kit_ramp(builder, &part, x, y, x + 1, y + 1, 0, 0);
    }
    return builder;
}

static director_level_builder *begin_spots(director_walks walks) {
    director_spot_space space;
    director_spot_space_init(&space, sizeof space);
    space.walks = walks;
    director_level_builder *builder;
    assert_int_equal(director_level_begin_spots(&space, &builder, NULL, 0), DIRECTOR_OK);
    return builder;
}

static void add_spot(director_level_builder *builder, int x, int y, bool has_edges) {
    director_spot spot;
    director_spot_id neighbours[4];
    director_spot_init(&spot, sizeof spot);
    spot.id = 1 + y * WIDTH + x;
    spot.x = x + 0.5;
    spot.y = y + 0.5;
    spot.neighbours = neighbours;
    for (int way = 0; has_edges && way < 4; way++) {
        int east = (way == 0) - (way == 1), south = (way == 2) - (way == 3);
        if (is_corridor(x + east, y + south))
            neighbours[spot.neighbour_count++] = spot.id + (director_spot_id)south * WIDTH + east;
    }
    assert_int_equal(director_level_add_spot(builder, &spot), DIRECTOR_OK);
}

static director_level_builder *begin_corridor(space_kind kind) {
    if (kind != SPOTS)
        return kind == MESH ? begin_mesh() : begin_grid(kind == HEIGHTS);
    director_level_builder *builder = begin_spots(DIRECTOR_WALKS_EDGES);
    for (int i = 0; i < WIDTH * DEPTH; i++)
        if (is_corridor(i % WIDTH, i / WIDTH))
            add_spot(builder, i % WIDTH, i / WIDTH, true);
    return builder;
}

static stage *open_with_budget(uint32_t budget, const char *rules) {
    director_config config;
    director_config_init(&config, sizeof config);
    config.placement_budget = budget;
    return stage_open_with(&config, rules);
}

/* `walk` is about 50 more than the way from the lair to the mouth, which on a mesh cuts corners. */
static stage *open_corridor(space_kind kind, const char *rules) {
    char script[1024];
    (void)snprintf(
        script, sizeof script,
        TEMPO "director.area { min = 1, radius = 200, sight = 0, walk = %d, despawn = 1e6 } %s",
        kind == MESH ? 1190 : 1305, rules);
    stage *set = open_with_budget(SMALL_BUDGET, script);
    director_level_builder *builder = begin_corridor(kind);
    const double corners[] = {0, DEPTH - 1, WIDTH, DEPTH - 1, WIDTH, DEPTH, 0, DEPTH};
    director_zone lair;
    director_zone_init(&lair, sizeof lair);
    lair.tag = "lair";
    lair.points = corners;
    lair.point_count = 4;
    assert_int_equal(director_level_add_zone(builder, &lair), DIRECTOR_OK);
    kit_enter(set, builder, MOUTH + 0.5, 0.5, 0);
    return set;
}

static void pace(stage *set, int step) {
    assert_ok(set, director_set_player(set->match, 1, MOUTH + 0.5 - abs(step % 16 - 8), 0.5, 0, 0));
    stage_tick(set, 0.1);
}

static bool is_flooding(stage *set) {
    return strstr(stage_why(set, "lurkers"), "working out a long walk");
}

static void run_until_flooding(stage *set) {
    for (int step = 0; step < 300 && !is_flooding(set); step++)
        stage_tick(set, 0.1);
    assert_true(is_flooding(set));
}

static void restore_from(stage *twin, stage *set) {
    const void *bytes;
    size_t length;
    assert_ok(set, director_save(set->match, &bytes, &length));
    assert_ok(twin, director_restore(twin->match, bytes, length));
}

TEST(a_long_walk_takes_several_steps_and_goes_on_the_same_after_a_restore) {
    for (space_kind kind = 0; kind < SPACE_KINDS; kind++) {
        stage *set = open_corridor(kind, LURKER), *twin = open_corridor(kind, LURKER);
        int flooding = 0;
        for (int step = 0; step < 600 && !stage_count(set, DIRECTOR_SPAWN, NULL); step++) {
            if (is_flooding(set) && flooding++ % 3 == 0)
                restore_from(twin, set);
            pace(set, step);
            pace(twin, step);
            assert_int_equal(stage_hash(twin), stage_hash(set));
        }
        assert_true(flooding >= 2);
        assert_true(stage_nth(set, DIRECTOR_SPAWN, "lurker", 0)->y >= DEPTH - 1);
        stage_close(twin);
        stage_close(set);
    }
}

/* A measure of how far the flood has really been filled, whatever has been paid for. */
static int64_t flood_filled(const stage *set, space_kind kind) {
    const dr_space *space = set->match->match->space;
    if (kind == SPOTS)
        return ((const dr_spots_space *)space)->flood.trails.frontier.count;
    return kind == MESH ? ((const dr_mesh_space *)space)->flood.walks.walker.work
                        : ((const dr_grid_space *)space)->flood.work;
}

TEST(a_restore_leaves_no_flood_for_a_step_to_refill) {
    for (space_kind kind = 0; kind < SPACE_KINDS; kind++) {
        stage *set = open_corridor(kind, LURKER), *twin = open_corridor(kind, LURKER);
        run_until_flooding(set);
        stage_tick(set, 0.1);
        restore_from(twin, set);
        assert_true(flood_filled(set, kind) > 0);
        assert_int_equal(flood_filled(twin, kind), flood_filled(set, kind));
        stage_close(twin);
        stage_close(set);
    }
}

TEST(what_a_player_walks_during_a_flood_counts_toward_the_walk) {
    for (space_kind kind = 0; kind < SPACE_KINDS; kind++) {
        stage *set = open_corridor(kind, LURKER);
        run_until_flooding(set);
        assert_ok(set, director_set_player(set->match, 1, 0.5, 0.5, 0, 0));
        stage_run(set, 30);
        assert_int_equal(stage_count(set, DIRECTOR_SPAWN, NULL), 0);
        assert_ok(set, director_set_player(set->match, 1, MOUTH - 20, 0.5, 0, 0));
        stage_run(set, 90);
        assert_int_equal(stage_count(set, DIRECTOR_SPAWN, NULL), 1);
        stage_close(set);
    }
}

static void shut_gate(stage *set, space_kind kind) {
    if (kind == MESH)
        assert_ok(set, director_set_area(set->match, "gate", false));
    else if (kind == SPOTS)
        assert_ok(set, director_remove_spots(set->match, &(director_spot_id){1 + GATE_X}, 1));
    else
        assert_ok(set, director_set_cell(set->match, GATE_X, 0, 0, DIRECTOR_CELL_BLOCKED));
}

TEST(a_gate_that_shuts_behind_a_flood_is_noticed) {
    for (space_kind kind = 0; kind < SPACE_KINDS; kind++) {
        stage *set = open_corridor(kind, LURKER);
        run_until_flooding(set);
        stage_tick(set, 0.1);
        shut_gate(set, kind);
        stage_run(set, 30);
        assert_int_equal(stage_count(set, DIRECTOR_SPAWN, NULL), 0);
        stage_close(set);
    }
}

TEST(a_search_ends_even_if_the_level_changes_under_every_flood) {
    stage *set = open_corridor(HEIGHTS, LURKER);
    for (int step = 0; step < 600 && !strstr(stage_why(set, "lurkers"), "no cell"); step++) {
        assert_ok(set, director_set_cell(set->match, 50, 50, 0, step % 2 * DIRECTOR_CELL_BLOCKED));
        stage_tick(set, 0.1);
    }
    assert_non_null(strstr(stage_why(set, "lurkers"), "20 unreachable"));
    stage_run(set, 30);
    assert_int_equal(stage_count(set, DIRECTOR_SPAWN, NULL), 1);
    stage_close(set);
}

TEST(kinds_that_need_different_floods_take_turns) {
    for (space_kind kind = HEIGHTS; kind < SPACE_KINDS; kind++) {
        stage *set =
            open_corridor(kind, "for i = 1, 3 do "
                                "director.kind('k' .. i, { only = 'lair', climb = i }) "
                                "director.queue('q' .. i, { kinds = 'k' .. i, cap = 1 }) end");
        bool has_waited = false;
        for (int step = 0; step < 1500 && stage_count(set, DIRECTOR_SPAWN, NULL) < 3; step++) {
            pace(set, step);
            for (char name[] = "q1"; name[1] <= '3'; name[1]++)
                has_waited |= strstr(stage_why(set, name), "its turn to work out") != NULL;
        }
        assert_int_equal(stage_count(set, DIRECTOR_SPAWN, NULL), 3);
        assert_true(has_waited);
        stage_close(set);
    }
}

/* The third lap of the corridor begins 42 from the mouth, less the corners that a mesh cuts. */
TEST(a_walk_by_way_of_an_earlier_member_keeps_to_the_limit) {
    for (space_kind kind = 0; kind < SPACE_KINDS; kind++) {
        stage *set =
            stage_open(TEMPO "director.area { min = 5, radius = 30, sight = 0, walk = 54 } "
                             "director.kind('rat', { radius = 0.1 })");
        kit_enter(set, begin_corridor(kind), MOUTH + 0.5, 0.5, 0);
        double farthest = 0;
        for (int turn = 0; turn < 30; turn++) {
            size_t n = stage_count(set, DIRECTOR_SPAWN, NULL);
            stage_eval(set, "director.spawn('rat', { count = 12 })");
            stage_run(set, 0.3);
            for (; n < stage_count(set, DIRECTOR_SPAWN, NULL); n++) {
                const staged_command *spawn = stage_nth(set, DIRECTOR_SPAWN, NULL, n);
                assert_true(spawn->y <= 5);
                farthest = spawn->y >= 4 && spawn->x > farthest ? spawn->x : farthest;
            }
            stage_kill_all(set);
        }
        assert_near(farthest, kind == MESH ? 115 : 112.5, kind == MESH ? 1.5 : 0);
        stage_close(set);
    }
}

/* Here no walk needs a flood, which would answer for the later members. */
TEST(a_walk_round_a_corner_of_a_mesh_by_way_of_an_earlier_member_keeps_to_the_limit) {
    stage *set = stage_open(TEMPO "director.area { min = 20, radius = 30, sight = 0, walk = 30 } "
                                  "director.kind('rat')");
    director_level_builder *builder = kit_begin();
    director_geometry part = kit_part("", "");
    kit_ramp(builder, &part, 0, 0, 18, 2, 0, 0);
    kit_ramp(builder, &part, 18, 0, 20, 40, 0, 0);
    kit_enter(set, builder, 1, 2, 0);
    stage_eval(set, "director.spawn('rat', { count = 30 })");
    stage_run(set, 1);
    double farthest = 0;
    for (size_t n = 0; n < stage_count(set, DIRECTOR_SPAWN, NULL); n++) {
        double y = stage_nth(set, DIRECTOR_SPAWN, NULL, n)->y;
        farthest = y > farthest ? y : farthest;
    }
    assert_near(farthest, 14.5, 0.5);
    stage_close(set);
}

static void check_mobs_with_restores(space_kind kind, const char *mobs) {
    const char *rules = TEMPO "director.area { min = 60, radius = 200, sight = 0, walk = 2000, "
                              "despawn = 1e6 } director.limits { agents = 999 } "
                              "director.kind('rat', { radius = 0.1 })";
    stage *set = stage_open(rules), *twin = stage_open(rules);
    kit_enter(set, begin_corridor(kind), MOUTH + 0.5, 0.5, 0);
    kit_enter(twin, begin_corridor(kind), MOUTH + 0.5, 0.5, 0);
    stage_eval(set, mobs);
    for (int step = 0; step < 100 && stage_count(set, DIRECTOR_SPAWN, NULL) < 400; step++) {
        if (step % 4 == 0)
            restore_from(twin, set);
        pace(set, step);
        pace(twin, step);
        assert_int_equal(stage_hash(twin), stage_hash(set));
    }
    /* Among spots each long walk is a search of its own, so there they take much longer. */
    assert_in_range(stage_count(set, DIRECTOR_SPAWN, NULL), kind == SPOTS ? 1 : 400, 400);
    stage_close(twin);
    stage_close(set);
}

TEST(large_mobs_come_whole_by_long_walks_and_go_on_the_same_after_a_restore) {
    for (space_kind kind = 0; kind < SPACE_KINDS; kind++) {
        check_mobs_with_restores(kind, "director.spawn('rat', { count = 400 })");
        check_mobs_with_restores(kind, "for i = 1, 8 do director.spawn('rat', { count = 50 }) end");
    }
}

static bool count_and_allow(void *count, const director_candidate *candidate) {
    (void)candidate;
    ++*(int *)count;
    return false;
}

TEST(fifty_queues_and_a_mob_keep_to_one_budget_and_each_gets_its_turn) {
    enum { BUDGET = 5000, WORK_OF_A_VETO = 500 };
    int asked = 0;
    director_config config;
    director_config_init(&config, sizeof config);
    config.placement_budget = BUDGET;
    config.veto = count_and_allow;
    config.veto_user = &asked;
    stage *set = stage_open_with(
        &config, TEMPO "director.limits { agents = 1000 } director.kind('mob') for i = 1, 50 do "
                       "director.kind('k' .. i) director.queue('q' .. i, "
                       "{ kinds = 'k' .. i, cap = 99, every = 0.1, priority = -i }) end");
    stage_eval(set, "for i = 1, 40 do director.spawn('mob', { count = 9 }) end");
    stage_tick(set, 0.1);
    assert_non_null(strstr(stage_why(set, "q50"), "waiting its turn"));
    for (int step = 0; step < 60; step++) {
        asked = 0;
        stage_tick(set, 0.1);
        assert_in_range(asked, 1, BUDGET / WORK_OF_A_VETO + 1);
    }
    for (int i = 1; i <= 50; i++) {
        char kind[16];
        (void)snprintf(kind, sizeof kind, "k%d", i);
        if (!stage_count(set, DIRECTOR_SPAWN, kind))
            fail_msg("%s never came: %s", kind, stage_why(set, NULL));
    }
    assert_true(stage_count(set, DIRECTOR_SPAWN, "mob") > 60);
    stage_close(set);
}

TEST(a_radius_in_the_wrong_units_is_warned_of_and_still_gets_spawns) {
    for (space_kind kind = 0; kind < SPACE_KINDS; kind++) {
        stage *set = stage_open(TEMPO "director.area { min = 10, radius = 3000, sight = 0 } "
                                      "director.kind('walker') director.queue('all', { cap = 3 })");
        kit_enter(set, begin_corridor(kind), 0.5, 0.5, 0);
        stage_run(set, 10);
        assert_int_equal(stage_count(set, DIRECTOR_SPAWN, NULL), 3);
        assert_non_null(strstr(set->log, "area.radius is 3000, which is 3000 times"));
        stage_close(set);
    }
}

TEST(a_large_flood_need_not_grow_when_it_starts_further_from_the_edge) {
    static const uint8_t cells[700 * 700];
    director_grid grid;
    director_grid_init(&grid, sizeof grid);
    grid.width = grid.height = 700;
    grid.cells = cells;
    director_level_builder *builder;
    assert_int_equal(director_level_begin(&grid, &builder, NULL, 0), DIRECTOR_OK);
    stage *set = stage_open(TEMPO);
    kit_enter(set, builder, 0.5, 0.5, 0);
    dr_grid_space *space = (dr_grid_space *)set->match->match->space;
    dr_gait gait = dr_gait_of(&space->terrain, &(dr_body){.moves = DIRECTOR_MOVES_WALK}, 1);
    dr_flood_plan plan = {{0, 0, 0}, 300, 600, dr_gait_key(&gait)};
    dr_flood_fill(&space->flood, &gait, space->base.memory, &plan, 1);
    uint32_t room = space->flood.cells.capacity;
    plan.start = (dr_cell){350, 350, 0};
    dr_flood_fill(&space->flood, &gait, space->base.memory, &plan, 1);
    assert_int_equal(space->flood.cells.count, 603 * 603);
    assert_int_equal(space->flood.cells.capacity, room);
    stage_close(set);
}

static void check_each_spot_is_tried_once(int side, const char *area, const char *outcome) {
    char rules[256];
    (void)snprintf(
        rules, sizeof rules,
        TEMPO "director.area %s director.kind('walker') director.queue('all', { cap = 1 })", area);
    stage *set = stage_open(rules);
    director_level_builder *builder = begin_spots(DIRECTOR_WALKS_STRAIGHT);
    for (int i = 0; i < side * side; i++)
        add_spot(builder, i % side, i / side, false);
    kit_enter(set, builder, 0.5, 0.5, 0);
    stage_tick(set, 0.1);
    assert_non_null(strstr(stage_why(set, "all"), "searching"));
    stage_run(set, 5);
    assert_contains(stage_why(set, "all"), outcome);
    stage_close(set);
}

/* The first are near enough to sort a band at a time, and the second are taken in slices. */
TEST(a_pass_over_very_many_spots_tries_each_once) {
    check_each_spot_is_tried_once(35, "{ min = 49, radius = 50 }", "no cell: 1225 too near");
    check_each_spot_is_tried_once(80, "{ min = 199, radius = 200 }", "no cell: 6400 too near");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_walk_takes_several_steps_and_goes_on_the_same_after_a_restore),
        cmocka_unit_test(a_restore_leaves_no_flood_for_a_step_to_refill),
        cmocka_unit_test(what_a_player_walks_during_a_flood_counts_toward_the_walk),
        cmocka_unit_test(a_gate_that_shuts_behind_a_flood_is_noticed),
        cmocka_unit_test(a_search_ends_even_if_the_level_changes_under_every_flood),
        cmocka_unit_test(kinds_that_need_different_floods_take_turns),
        cmocka_unit_test(a_walk_by_way_of_an_earlier_member_keeps_to_the_limit),
        cmocka_unit_test(
            a_walk_round_a_corner_of_a_mesh_by_way_of_an_earlier_member_keeps_to_the_limit),
        cmocka_unit_test(large_mobs_come_whole_by_long_walks_and_go_on_the_same_after_a_restore),
        cmocka_unit_test(fifty_queues_and_a_mob_keep_to_one_budget_and_each_gets_its_turn),
        cmocka_unit_test(a_radius_in_the_wrong_units_is_warned_of_and_still_gets_spawns),
        cmocka_unit_test(a_large_flood_need_not_grow_when_it_starts_further_from_the_edge),
        cmocka_unit_test(a_pass_over_very_many_spots_tries_each_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
