/* Thousands of agents, markers and zones: the answers are those of looking at each, and nothing
 * arrives short or late. */
#include "core/base/buffer.h"
#include "core/base/random.h"
#include "tests/unit/support/stage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define RULES                                                                                     \
    "director.tempo { { 'endless', duration = math.huge } }\n"                                    \
    "director.limits { agents = 5000 } director.kind('walker')\n"                                 \
    "director.kind('statue', { keep = true, size = 2 }) director.kind('loot', { hostile = false " \
    "})\n"

enum { CROWD = 1500, SIDE = 200, MARKERS = 10000 };

typedef struct crowd {
    director_agent_id ids[CROWD];
    double x[CROWD], y[CROWD];
} crowd;

static double draw(dr_random *random, double most) {
    return dr_random_between(random, (dr_range){-most, most});
}

static stage *open_roomy(const char *rules) {
    director_config config;
    director_config_init(&config, sizeof config);
    config.max_agents = 5000;
    return stage_open_with(&config, rules);
}

/* Every hundredth is a statue. */
static void adopt_one(stage *set, crowd *agents, int i, dr_random *random, double most) {
    agents->x[i] = draw(random, most);
    agents->y[i] = draw(random, most);
    assert_ok(set, director_adopt(set->match, i % 100 ? "walker" : "statue", agents->x[i],
                                  agents->y[i], 0, &agents->ids[i], NULL));
}

static double ask(stage *set, const char *call, double x, double y, double radius) {
    char code[200];
    dr_format(code, sizeof code, "%s { %f, %f }, %f)", call, x, y, radius);
    return strtod(stage_eval(set, code), NULL);
}

static void check_answers(stage *set, const crowd *agents, double x, double y, double radius) {
    double nearest[2] = {INFINITY, INFINITY}, within = 0;
    for (int i = 0; i < CROWD; i++) {
        double distance = hypot(agents->x[i] - x, agents->y[i] - y);
        nearest[0] = fmin(nearest[0], distance);
        nearest[1] = i % 100 ? nearest[1] : fmin(nearest[1], distance);
        within += distance <= radius;
    }
    assert_ok(set, director_set_player(set->match, 1, x, y, 0, 0));
    assert_near(ask(set, "director.near(", x, y, radius), within, 0);
    assert_near(ask(set, "#director.agents(nil,", x, y, radius), within, 0);
    assert_near(strtod(stage_eval(set, "director.player(1):nearest()"), NULL), nearest[0], 1e-3);
    assert_near(strtod(stage_eval(set, "director.player(1):nearest('statue')"), NULL), nearest[1],
                1e-3);
}

TEST(questions_about_a_crowd_follow_its_comings_goings_and_moves) {
    static crowd agents;
    stage *set = open_roomy(RULES);
    dr_random random = {1};
    for (int i = 0; i < CROWD; i++)
        adopt_one(set, &agents, i, &random, 80);
    for (int turn = 0; turn < 150; turn++) {
        int i = (int)dr_random_below(&random, CROWD);
        double x = round(draw(&random, 100)), y = round(draw(&random, 100));
        check_answers(set, &agents, x, y, (double)dr_random_below(&random, 30));
        if (turn % 2) {
            assert_ok(set, director_agent_killed(set->match, agents.ids[i], 1));
            adopt_one(set, &agents, i, &random, 80);
        } else {
            assert_ok(set, director_move_agent(set->match, agents.ids[i], agents.x[i] = x,
                                               agents.y[i] = y + 1, 0));
        }
        check_answers(set, &agents, x, y, 2);
    }
    stage_close(set);
}

