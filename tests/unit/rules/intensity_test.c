#include "tests/unit/support/stage.h"

#define FLAT "director.tempo { { 'on', duration = math.huge } }\n"
#define THREE_RATES                                           \
    "director.intensity_rule('none', function() end)\n"       \
    "director.intensity_rule('a', function() return 2 end)\n" \
    "director.intensity_rule('b', function() return 5 end)\n"
#define HURT                                                                                     \
    "director.intensity_rule('hurt', { on = 'damage', run = function(_, e) return e.amount end " \
    "})\n"

static double after_two_seconds(const char *script) {
    stage *set = stage_open(script);
    stage_run(set, 2);
    double intensity = director_intensity(set->match);
    stage_close(set);
    return intensity;
}

static void hurt(stage *set, director_player_id player, double amount) {
    assert_ok(set, director_post_event(set->match, "damage", player, amount));
    stage_run(set, 0.1);
}

TEST(rate_rules_combine_by_max_sum_or_first) {
    assert_near(after_two_seconds(FLAT THREE_RATES), 10, 1e-9);
    assert_near(after_two_seconds(FLAT THREE_RATES "director.intensity { combine = 'sum' }"), 14,
                1e-9);
    assert_near(after_two_seconds(FLAT THREE_RATES "director.intensity { combine = 'first' }"), 4,
                1e-9);
}

TEST(gain_scales_rates_alone_and_scale_multiplies_everything) {
    stage *set = stage_open("director.tempo { { 'on', duration = math.huge, gain = 0.5 } }\n"
                            "director.intensity { scale = 2 }\n" THREE_RATES HURT);
    hurt(set, 1, 10);
    assert_near(director_intensity(set->match), 10 * 2 + 5 * 0.5 * 2 * 0.1, 1e-9);
    hurt(set, 1, 1000);
    assert_near(director_intensity(set->match), 100, 0);
    stage_close(set);
}

TEST(decay_begins_after_its_delay_and_stops_at_zero) {
    stage *set = stage_open(FLAT HURT "director.intensity { decay = 10, decay_delay = 2 }");
    hurt(set, 1, 30);
    stage_run(set, 2);
    assert_near(director_intensity(set->match), 30, 1e-9);
    stage_run(set, 1);
    assert_near(director_intensity(set->match), 20, 1e-9);
    stage_run(set, 5);
    assert_near(director_intensity(set->match), 0, 0);
    stage_close(set);
}

TEST(a_hostile_agent_nearby_holds_decay_and_an_item_does_not) {
    stage *set =
        stage_open(FLAT HURT "director.intensity { decay_delay = 0 }\n"
                             "director.kind('foe') director.kind('box', { hostile = false })");
    director_agent_id foe, box;
    assert_ok(set, director_adopt(set->match, "box", 1, 0, 0, &box, NULL));
    assert_ok(set, director_adopt(set->match, "foe", 4, 0, 0, &foe, NULL));
    hurt(set, 1, 30);
    stage_run(set, 1);
    assert_near(director_intensity(set->match), 30, 1e-9);
    assert_contains(stage_why(set, "intensity"), "engaged");
    assert_ok(set, director_move_agent(set->match, foe, 4.1, 0, 0));
    stage_run(set, 1);
    assert_near(director_intensity(set->match), 26, 1e-9);
    stage_close(set);
}

TEST(the_team_is_its_max_or_mean_and_a_death_counts_as_100_for_five_seconds) {
    stage *set = stage_open(FLAT HURT "director.intensity { decay = 0, team = 'mean' }");
    assert_ok(set, director_set_player(set->match, 2, 0, 0, 0, 0));
    hurt(set, 1, 40);
    assert_near(director_intensity(set->match), 20, 1e-9);
    assert_ok(set, director_set_alive(set->match, 2, false));
    stage_run(set, 5);
    assert_near(director_intensity(set->match), 70, 1e-9);
    stage_run(set, 0.1);
    assert_near(director_intensity(set->match), 40, 1e-9);
    stage_close(set);
}

TEST(within_runs_a_rule_for_each_living_player_in_range) {
    stage *set =
        stage_open(FLAT "director.kind('foe')\n"
                        "director.intensity_rule('near', { on = 'kill', within = 10,\n"
                        "  run = function(_, e) return e.kind == 'foe' and 20 - e.distance end })");
    director_agent_id foe;
    assert_ok(set, director_set_player(set->match, 2, 13, 0, 0, 0));
    assert_ok(set, director_set_player(set->match, 3, 14, 0, 0, 0));
    assert_ok(set, director_adopt(set->match, "foe", 3, 0, 0, &foe, NULL));
    assert_ok(set, director_agent_killed(set->match, foe, DIRECTOR_NOBODY));
    stage_run(set, 0.1);
    assert_near(director_player_intensity(set->match, 1), 17, 1e-9);
    assert_near(director_player_intensity(set->match, 2), 10, 1e-9);
    assert_near(director_player_intensity(set->match, 3), 0, 0);
    stage_close(set);
}

TEST(windows_count_and_sum_only_their_own_player_and_span) {
    stage *set = stage_open(FLAT);
    assert_ok(set, director_set_player(set->match, 2, 0, 0, 0, 0));
    hurt(set, 1, 5);
    stage_run(set, 2);
    hurt(set, 1, 7);
    hurt(set, 2, 100);
    assert_string_equal(
        stage_eval(set, "local p = ctx.players[1] return p:count('damage', 1), "
                        "p:sum('damage', 3), p:count('other', 3), ctx.team:sum('damage', 1)"),
        "1\t12.0\t0\t107.0");
    stage_close(set);
}

