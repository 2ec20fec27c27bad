/* The shooter example follows Evans's director. Each test here would catch one of its faults. */
#include "tests/unit/stock/host.h"

#include <string.h>

static double seconds_to_peak(int rate) {
    host *game = host_example("shooter", 1);
    host_adopt(game, "walker", 2);
    int frames = 0;
    for (; strcmp(game->phase, "peak") != 0 && frames < 100 * rate; frames++)
        host_tick(game, 1.0 / rate);
    host_close(game);
    return (double)frames / rate;
}

TEST(time_to_peak_does_not_depend_on_the_frame_rate) {
    /* Ten seconds of respite, then 70 points at 6 x 1.5 a second. */
    assert_near(seconds_to_peak(30), 10 + 70 / 9.0, 0.25);
    assert_near(seconds_to_peak(60), seconds_to_peak(30), 0.1);
    assert_near(seconds_to_peak(144), seconds_to_peak(30), 0.1);
}

TEST(intensity_decays_by_itself) {
    host *game = host_example("shooter", 1);
    host_fact(game, "health", 50);
    host_run(game, 20);
    assert_true(director_intensity(game->match) > 25);
    host_fact(game, "health", 100);
    host_run(game, 15);
    assert_string_equal(game->phase, "build_up");
    assert_near(director_intensity(game->match), 0, 0);
    host_close(game);
}

TEST(peak_fade_ends_when_an_enemy_is_stuck) {
    host *game = host_example("shooter", 1);
    host_adopt(game, "walker", 12);
    host_enter(game, "peak_fade");
    host_run(game, 40);
    assert_string_equal(game->phase, "peak_fade");
    host_run(game, 5);
    assert_string_equal(game->phase, "respite");
    host_close(game);
}

TEST(generators_do_not_refill_the_fade) {
    host *game = host_example("shooter", 1);
    director_set_fact(game->match, DIRECTOR_WORLD, "generators_online", director_integer(3));
    host_enter(game, "peak");
    game->deadly = true;
    host_run(game, 65);
    assert_true(host_spawns(game, "walker", "peak") > 6);
    assert_string_equal(game->phase, "respite");
    assert_int_equal(host_spawns(game, "walker", "peak_fade"), 0);
    assert_int_equal(host_spawns(game, "boss", "peak_fade"), 0);
    assert_int_equal(host_spawns(game, "walker", "respite"), 0);
    host_close(game);
}

static size_t walkers_in(host *game, const char *phase, double seconds) {
    size_t before = host_spawns(game, "walker", phase);
    host_enter(game, phase);
    host_run(game, seconds - 2);
    return host_spawns(game, "walker", phase) - before;
}

TEST(the_spawn_interval_resets_after_a_peak) {
    host *game = host_example("shooter", 1);
    game->deadly = true;
    size_t first_peak = walkers_in(game, "peak", 6);
    assert_true(first_peak > 11);
    assert_in_range(walkers_in(game, "build_up", 6), 7, 9);
    assert_in_range(walkers_in(game, "peak", 6), first_peak - 3, first_peak + 3);
    host_close(game);
}

TEST(a_quiet_spell_is_not_repaid_as_a_burst) {
    host *game = host_example("shooter", 1);
    game->deadly = true;
    host_eval(game, "director.hold(true)");
    host_run(game, 60);
    assert_in_range(walkers_in(game, "build_up", 2), 2, 4);
    host_close(game);
}

TEST(nothing_spawns_in_sight_or_in_a_sealed_pocket) {
    host *game = host_example("shooter", 1);
    game->deadly = true;
    /* In the ring are cells in plain sight, a sealed pocket, and one alcove. */
    host_level(game,
               "###############\n"
               "#..........####\n"
               "#............##\n"
               "############.##\n"
               "###########..##\n"
               "###############\n"
               "##########...##\n"
               "###############\n",
               1.5, 2.5);
    game->restless = false;
    assert_true(walkers_in(game, "build_up", 10) > 5);
    for (size_t i = 0; i < game->seen_count; i++) {
        if (game->seen[i].command.type == DIRECTOR_SPAWN)
            assert_in_range((int)game->seen[i].command.y, 3, 4);
    }
    host_close(game);
}

