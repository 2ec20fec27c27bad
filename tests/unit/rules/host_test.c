/* What the C API makes of a host's input, good and bad. */
#include "tests/unit/support/stage.h"

#include <math.h>
#include <stddef.h>

#define RULES "director.kind('k') director.queue('q', { cap = 3, every = 0 })"

TEST(bad_input_gives_a_status_and_changes_nothing) {
    stage *set = stage_open(RULES);
    director_match *match = set->match;
    director_agent_id id;
    stage_run(set, 1);
    uint64_t before = stage_hash(set);
    const director_status invalid[] = {
        director_tick(match, -1),
        director_tick(match, NAN),
        director_tick(match, INFINITY),
        director_set_player(match, 1, NAN, 0, 0, 0),
        director_set_player(match, 2, 0, 0, 0, INFINITY),
        director_set_player(match, 1, 2e9, 0, 0, 0),
        director_set_player(match, DIRECTOR_NOBODY, 0, 0, 0, 0),
        director_set_fact(match, 1, "f", director_number(NAN)),
        director_set_fact(match, 1, "", director_number(1)),
        director_set_fact(match, 1, NULL, director_number(1)),
        director_set_fact(match, 1, "f", director_list(NULL, 0)),
        director_set_fact_by_key(match, 1, 60000, director_number(1)),
        director_post_event(match, "e", 1, NAN),
        director_post(match, NULL),
        director_post(match, &(director_event){0}),
        director_move_agent(match, 1, 0, NAN, 0),
        director_adopt(match, "k", NAN, 0, 0, &id, NULL),
        director_set_view(match, 1, &(director_view){sizeof(director_view), .cone = 9}),
        director_tick(NULL, 1)};
    const director_status unknown[] = {director_set_alive(match, 9, false),
                                       director_remove_player(match, 9),
                                       director_set_fact(match, 9, "f", director_number(1)),
                                       director_post_event(match, "e", 9, 1),
                                       director_agent_killed(match, 4, 1),
                                       director_agent_removed(match, 0),
                                       director_agent_failed(match, 99),
                                       director_move_agent(match, 99, 0, 0, 0),
                                       director_adopt(match, "x", 0, 0, 0, &id, NULL),
                                       director_set_cell(match, 0, 0, 0, 0)};
    for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++)
        assert_int_equal(invalid[i], DIRECTOR_INVALID_ARGUMENT);
    for (size_t i = 0; i < sizeof unknown / sizeof *unknown; i++)
        assert_int_equal(unknown[i], DIRECTOR_NOT_FOUND);
    assert_true(stage_hash(set) == before);
    stage_close(set);
}

TEST(reports_about_an_agent_that_is_gone_are_ignored) {
    stage *set = stage_open(RULES);
    stage_run(set, 1);
    assert_ok(set, director_agent_killed(set->match, 2, 1));
    uint64_t before = stage_hash(set);
    assert_ok(set, director_agent_killed(set->match, 2, 1));
    assert_ok(set, director_agent_failed(set->match, 2));
    assert_ok(set, director_move_agent(set->match, 2, 5, 5, 0));
    assert_true(stage_hash(set) == before);
    stage_close(set);
}

TEST(agents_move_in_bulk_from_strided_floats_all_or_none) {
    struct enemy {
        char name[3];
        float x, y;
        director_agent_id id;
    } pool[] = {{"", 1, 2, 3}, {"", NAN, NAN, 0}, {"", 3, 4, 1}};
    stage *set = stage_open(RULES);
    stage_run(set, 1);
    director_positions positions = {sizeof positions, 3,    &pool[0].id,  sizeof *pool, &pool[0].x,
                                    &pool[0].y,       NULL, sizeof *pool, true};
    assert_ok(set, director_move_agents(set->match, &positions));
    pool[0].x = 50;
    pool[2].y = NAN;
    assert_int_equal(director_move_agents(set->match, &positions), DIRECTOR_INVALID_ARGUMENT);
    assert_string_equal(stage_eval(set, "director.agent(3).x, director.agent(1).y"), "1.0\t4.0");
    stage_close(set);
}