/* The player stands still, so only a change among the agents can change an answer. */
TEST(questions_about_a_few_agents_leave_out_the_harmless_and_the_departed) {
    enum { FEW = 70 };
    director_agent_id ids[FEW] = {0};
    double heights[FEW] = {0};
    stage *set = open_roomy(RULES);
    dr_random random = {3};
    assert_ok(set, director_set_player(set->match, 1, 0, 0, 0, 0));
    for (int turn = 0; turn < 400; turn++) {
        int i = (int)dr_random_below(&random, FEW), within = 0, hostile = 0;
        double z = heights[i] = round(draw(&random, 50)), nearest = INFINITY;
        if (!ids[i]) {
            assert_ok(
                set, director_adopt(set->match, i % 3 ? "walker" : "loot", 0, 0, z, &ids[i], NULL));
        } else if (turn % 2) {
            assert_ok(set, director_move_agent(set->match, ids[i], 0, 0, z));
        } else {
            assert_ok(set, director_agent_removed(set->match, ids[i]));
            ids[i] = 0;
        }
        for (i = 0; i < FEW; i++) {
            if (!ids[i] || i % 3 == 0)
                continue;
            nearest = fmin(nearest, fabs(heights[i]));
            within += fabs(heights[i]) <= 20;
            hostile++;
        }
        assert_true(strtod(stage_eval(set, "director.player(1):nearest()"), NULL) == nearest);
        assert_near(strtod(stage_eval(set, "director.player(1):near(20)"), NULL), within, 0);
        assert_near(strtod(stage_eval(set, "director.player(1):near(1/0)"), NULL), hostile, 0);
    }
    stage_close(set);
}

static void check_all_apart(const stage *set, const char *kind, size_t count) {
    assert_int_equal(stage_count(set, DIRECTOR_SPAWN, kind), count);
    for (const staged_command *a = set->commands; a < set->commands + set->count; a++)
        for (const staged_command *b = set->commands; a->type == DIRECTOR_SPAWN && b < a; b++)
            assert_false(b->type == DIRECTOR_SPAWN && a->x == b->x && a->y == b->y);
}

TEST(a_mob_arrives_whole_beside_a_crowd_and_the_same_after_a_restore) {
    static crowd agents;
    stage *set = open_roomy(RULES), *copy = open_roomy(RULES);
    dr_random random = {2};
    for (int i = 0; i < CROWD; i++)
        adopt_one(set, &agents, i, &random, 40);
    stage_eval(set, "director.spawn('walker', { count = 500, expires = 0.2 })");
    stage_run(set, 0.3);
    const void *bytes;
    size_t length;
    assert_ok(set, director_save(set->match, &bytes, &length));
    assert_ok(copy, director_restore(copy->match, bytes, length));
    stage_run(set, 0.2);
    stage_run(copy, 0.2);
    assert_true(stage_hash(set) == stage_hash(copy));
    assert_contains(stage_why(set, "walker"), "its time is up, and it goes on");
    stage_run(set, 2);
    check_all_apart(set, "walker", 500);
    for (size_t n = 0; n < 500; n++) {
        const staged_command *spawn = stage_nth(set, DIRECTOR_SPAWN, "walker", n);
        for (int i = 0; i < CROWD; i++)
            assert_false(floor(agents.x[i]) == floor(spawn->x) &&
                         floor(agents.y[i]) == floor(spawn->y));
    }
    stage_close(set);
    stage_close(copy);
}

TEST(a_mob_at_one_point_comes_quickly_and_then_takes_the_cells_that_its_first_have_left) {
    enum { CELLS_IN_SPREAD = 441 };
    stage *set = open_roomy(RULES), *copy = open_roomy(RULES);
    stage_eval(set, "director.spawn('walker', { count = 442, at = { 99.5, 0.5 }, spread = 12 })");
    stage_run(set, 0.1);
    const void *bytes;
    size_t length;
    assert_ok(set, director_save(set->match, &bytes, &length));
    assert_ok(copy, director_restore(copy->match, bytes, length));
    stage_run(copy, 0.1);
    stage_run(set, 0.1);
    assert_true(stage_hash(set) == stage_hash(copy));
    assert_in_range(stage_count(set, DIRECTOR_SPAWN, "walker"), 2, CELLS_IN_SPREAD - 1);
    const staged_command *first = stage_nth(set, DIRECTOR_SPAWN, "walker", 0);
    assert_ok(set, director_move_agent(set->match, first->id, 0, 50, 0));
    for (int step = 0; step < 15; step++) {
        stage_tick(set, 0.1);
        assert_null(strstr(stage_why(set, "walker"), "no cell"));
    }
    const staged_command *last = stage_nth(set, DIRECTOR_SPAWN, "walker", CELLS_IN_SPREAD);
    assert_true(last->x == 99.5 && last->y == 0.5);
    stage_close(set);
    stage_close(copy);
}

