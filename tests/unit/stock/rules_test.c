#include "tests/unit/stock/host.h"

#include <stdio.h>
#include <string.h>

/* One endless phase with no decay, so that intensity is the sum of what the rule gave. */
static host *sensing(const char *rule) {
    char script[512];
    snprintf(script, sizeof script,
             "director.tempo { { 'only', duration = math.huge } } director.intensity { decay = 0 }"
             "director.kind('walker') director.kind('tank') %s",
             rule);
    return host_script(script);
}

static double points_in_a_second(host *game) {
    double before = director_player_intensity(game->match, 1);
    host_run(game, 1);
    return director_player_intensity(game->match, 1) - before;
}

#define assert_points(game, points) assert_near(points_in_a_second(game), points, 1e-6)

TEST(enemy_distance_gives_the_nearest_bands_points) {
    host *game = sensing("stock.enemy_distance()");
    host_adopt(game, "walker", 6.5);
    assert_points(game, 0);
    host_adopt(game, "walker", 5);
    assert_points(game, 2);
    host_adopt(game, "walker", 2);
    assert_points(game, 6);
    host_close(game);
}

TEST(enemy_distance_can_watch_one_kind) {
    host *game = sensing("stock.enemy_distance { kind = 'tank', within = { [20] = 1, [1] = 9 } }");
    host_adopt(game, "walker", 2);
    assert_points(game, 0);
    host_adopt(game, "tank", 15);
    assert_points(game, 1);
    host_close(game);
}

TEST(idle_begins_after_five_still_seconds) {
    host *game = sensing("stock.idle()");
    game->restless = false;
    host_run(game, 3.5);
    assert_points(game, 0);
    host_run(game, 1);
    assert_points(game, 3);
    game->x = 5;
    assert_points(game, 0);
    host_close(game);
}

TEST(low_health_bands_are_inclusive) {
    host *game = sensing("stock.low_health()");
    const double expected[][2] = {{51, 0}, {50, 2}, {11, 2}, {10, 6}};
    assert_points(game, 0);
    for (size_t i = 0; i < 4; i++) {
        host_fact(game, "health", expected[i][0]);
        assert_points(game, expected[i][1]);
    }
    host_close(game);
}

TEST(kill_speed_needs_two_kills_in_six_seconds) {
    host *game = sensing("stock.kill_speed()");
    director_agent_killed(game->match, host_adopt(game, "walker", 9), 1);
    assert_points(game, 0);
    director_agent_killed(game->match, host_adopt(game, "walker", 9), 1);
    assert_points(game, 5);
    host_run(game, 4.5);
    assert_points(game, 0);
    host_close(game);
}

TEST(aggression_needs_a_weapon_held_for_five_seconds) {
    host *game = sensing("stock.aggression()");
    host_run(game, 6);
    assert_points(game, 0);
    director_set_fact(game->match, 1, "weapon_in_hand", director_boolean(true));
    assert_points(game, 0);
    host_run(game, 4.5);
    assert_points(game, 2);
    host_close(game);
}

TEST(resources_count_only_over_the_threshold) {
    host *game = sensing("stock.resources()");
    host_fact(game, "resources", 30);
    assert_points(game, 0);
    host_fact(game, "resources", 31);
    assert_points(game, 4);
    host_close(game);
}

TEST(consumable_use_needs_two_in_five_seconds) {
    host *game = sensing("stock.consumable_use()");
    director_post_event(game->match, "consume", 1, 1);
    host_run(game, 5.5);
    director_post_event(game->match, "consume", 1, 1);
    assert_points(game, 0);
    director_post_event(game->match, "consume", 1, 1);
    assert_points(game, 5);
    host_close(game);
}

TEST(damage_taken_is_in_proportion) {
    host *game = sensing("stock.damage_taken { points = 0.25 }");
    director_post_event(game->match, "damage", 1, 40);
    assert_points(game, 10);
    assert_points(game, 0);
    host_close(game);
}

TEST(incapacitation_shakes_the_fallen_and_those_nearby) {
    host *game = sensing("stock.incapacitation()");
    director_set_player(game->match, 2, 5, 0, 0, 0);
    director_set_player(game->match, 3, 50, 0, 0, 0);
    director_post_event(game->match, "incapacitated", 2, 1);
    assert_points(game, 20);
    assert_near(director_player_intensity(game->match, 2), 100, 1e-6);
    assert_near(director_player_intensity(game->match, 3), 0, 1e-6);
    director_set_alive(game->match, 2, false);
    assert_points(game, 20);
    host_close(game);
}

TEST(nearby_kill_falls_off_with_distance) {
    host *game = sensing("stock.nearby_kill()");
    const double expected[][2] = {{0.5, 6}, {3, 2}, {11, 0}};
    game->restless = false;
    for (size_t i = 0; i < 3; i++) {
        director_agent_killed(game->match, host_adopt(game, "walker", expected[i][0]), 1);
        assert_points(game, expected[i][1]);
    }
    host_close(game);
}

static host *acting(const char *rule) {
    char script[1024];
    snprintf(script, sizeof script,
             "director.tempo { { 'respite', duration = math.huge }, { 'peak', duration = math.huge "
             "} } for _, name in ipairs { 'walker', 'boss' } do director.kind(name) end "
             "for _, name in ipairs { 'medkit', 'ammo' } do director.kind(name, { hostile = false "
             "}) end director.queue('horde', { kinds = 'walker', cap = { peak = 1 }, every = 0.1 })"
             "%s",
             rule);
    host *game = host_script(script);
    host_run(game, 1);
    return game;
}