TEST(windows_stay_exact_over_a_long_match) {
    stage *set = stage_open(FLAT);
    for (int i = 0; i < 20000; i++)
        hurt(set, 1, 1);
    assert_string_equal(stage_eval(set, "ctx.players[1]:count('damage', 600)"), "6000");
    stage_close(set);
}

TEST(held_and_idle_measure_time_without_change) {
    stage *set = stage_open(FLAT "director.facts { player = { ammo = 30 } }");
    stage_run(set, 1);
    assert_ok(set, director_set_fact(set->match, 1, "ammo", director_number(30)));
    stage_run(set, 1);
    assert_string_equal(stage_eval(set, "ctx.players[1]:held('ammo'), ctx.players[1].idle"),
                        "2.0\t2.0");
    assert_ok(set, director_set_fact(set->match, 1, "ammo", director_integer(29)));
    assert_ok(set, director_set_player(set->match, 1, 1, 0, 0, 0));
    stage_run(set, 0.5);
    assert_string_equal(stage_eval(set, "ctx.players[1]:held('ammo'), ctx.players[1].idle"),
                        "0.5\t0.4");
    assert_ok(set, director_set_fact(set->match, 1, "ammo", director_nil()));
    assert_string_equal(stage_eval(set, "ctx.players[1].ammo"), "30");
    stage_close(set);
}

TEST(nearest_and_near_leave_out_items_unless_they_are_named) {
    stage *set = stage_open(FLAT "director.kind('foe') director.kind('box', { hostile = false })");
    director_agent_id id;
    assert_string_equal(stage_eval(set, "ctx.players[1]:nearest() == math.huge"), "true");
    assert_ok(set, director_adopt(set->match, "box", 1, 0, 0, &id, NULL));
    assert_ok(set, director_adopt(set->match, "foe", 3, 4, 0, &id, NULL));
    assert_string_equal(stage_eval(set,
                                   "local p = ctx.players[1] return p:nearest(), p:nearest('box'), "
                                   "p:near(5), p:near(4.9), p:near(2, 'box'), director.alive()"),
                        "5.0\t1.0\t1\t0\t1\t1");
    assert_ok(set, director_set_player(set->match, 1, 3, 0, 0, 0));
    assert_string_equal(stage_eval(set, "ctx.players[1]:nearest()"), "4.0");
    stage_close(set);
}

TEST(a_fact_shadows_a_field_that_is_not_reserved) {
    stage *set = stage_open(FLAT);
    assert_ok(set, director_set_fact(set->match, 1, "apart", director_string("yes")));
    assert_string_equal(stage_eval(set, "ctx.players[1].apart"), "\"yes\"");
    assert_int_equal(director_set_fact(set->match, 1, "idle", director_number(1)),
                     DIRECTOR_INVALID_ARGUMENT);
    stage_close(set);
}

TEST(a_phase_that_raises_intensity_delays_its_decay) {
    stage *set = stage_open("director.tempo { { 'on', duration = math.huge, intensity = 50 } }");
    stage_run(set, 3.1);
    assert_near(director_intensity(set->match), 50, 0);
    stage_run(set, 1);
    assert_near(director_intensity(set->match), 46, 1e-9);
    stage_close(set);
}

TEST(a_player_who_joins_dead_has_not_died) {
    stage *set = stage_open(FLAT "director.behaviour_rule('mourn', { on = 'death', run = "
                                 "function() director.signal('toll') end })");
    assert_ok(set, director_set_player(set->match, 2, 0, 0, 0, 0));
    assert_ok(set, director_set_alive(set->match, 2, false));
    stage_run(set, 1);
    assert_near(director_intensity(set->match), 0, 0);
    assert_int_equal(stage_count(set, DIRECTOR_SIGNAL, "toll"), 0);
    assert_ok(set, director_set_alive(set->match, 1, false));
    stage_run(set, 1);
    assert_int_equal(stage_count(set, DIRECTOR_SIGNAL, "toll"), 1);
    stage_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rate_rules_combine_by_max_sum_or_first),
        cmocka_unit_test(gain_scales_rates_alone_and_scale_multiplies_everything),
        cmocka_unit_test(decay_begins_after_its_delay_and_stops_at_zero),
        cmocka_unit_test(a_hostile_agent_nearby_holds_decay_and_an_item_does_not),
        cmocka_unit_test(the_team_is_its_max_or_mean_and_a_death_counts_as_100_for_five_seconds),
        cmocka_unit_test(within_runs_a_rule_for_each_living_player_in_range),
        cmocka_unit_test(windows_count_and_sum_only_their_own_player_and_span),
        cmocka_unit_test(windows_stay_exact_over_a_long_match),
        cmocka_unit_test(held_and_idle_measure_time_without_change),
        cmocka_unit_test(nearest_and_near_leave_out_items_unless_they_are_named),
        cmocka_unit_test(a_fact_shadows_a_field_that_is_not_reserved),
        cmocka_unit_test(a_phase_that_raises_intensity_delays_its_decay),
        cmocka_unit_test(a_player_who_joins_dead_has_not_died),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