TEST(fifty_queues_keep_up_with_sixty_four_players_and_avoid_a_distant_ones_camera) {
    stage *set = open_roomy(RULES "for i = 1, 50 do director.queue('q' .. i, "
                                  "{ kinds = 'walker', cap = 99, every = 1, batch = 3 }) end");
    for (int i = 0; i < 64; i++)
        assert_ok(set, director_set_player(set->match, i + 1, 1000.0 * i, 0, 0, 0));
    stage_run(set, 3.9);
    size_t n = stage_count(set, DIRECTOR_SPAWN, "walker");
    assert_int_equal(n, 4 * 50 * 3);
    director_view view;
    director_view_init(&view, sizeof view);
    view.width = view.height = 100;
    view.offset_x = -63000;
    assert_ok(set, director_set_view(set->match, 64, &view));
    stage_eval(set, "director.spawn('walker', { near = director.player(1) })");
    stage_run(set, 2);
    for (; n < stage_count(set, DIRECTOR_SPAWN, "walker"); n++)
        assert_true(stage_nth(set, DIRECTOR_SPAWN, "walker", n)->x > 50);
    stage_close(set);
}

/* Open ground with a marker on every other cell each way: one in ten is "loot", and the rest
 * "lair". Each square of 4 cells is a zone "block", named "x,y" by its corner, and one "town" holds
 * all. */
static void give_town(stage *set) {
    static const uint8_t cells[SIDE * SIDE];
    director_grid grid;
    director_grid_init(&grid, sizeof grid);
    grid.width = grid.height = SIDE;
    grid.cells = cells;
    director_level_builder *builder;
    assert_int_equal(director_level_begin(&grid, &builder, NULL, 0), DIRECTOR_OK);
    for (int i = 0; i < MARKERS; i++) {
        int row = i / (SIDE / 2);
        director_marker marker;
        director_marker_init(&marker, sizeof marker);
        marker.tag = i % 10 ? "lair" : "loot";
        marker.x = 2 * (i % (SIDE / 2)) + 0.5;
        marker.y = 2 * row + 0.5;
        director_level_add_marker(builder, &marker);
    }
    for (int i = 0; i <= SIDE * SIDE / 16; i++) {
        bool is_town = i == SIDE * SIDE / 16;
        int x = 4 * i % SIDE, y = 4 * (4 * i / SIDE) % SIDE, width = is_town ? SIDE : 4;
        const double points[] = {x, y, x + width, y, x + width, y + width, x, y + width};
        char name[16];
        dr_format(name, sizeof name, "%d,%d", x, y);
        director_zone zone;
        director_zone_init(&zone, sizeof zone);
        zone.tag = is_town ? "town" : "block";
        zone.name = is_town ? "" : name;
        zone.points = points;
        zone.point_count = 4;
        director_level_add_zone(builder, &zone);
    }
    director_level *level;
    assert_int_equal(director_level_finish(builder, &level, NULL, 0), DIRECTOR_OK);
    assert_ok(set, director_set_level(set->match, level));
    director_level_release(level);
    assert_ok(set, director_set_player(set->match, 1, 101, 101, 0, 0));
}

TEST(a_thousand_items_take_a_marker_each_within_two_seconds) {
    stage *set = open_roomy(RULES "director.items('loot', { chance = 1 })");
    give_town(set);
    stage_run(set, 2);
    check_all_apart(set, "loot", MARKERS / 10);
    assert_string_equal(stage_eval(set, "#director.level.markers('loot')"), "1000");
    stage_close(set);
}

