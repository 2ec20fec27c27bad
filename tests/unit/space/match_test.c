/* Placement as a game meets it: through the public API, with Lua rules. */
#include "tests/unit/space/arena.h"
#include "tests/unit/space/restless_host.h"

#include <math.h>
#include <string.h>

TEST(every_spawn_of_a_restless_game_on_random_levels_is_fair) {
    int spawns = 0;
    for (uint64_t seed = 1; seed <= 120; seed++) {
        dr_random random = {seed};
        director_level *level = random_level(&random);
        double radius = 6 + (double)dr_random_below(&random, 15);
        restless_game game = {seed,
                              1 + (int)(seed % 4),
                              {radius / 3, radius, radius * (double)(seed % 3) / 2, 2 * radius},
                              seed % 5 ? STEP_BUDGET : 1000,
                              40,
                              400};
        spawns += play_restlessly(level, &game);
        director_level_release(level);
    }
    assert_true(spawns > 10000);
}

static director_match *begin(director_level *level, const director_config *config,
                             const char *rules) {
    director_match *match;
    assert_int_equal(director_create(config, &match), DIRECTOR_OK);
    if (director_load_script(match, "rules.lua", rules, strlen(rules)) != DIRECTOR_OK)
        fail_msg("%s", director_message(match));
    assert_int_equal(director_set_level(match, level), DIRECTOR_OK);
    director_level_release(level);
    return match;
}

/* Runs one step. */
static const director_command *next_spawn(director_match *match) {
    assert_int_equal(director_tick(match, 0.1), DIRECTOR_OK);
    for (size_t i = 0; i < director_command_count(match); i++)
        if (director_command_at(match, i)->type == DIRECTOR_SPAWN)
            return director_command_at(match, i);
    return NULL;
}

#define STEADY_QUEUE                                           \
    "director.tempo { { 'endless', duration = math.huge } }\n" \
    "director.kind('walker', {})\n"                            \
    "director.queue('walkers', { every = 0.1 })\n"

TEST(a_lone_cell_is_found_in_the_documented_steps_while_the_player_paces) {
    director_config config;
    director_config_init(&config, sizeof config);
    for (config.seed = 1; config.seed <= 20; config.seed++) {
        director_match *match =
            begin(plain_level(128, 128, DIRECTOR_CELL_NO_SPAWN), &config, STEADY_QUEUE);
        director_set_cell(match, 64, 90, 0, 0);
        const director_command *spawn = NULL;
        for (int step = 0; step < 18 && !spawn; step++) {
            director_set_player(match, 1, 60.5 + fabs(step - 8.0), 64.5, 0, 0);
            spawn = next_spawn(match);
        }
        assert_true(spawn && spawn->x == 64.5 && spawn->y == 90.5);
        director_destroy(match);
    }
}

TEST(nothing_spawns_behind_a_door_until_it_opens) {
    director_match *match = begin(text_level("xxxxxxxxxx+x\"x..."), NULL, STEADY_QUEUE);
    director_set_player(match, 1, 0.5, 0.5, 0, 0);
    for (int step = 0; step < 30; step++)
        assert_null(next_spawn(match));
    director_set_cell(match, 10, 0, 0, DIRECTOR_CELL_DOOR);
    const director_command *spawn = NULL;
    for (int step = 0; step < 10 && !spawn; step++)
        spawn = next_spawn(match);
    assert_true(spawn && spawn->x > 12);
    director_set_cell(match, 10, 0, 0, DIRECTOR_CELL_DOOR | DIRECTOR_CELL_BLOCKED);
    for (int step = 0; step < 30; step++)
        assert_null(next_spawn(match));
    director_destroy(match);
}

static bool veto_the_west(void *user, const director_candidate *candidate) {
    (void)user;
    assert_string_equal(candidate->kind, "walker");
    return candidate->x < 64;
}

TEST(the_host_has_the_last_word) {
    director_config config;
    director_config_init(&config, sizeof config);
    config.veto = veto_the_west;
    director_match *match = begin(plain_level(128, 128, 0), &config, STEADY_QUEUE);
    director_set_player(match, 1, 64, 64, 0, 0);
    int spawns = 0;
    for (int step = 0; step < 40; step++) {
        const director_command *spawn = next_spawn(match);
        assert_true(!spawn || spawn->x > 64);
        spawns += spawn != NULL;
    }
    assert_true(spawns > 30);
    director_destroy(match);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spawn_of_a_restless_game_on_random_levels_is_fair),
        cmocka_unit_test(a_lone_cell_is_found_in_the_documented_steps_while_the_player_paces),
        cmocka_unit_test(nothing_spawns_behind_a_door_until_it_opens),
        cmocka_unit_test(the_host_has_the_last_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