static void assert_peak_has(host *game, size_t walkers, size_t bosses) {
    host_enter(game, "respite");
    host_enter(game, "peak");
    assert_int_equal(director_alive(game->match, "walker"), walkers);
    assert_int_equal(director_alive(game->match, "boss"), bosses);
}

TEST(boss_comes_only_at_full_health) {
    host *game = acting("stock.boss { queue = 'horde' }");
    host_fact(game, "health", 99);
    assert_peak_has(game, 1, 0);
    host_fact(game, "health", 100);
    assert_peak_has(game, 5, 1);
    host_close(game);
}

TEST(kill_streak_needs_recent_kills) {
    host *game = acting("stock.kill_streak { queue = 'horde' }");
    assert_peak_has(game, 1, 0);
    director_agent_killed(game->match, host_adopt(game, "boss", 9), 1);
    director_agent_killed(game->match, host_adopt(game, "boss", 9), 1);
    assert_peak_has(game, 6, 1);
    host_close(game);
}

TEST(progression_grows_the_cap_and_then_sends_bosses) {
    host *game = acting("stock.progression { queue = 'horde' }");
    for (int done = 0; done <= 2; done++) {
        director_set_fact(game->match, DIRECTOR_WORLD, "objectives_done", director_integer(done));
        assert_peak_has(game, 1 + 3 * done, done == 2);
    }
    assert_int_equal(host_spawns(game, "walker", "respite"), 0);
    host_close(game);
}

TEST(a_pressure_rule_can_leave_out_the_boss) {
    host *game = acting("stock.boss { kind = false, queue = 'horde', cap = 2 }");
    assert_peak_has(game, 3, 0);
    host_close(game);
}

static void assert_supplied_from(const char *rule, const char *kind, const char *fact, double low) {
    host *game = acting(rule);
    for (int needy = 0; needy <= 1; needy++) {
        host_fact(game, fact, low + 1 - needy);
        host_enter(game, "peak");
        host_enter(game, "respite");
        assert_int_equal(host_spawns(game, kind, "respite"), needy);
    }
    host_close(game);
}

TEST(medkit_comes_at_half_health) {
    assert_supplied_from("stock.medkit()", "medkit", "health", 50);
}

TEST(ammo_comes_at_five_rounds) {
    assert_supplied_from("stock.ammo()", "ammo", "ammo", 5);
}

TEST(no_supply_comes_to_a_player_who_stands_beside_one) {
    host *game = acting("stock.medkit()");
    host_fact(game, "health", 10);
    host_adopt(game, "medkit", 4);
    host_enter(game, "peak");
    host_enter(game, "respite");
    assert_int_equal(host_spawns(game, "medkit", NULL), 0);
    host_close(game);
}

TEST(a_mistake_is_blamed_on_the_designers_line) {
    static const char *const mistakes[][2] = {
        {"stock.low_helth()", "did you mean \"low_health\""},
        {"stock.idle { secnods = 3 }", "did you mean \"seconds\""},
        {"stock.idle { seconds = '3' }", "seconds"},
        {"stock.idle { seconds = { 3, 4 } }", "seconds must be a number"},
        {"stock.idle { points = 0 / 0 }", "points"},
        {"stock.idle { phases = 'peek' }", "did you mean \"peak\""},
        {"stock.kill_speed { seconds = 601 }", "at most 600"},
        {"stock.low_health { at_most = 50 }", "at_most must pair limits with points"},
        {"stock.enemy_distance { within = { near = 3 } }", "a limit in within must be a number"},
        {"stock.boss { kind = 'tnak' }", "did you mean \"tank\""},
        {"stock.boss { kind = 'tank', cap = 2 }", "cap needs the queue"},
        {"stock.boss { kind = 'tank', from = 'behnid' }", "did you mean \"behind\""},
        {"stock.medkit()", "\"medkit\""},
    };
    host *game = host_script("");
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        char script[256];
        snprintf(script, sizeof script, "local stock = require 'stock'\ndirector.kind('tank')\n%s",
                 mistakes[i][0]);
        assert_int_equal(director_load_script(game->match, "mine.lua", script, strlen(script)),
                         DIRECTOR_SCRIPT_ERROR);
        assert_contains(director_message(game->match), "mine.lua:3: ");
        assert_contains(director_message(game->match), mistakes[i][1]);
    }
    assert_int_equal(director_load_script(game->match, "mine.lua", "", 0), DIRECTOR_OK);
    host_close(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(enemy_distance_gives_the_nearest_bands_points),
        cmocka_unit_test(enemy_distance_can_watch_one_kind),
        cmocka_unit_test(idle_begins_after_five_still_seconds),
        cmocka_unit_test(low_health_bands_are_inclusive),
        cmocka_unit_test(kill_speed_needs_two_kills_in_six_seconds),
        cmocka_unit_test(aggression_needs_a_weapon_held_for_five_seconds),
        cmocka_unit_test(resources_count_only_over_the_threshold),
        cmocka_unit_test(consumable_use_needs_two_in_five_seconds),
        cmocka_unit_test(damage_taken_is_in_proportion),
        cmocka_unit_test(incapacitation_shakes_the_fallen_and_those_nearby),
        cmocka_unit_test(nearby_kill_falls_off_with_distance),
        cmocka_unit_test(boss_comes_only_at_full_health),
        cmocka_unit_test(kill_streak_needs_recent_kills),
        cmocka_unit_test(progression_grows_the_cap_and_then_sends_bosses),
        cmocka_unit_test(a_pressure_rule_can_leave_out_the_boss),
        cmocka_unit_test(medkit_comes_at_half_health),
        cmocka_unit_test(ammo_comes_at_five_rounds),
        cmocka_unit_test(no_supply_comes_to_a_player_who_stands_beside_one),
        cmocka_unit_test(a_mistake_is_blamed_on_the_designers_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
