#include "tests/unit/support/stage.h"

#define RISING "director.intensity_rule('rise', function() return 10 end)\n"

static double entered(const stage *set, const char *phase, size_t visit) {
    return stage_nth(set, DIRECTOR_PHASE, phase, visit)->time;
}

TEST(the_default_tempo_goes_round_its_four_phases) {
    stage *set = stage_open("director.intensity_rule('rise', function() return 10 end)");
    stage_run(set, 65);
    assert_string_equal(stage_names(set, DIRECTOR_PHASE),
                        "respite build_up peak peak_fade respite");
    assert_near(entered(set, "build_up", 0) - entered(set, "respite", 0), 12.5, 2.5);
    assert_near(entered(set, "peak", 0) - entered(set, "build_up", 0), 7, 1e-9);
    assert_near(entered(set, "peak_fade", 0) - entered(set, "peak", 0), 15, 1e-9);
    assert_string_equal(set->log, "");
    stage_close(set);
}

TEST(phases_change_at_the_same_time_at_any_tick_rate) {
    static const int rates[] = {10, 30, 60, 144};
    double first = 0;
    for (size_t i = 0; i < 4; i++) {
        stage *set = stage_open(RISING);
        for (int tick = 0; tick < 60 * rates[i]; tick++)
            stage_tick(set, 1.0 / rates[i]);
        first = i ? first : entered(set, "peak_fade", 0);
        assert_near(entered(set, "peak_fade", 0), first, 0);
        assert_near(director_time(set->match), 60, 0);
        stage_close(set);
    }
}

TEST(a_hitch_runs_ten_steps_and_reports_the_rest) {
    stage *set = stage_open("");
    stage_tick(set, 0);
    assert_int_equal(set->count, 0);
    stage_tick(set, 5.05);
    assert_near(director_time(set->match), 1, 1e-9);
    assert_near(director_dropped_time(set->match), 4, 1e-9);
    stage_tick(set, 0.05);
    assert_near(director_time(set->match), 1.1, 1e-9);
    assert_near(director_dropped_time(set->match), 0, 0);
    stage_tick(set, 1e300);
    assert_near(director_time(set->match), 2.1, 1e-9);
    stage_close(set);
}

TEST(conditions_wait_for_min_and_must_all_hold) {
    stage *set = stage_open(
        RISING
        "director.facts { world = { open = false } }\n"
        "director.tempo { { 'a', above = 10, min = 3, duration = 99 },\n"
        "  { 'b', above = 10, duration = 99, when = function(ctx) return ctx.world.open end },\n"
        "  { 'c', duration = 99 } }");
    stage_run(set, 10);
    assert_near(entered(set, "b", 0), 3.1, 1e-9);
    assert_contains(stage_why(set, "phase"), "the exit to c needs `when` to be true");
    assert_ok(set, director_set_fact(set->match, DIRECTOR_WORLD, "open", director_boolean(true)));
    stage_run(set, 0.1);
    assert_string_equal(director_phase(set->match), "c");
    stage_close(set);
}

TEST(exits_are_tried_first_in_order_with_one_change_a_step) {
    stage *set =
        stage_open("director.tempo {\n"
                   "  { 'a', below = 5, duration = 9, exits = { { above = 50, to = 'b' },\n"
                   "    { below = 5, to = 'c' }, { below = 5, to = 'b' } } },\n"
                   "  { 'b', duration = 9 }, { 'c', duration = 0, next = 'b', intensity = 40 } }");
    stage_run(set, 1);
    assert_string_equal(stage_names(set, DIRECTOR_PHASE), "a c b");
    assert_near(entered(set, "b", 0), 0.3, 1e-9);
    assert_near(director_intensity(set->match), 40, 0);
    stage_close(set);
}