TEST(an_empty_ring_waits_and_says_why) {
    host *game = host_example("shooter", 1);
    host_level(game, "#####\n#...#\n#####\n", 2.5, 1.5);
    assert_int_equal(walkers_in(game, "build_up", 10), 0);
    const director_value *state = NULL;
    director_query(game->match, "state", NULL, &state);
    const director_value *queue = director_item(director_field(state, "queues"), 0);
    assert_true(director_as_number(director_field(queue, "starved"), 0) > 5);
    assert_string_not_equal(director_as_string(director_field(queue, "reason"), ""), "");
    host_close(game);
}

/* A step's search has a budget of 20,000, so a scan of a million cells would fall far behind. */
TEST(a_spawn_does_not_scan_the_map) {
    director_grid grid;
    director_grid_init(&grid, sizeof grid);
    grid.width = grid.height = 1024;
    director_level_builder *builder = NULL;
    director_level *level = NULL;
    director_level_begin(&grid, &builder, NULL, 0);
    assert_int_equal(director_level_finish(builder, &level, NULL, 0), DIRECTOR_OK);
    host *game = host_example("shooter", 1);
    director_set_level(game->match, level);
    director_level_release(level);
    game->x = game->y = 1000;
    game->deadly = true;
    assert_in_range(walkers_in(game, "build_up", 15), 18, 21);
    host_close(game);
}

#define STOREROOM                        \
    "################################\n" \
    "#..............#...g.g.g.g.g...#\n" \
    "#..............#...m..m..m..m..#\n" \
    "#..............................#\n" \
    "################################\n" \
    "g = generator\nm = medkit\n"

TEST(items_are_never_put_twice_on_one_spot) {
    host *game = host_example("shooter", 1);
    host_level(game, STOREROOM, 1.5, 1.5);
    host_fact(game, "health", 40);
    for (int i = 0; i < 8; i++) {
        host_enter(game, "build_up");
        host_enter(game, "respite");
    }
    assert_int_equal(host_spawns(game, "medkit", NULL), 4);
    int taken = 0;
    for (size_t i = 0; i < game->seen_count; i++) {
        if (strcmp(game->seen[i].name, "medkit") == 0)
            taken |= 1 << ((int)game->seen[i].command.x - 19) / 3;
    }
    assert_int_equal(taken, 15);
    host_close(game);
}

TEST(every_match_has_generators_and_not_always_the_same) {
    size_t least = 5, most = 0;
    for (uint64_t seed = 1; seed <= 64; seed++) {
        host *game = host_example("shooter", seed);
        host_level(game, STOREROOM, 1.5, 1.5);
        host_run(game, 0.5);
        size_t count = director_alive(game->match, "generator");
        least = count < least ? count : least;
        most = count > most ? count : most;
        host_close(game);
    }
    assert_int_equal(least, 2);
    assert_true(most >= 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_to_peak_does_not_depend_on_the_frame_rate),
        cmocka_unit_test(intensity_decays_by_itself),
        cmocka_unit_test(peak_fade_ends_when_an_enemy_is_stuck),
        cmocka_unit_test(generators_do_not_refill_the_fade),
        cmocka_unit_test(the_spawn_interval_resets_after_a_peak),
        cmocka_unit_test(a_quiet_spell_is_not_repaid_as_a_burst),
        cmocka_unit_test(nothing_spawns_in_sight_or_in_a_sealed_pocket),
        cmocka_unit_test(an_empty_ring_waits_and_says_why),
        cmocka_unit_test(a_spawn_does_not_scan_the_map),
        cmocka_unit_test(items_are_never_put_twice_on_one_spot),
        cmocka_unit_test(every_match_has_generators_and_not_always_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