TEST(any_faulty_part_of_a_vector_of_floats_refuses_the_whole_move) {
    struct enemy {
        director_agent_id id;
        float at[3];
    } pool[] = {{1, {1e9F, -1e9F, 0}}, {2, {0}}, {3, {0, 0, -1e9F}}};
    const float faults[] = {NAN, -NAN, INFINITY, -INFINITY, 1.0000001e9F, -1.0000001e9F};
    stage *set = stage_open(RULES);
    stage_run(set, 1);
    float *at = pool[0].at;
    director_positions positions = {sizeof positions, 3,      &pool[0].id,  sizeof *pool, at,
                                    at + 1,           at + 2, sizeof *pool, true};
    assert_ok(set, director_move_agents(set->match, &positions));
    uint64_t before = stage_hash(set);
    pool[1].at[0] = 7;
    for (int i = 0; i < 6 * 9; i++) {
        float *part = &pool[i % 3].at[i / 3 % 3], sound = *part;
        *part = faults[i / 9];
        assert_int_equal(director_move_agents(set->match, &positions), DIRECTOR_INVALID_ARGUMENT);
        *part = sound;
    }
    pool[2].id = 4;
    assert_int_equal(director_move_agents(set->match, &positions), DIRECTOR_NOT_FOUND);
    assert_true(stage_hash(set) == before);
    pool[2] = (struct enemy){0, {NAN, NAN, NAN}};
    assert_ok(set, director_move_agents(set->match, &positions));
    assert_string_equal(stage_eval(set, "director.agent(2).x"), "7.0");
    stage_close(set);
}

TEST(thousands_of_agents_are_found_by_id_as_they_come_and_go) {
    stage *set = stage_open("director.kind('k')");
    director_agent_id id = 0;
    for (int i = 1; i <= 6000; i++) {
        assert_ok(set, director_adopt(set->match, "k", i, 0, 0, &id, NULL));
        if (i % 3 == 0)
            assert_ok(set, director_agent_failed(set->match, id / 3 * 2));
    }
    assert_string_equal(
        stage_eval(
            set,
            "for id = 1, 6000 do local agent = director.agent(id)\n"
            "  assert((agent and agent.x) == (not (id % 2 == 0 and id <= 4000) and id or nil))\n"
            "end return director.alive()"),
        "4000");
    stage_close(set);
}

TEST(a_match_holds_64_players_and_one_who_leaves_takes_their_state) {
    stage *set = stage_open("");
    for (int id = 64; id > 1; id--)
        assert_ok(set, director_set_player(set->match, -id, 0, 0, 0, 0));
    assert_int_equal(director_set_player(set->match, 99, 0, 0, 0, 0), DIRECTOR_OVER_LIMIT);
    assert_string_equal(
        stage_eval(set, "director.player(1).state.n = 1 return #ctx.players, ctx.players[1].id"),
        "64\t-64");
    assert_ok(set, director_remove_player(set->match, 1));
    assert_ok(set, director_set_player(set->match, 1, 0, 0, 0, 0));
    assert_string_equal(stage_eval(set, "director.player(1).state.n"), "nil");
    stage_close(set);
}

TEST(a_rehearsal_checks_a_batch_as_a_whole_and_changes_nothing) {
    stage *set = stage_open(RULES);
    uint64_t before = stage_hash(set);
    assert_ok(set, director_rehearse(set->match, true));
    assert_ok(set, director_set_player(set->match, 2, 0, 0, 0, 0));
    assert_ok(set, director_set_fact(set->match, 2, "ammo", director_integer(3)));
    assert_ok(set, director_remove_player(set->match, 1));
    assert_int_equal(director_post_event(set->match, "e", 1, 1), DIRECTOR_NOT_FOUND);
    assert_ok(set, director_tick(set->match, 1));
    assert_ok(set, director_rehearse(set->match, false));
    assert_true(stage_hash(set) == before);
    stage_close(set);
}

static bool reenter(void *user, const director_value *arguments, size_t count,
                    director_value *result) {
    *result = director_integer(director_tick(user, 1) * 100 +
                               director_as_integer(&arguments[count - 1], 0));
    director_destroy(user);
    return true;
}

static bool refuse(void *user, const director_value *arguments, size_t count,
                   director_value *result) {
    (void)arguments;
    (void)count;
    *result = director_string(user);
    return false;
}

TEST(host_functions_take_plain_values_and_cannot_reenter) {
    stage *set = stage_open("");
    assert_ok(set, director_set_function(set->match, "ask", reenter, set->match));
    assert_ok(set, director_set_function(set->match, "fail", refuse, "no navmesh"));
    assert_string_equal(stage_eval(set, "director.host.ask({ 1 }, ctx.players[1])"), "801");
    assert_int_equal(director_eval(set->match, "director.host.fail()", NULL),
                     DIRECTOR_SCRIPT_ERROR);
    assert_string_equal(director_message(set->match), "console:1: director.host.fail: no navmesh");
    stage_close(set);
}