TEST(items_are_spread_evenly_over_many_markers) {
    stage *set = open_roomy(RULES "director.items('loot', { chance = 1, max = 400 })");
    give_town(set);
    stage_run(set, 2);
    int quarters[4] = {0};
    for (size_t i = 0; i < 400; i++) {
        const staged_command *item = stage_nth(set, DIRECTOR_SPAWN, "loot", i);
        quarters[(item->x > 100) + 2 * (item->y > 100)]++;
    }
    for (int i = 0; i < 4; i++)
        assert_in_range(quarters[i], 75, 125);
    stage_close(set);
}

TEST(among_many_markers_the_nearest_come_first) {
    stage *set = open_roomy(RULES);
    give_town(set);
    stage_eval(set, "director.spawn('loot', { at = 'loot', count = 30, force = true,"
                    " near = director.player(1) })");
    stage_run(set, 3);
    double last = 0;
    for (size_t i = 0; i < 30; i++) {
        const staged_command *item = stage_nth(set, DIRECTOR_SPAWN, "loot", i);
        assert_true(hypot(item->x - 101, item->y - 101) >= last);
        last = hypot(item->x - 101, item->y - 101);
    }
    int nearer = 0;
    for (int y = 0; y < SIDE; y += 2)
        for (int x = 0; x < SIDE; x += 20)
            nearer += hypot(x + 0.5 - 101, y + 0.5 - 101) < last;
    assert_in_range(nearer, 25, 29);
    stage_close(set);
}

TEST(a_queue_keeps_its_pace_on_the_near_ones_of_many_markers) {
    stage *set = open_roomy(RULES "director.area { radius = 25, despawn = 30 }\n"
                                  "director.queue('lairs', { kinds = 'walker', at = 'lair' })");
    give_town(set);
    stage_run(set, 20);
    assert_in_range(stage_count(set, DIRECTOR_SPAWN, NULL), 18, 21);
    for (size_t i = 0; i < 18; i++) {
        const staged_command *spawn = stage_nth(set, DIRECTOR_SPAWN, NULL, i);
        assert_true(hypot(spawn->x - 101, spawn->y - 101) <= 30);
    }
    stage_close(set);
}

TEST(many_zones_are_found_by_place_and_in_the_levels_order) {
    stage *set = open_roomy(RULES "director.kind('rat', { only = 'town', forbid = 'block' })");
    give_town(set);
    assert_contains(stage_eval(set, "local at = director.level.zones { 42.5, 199.5 }\n"
                                    "return #at .. ' ' .. at[1].name .. ' ' .. at[2].tag"),
                    "2 40,196 town");
    assert_string_equal(stage_eval(set, "director.level.inside({ 42.5, 9.5 }, '40,8')"), "true");
    assert_string_equal(stage_eval(set, "director.level.inside({ 44.5, 9.5 }, '40,8')"), "false");
    assert_string_equal(set->log, "");
    stage_eval(set, "director.spawn('rat') director.spawn('walker')");
    stage_run(set, 3);
    assert_string_equal(stage_names(set, DIRECTOR_SPAWN), "walker");
    stage_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(questions_about_a_crowd_follow_its_comings_goings_and_moves),
        cmocka_unit_test(questions_about_a_few_agents_leave_out_the_harmless_and_the_departed),
        cmocka_unit_test(a_mob_arrives_whole_beside_a_crowd_and_the_same_after_a_restore),
        cmocka_unit_test(
            a_mob_at_one_point_comes_quickly_and_then_takes_the_cells_that_its_first_have_left),
        cmocka_unit_test(
            fifty_queues_keep_up_with_sixty_four_players_and_avoid_a_distant_ones_camera),
        cmocka_unit_test(a_thousand_items_take_a_marker_each_within_two_seconds),
        cmocka_unit_test(items_are_spread_evenly_over_many_markers),
        cmocka_unit_test(among_many_markers_the_nearest_come_first),
        cmocka_unit_test(a_queue_keeps_its_pace_on_the_near_ones_of_many_markers),
        cmocka_unit_test(many_zones_are_found_by_place_and_in_the_levels_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