TEST(clear_ignores_items_and_unpaced_kinds) {
    stage *set = stage_open(
        "director.tempo { { 'a', clear = true, duration = 99 }, { 'b', duration = 99 } }\n"
        "director.kind('foe') director.kind('boss', { paced = false })\n"
        "director.kind('box', { hostile = false })");
    director_agent_id foe, other;
    assert_ok(set, director_adopt(set->match, "foe", 9, 0, 0, &foe, NULL));
    assert_ok(set, director_adopt(set->match, "boss", 9, 1, 0, &other, NULL));
    assert_ok(set, director_adopt(set->match, "box", 9, 2, 0, &other, NULL));
    stage_run(set, 1);
    assert_contains(stage_why(set, "a"), "needs a clear (1 hostile alive)");
    assert_ok(set, director_agent_killed(set->match, foe, 1));
    stage_run(set, 0.1);
    assert_string_equal(stage_nth(set, DIRECTOR_PHASE, "b", 0)->reason, "clear");
    stage_close(set);
}

TEST(the_tempo_waits_while_held_or_while_nobody_is_alive) {
    stage *set = stage_open("director.tempo { { 'a', duration = 2 }, { 'b', duration = 2 } }");
    stage_run(set, 1.1);
    stage_eval(set, "director.hold(true) director.hold(true, 'scene')");
    stage_run(set, 5);
    stage_eval(set, "director.hold(false)");
    stage_run(set, 5);
    stage_eval(set, "director.hold(false, 'scene')");
    assert_ok(set, director_set_alive(set->match, 1, false));
    stage_run(set, 5);
    assert_ok(set, director_set_alive(set->match, 1, true));
    stage_run(set, 1);
    assert_near(entered(set, "b", 0), 17.1, 1e-9);
    stage_close(set);
}

TEST(enter_forces_a_phase_even_while_held) {
    stage *set = stage_open("");
    stage_run(set, 1);
    stage_eval(set, "director.hold(true) director.enter('peak')");
    stage_run(set, 30);
    assert_string_equal(stage_names(set, DIRECTOR_PHASE), "respite peak");
    assert_string_equal(stage_nth(set, DIRECTOR_PHASE, "peak", 0)->reason, "forced");
    stage_close(set);
}

TEST(a_phase_that_can_stall_draws_a_warning) {
    stage *set =
        stage_open("\ndirector.tempo { { 'a', above = 1 }, { 'b', duration = math.huge } }");
    assert_string_equal(set->log, "rules.lua:2: phase \"a\" has no duration, so it can stall; set "
                                  "duration = math.huge if that is meant\n");
    stage_close(set);
}

TEST(min_may_be_a_range_drawn_for_each_visit) {
    stage *set =
        stage_open("director.tempo { { 'a', below = 100, min = { 2, 4 }, duration = 9 } }");
    stage_run(set, 200);
    double shortest = 9, longest = 0;
    for (size_t i = 1; i < stage_count(set, DIRECTOR_PHASE, "a"); i++) {
        double length = entered(set, "a", i) - entered(set, "a", i - 1);
        shortest = length < shortest ? length : shortest;
        longest = length > longest ? length : longest;
    }
    assert_near(shortest, 2.2, 0.201);
    assert_near(longest, 3.8, 0.201);
    stage_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_tempo_goes_round_its_four_phases),
        cmocka_unit_test(phases_change_at_the_same_time_at_any_tick_rate),
        cmocka_unit_test(a_hitch_runs_ten_steps_and_reports_the_rest),
        cmocka_unit_test(conditions_wait_for_min_and_must_all_hold),
        cmocka_unit_test(exits_are_tried_first_in_order_with_one_change_a_step),
        cmocka_unit_test(clear_ignores_items_and_unpaced_kinds),
        cmocka_unit_test(the_tempo_waits_while_held_or_while_nobody_is_alive),
        cmocka_unit_test(enter_forces_a_phase_even_while_held),
        cmocka_unit_test(a_phase_that_can_stall_draws_a_warning),
        cmocka_unit_test(min_may_be_a_range_drawn_for_each_visit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