TEST(structs_from_older_and_newer_headers_both_work) {
    struct {
        director_config known;
        double added_later;
    } newer;
    director_config older;
    director_match *match;
    director_config_init(&newer.known, sizeof newer);
    assert_int_equal(director_create(&newer.known, &match), DIRECTOR_OK);
    director_destroy(match);
    director_config_init(&older, offsetof(director_config, step));
    older.step = -1;
    assert_int_equal(director_create(&older, &match), DIRECTOR_OK);
    director_destroy(match);
    newer.known.step = 0;
    assert_int_equal(director_create(&newer.known, &match), DIRECTOR_INVALID_ARGUMENT);
    assert_null(match);
}

TEST(default_distances_scale_with_units_per_metre) {
    director_config config;
    director_config_init(&config, sizeof config);
    config.units_per_metre = 100;
    stage *set = stage_open_with(&config, RULES);
    stage_run(set, 1);
    const staged_command *spawn = stage_nth(set, DIRECTOR_SPAWN, "k", 0);
    assert_near(hypot(spawn->x, spawn->y), 2500, 500);
    stage_close(set);
}

TEST(a_breakpoint_pauses_at_its_step_and_stepping_goes_on_from_there) {
    stage *set = stage_open("director.tempo { { 'a', duration = 0.3 }, { 'b', duration = 9 } }");
    assert_int_equal(director_break_on(set->match, "c", true), DIRECTOR_NOT_FOUND);
    assert_ok(set, director_break_on(set->match, "b", true));
    stage_tick(set, 1);
    assert_string_equal(stage_names(set, DIRECTOR_PHASE), "a b");
    stage_tick(set, 1);
    assert_near(director_time(set->match), 0.4, 1e-9);
    assert_ok(set, director_step(set->match, 2));
    stage_run(set, 1);
    assert_near(director_time(set->match), 0.6, 1e-9);
    assert_ok(set, director_pause(set->match, false));
    assert_ok(set, director_set_speed(set->match, 2));
    stage_tick(set, 0.2);
    assert_near(director_time(set->match), 1, 1e-9);
    stage_close(set);
}

TEST(an_adopted_agent_gets_no_slot_whose_despawn_is_still_to_come) {
    static const char rules[] = "director.kind('walker')";
    director_match *match;
    director_agent_id id;
    uint32_t slot;
    assert_int_equal(director_create(NULL, &match), DIRECTOR_OK);
    assert_int_equal(director_load_script(match, "r.lua", rules, sizeof rules - 1), DIRECTOR_OK);
    for (uint32_t expected = 0; expected < 140; expected++) {
        if (expected == 70)
            assert_int_equal(director_set_level(match, NULL), DIRECTOR_OK);
        assert_int_equal(director_adopt(match, "walker", 5, 5, 0, &id, &slot), DIRECTOR_OK);
        assert_int_equal(slot, expected);
    }
    assert_int_equal(director_tick(match, 0), DIRECTOR_OK);
    assert_int_equal(director_command_count(match), 70);
    assert_int_equal(director_adopt(match, "walker", 5, 5, 0, &id, &slot), DIRECTOR_OK);
    assert_int_equal(slot, 0);
    director_destroy(match);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_adopted_agent_gets_no_slot_whose_despawn_is_still_to_come),
        cmocka_unit_test(bad_input_gives_a_status_and_changes_nothing),
        cmocka_unit_test(reports_about_an_agent_that_is_gone_are_ignored),
        cmocka_unit_test(agents_move_in_bulk_from_strided_floats_all_or_none),
        cmocka_unit_test(any_faulty_part_of_a_vector_of_floats_refuses_the_whole_move),
        cmocka_unit_test(thousands_of_agents_are_found_by_id_as_they_come_and_go),
        cmocka_unit_test(a_match_holds_64_players_and_one_who_leaves_takes_their_state),
        cmocka_unit_test(a_rehearsal_checks_a_batch_as_a_whole_and_changes_nothing),
        cmocka_unit_test(host_functions_take_plain_values_and_cannot_reenter),
        cmocka_unit_test(structs_from_older_and_newer_headers_both_work),
        cmocka_unit_test(default_distances_scale_with_units_per_metre),
        cmocka_unit_test(a_breakpoint_pauses_at_its_step_and_stepping_goes_on_from_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
