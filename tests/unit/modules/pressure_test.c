/* adaptive.pressure, with players whose intensity is their `frailty` times the scale, plus `fear`.
 */
#include "tests/unit/modules/theatre.h"

#include <director/memory.h>

#include <math.h>
#include <stdlib.h>

#define PLAYERS                                                                              \
    "director.kind('imp', { keep = true }) director.queue('q', { cap = 1 }) "                \
    "director.tempo { { 'run', duration = math.huge, decay = 0 } } "                         \
    "director.facts { player = { frailty = 35, fear = 0, profile = '' } } "                  \
    "director.behaviour_rule('feel', function(ctx) for _, player in ipairs(ctx.players) do " \
    "  director.post('feel', { player = player }) end end) "                                 \
    "director.intensity_rule('felt', { on = 'feel', run = function(player) "                 \
    "  return player.frailty * director.scale() + player.fear - player.intensity end }) "
#define PRESSURE(options) PLAYERS "require('adaptive').pressure { intensity = 35, " options " }\n"
#define SUMMED                                                         \
    "director.behaviour_rule('sum', { every = 1, run = function(ctx) " \
    "  director.state.sum = (director.state.sum or 0) + ctx.intensity end }) "

static double number(stage *set, const char *code) {
    return strtod(stage_eval(set, code), NULL);
}

static double scale(stage *set) {
    return number(set, "director.scale()");
}

static void set_number(stage *set, director_player_id player, const char *fact, double value) {
    assert_ok(set, director_set_fact(set->match, player, fact, director_number(value)));
}

static void join(stage *set, director_player_id player, double frailty) {
    assert_ok(set, director_set_player(set->match, player, 0, 0, 0, 0));
    set_number(set, player, "frailty", frailty);
}

static stage *open_with(const char *script, double frailty) {
    stage *set = theatre_open(script);
    join(set, 1, frailty);
    return set;
}

static const char *notice(stage *set) {
    const director_value *notices = stage_query(set, "notices");
    return director_as_string(director_field(director_item(notices, 0), "message"), "");
}

/* The player is terrified for 15 s, dies, and is back 5 s later. */
static void die(stage *set, director_player_id player) {
    set_number(set, player, "fear", 100);
    stage_run(set, 15);
    assert_ok(set, director_set_alive(set->match, player, false));
    /* Some games post the event that the director has already posted for them. */
    assert_ok(set, director_post_event(set->match, "death", player, 1));
    set_number(set, player, "fear", 0);
    stage_run(set, 5);
    assert_ok(set, director_set_alive(set->match, player, true));
}

TEST(the_scale_moves_slowly_and_settles_where_intensity_is_as_wanted) {
    const double frailties[] = {14, 90};
    for (int i = 0; i < 2; i++) {
        stage *set = open_with(PRESSURE(""), frailties[i]);
        double before = 1, low = INFINITY, high = 0;
        for (int seconds = 10; seconds <= 900; seconds += 10) {
            stage_run(set, 10);
            double now = scale(set);
            assert_true(fabs(log(now / before)) <= log(2) / 6 + 1e-3);
            low = seconds > 600 ? fmin(low, now) : low;
            high = seconds > 600 ? fmax(high, now) : high;
            before = now;
        }
        assert_near(before * frailties[i], 35, 3);
        assert_true(high / low < 1.1);
        theatre_close(set);
    }
}

TEST(it_does_not_follow_each_peak_and_rest) {
    stage *set = open_with(PRESSURE(""), 10);
    for (int cycle = 0; cycle < 10; cycle++) {
        double low = INFINITY, high = 0;
        for (int seconds = 0; seconds < 90; seconds += 10) {
            set_number(set, 1, "frailty", seconds < 30 ? 85 : 10);
            stage_run(set, 10);
            low = fmin(low, scale(set));
            high = fmax(high, scale(set));
        }
        assert_true(cycle == 0 || high / low < 1.1);
    }
    assert_near(scale(set), 1, 0.05);
    theatre_close(set);
}

TEST(it_keeps_to_its_limits_and_says_when_they_are_in_the_way) {
    stage *set = open_with(PRESSURE("scale = { 0.5, 1.5 }"), 5);
    stage_run(set, 300);
    assert_true(scale(set) == 1.5);
    assert_contains(stage_why(set, "pressure"), "scales enemies by 1.50, the largest allowed; ");
    assert_contains(notice(set), "missed 35 at its largest scale, 1.5; widen `scale`");
    assert_ok(set, stage_load(set, PRESSURE("scale = { 0.5, 1.2 }")));
    stage_run(set, 1);
    assert_true(scale(set) == 1.2);
    stage_eval(set, "director.enable('adaptive_pressure', false)");
    stage_run(set, 1);
    assert_true(scale(set) == 1);
    assert_true(number(set, "require('adaptive').rating()") == 1);
    theatre_close(set);
}

TEST(it_says_why_no_scale_would_do) {
    const struct {
        const char *script, *cause;
        double fear;
    } cases[] = {
        {PRESSURE(""), "intensity comes from something else", 60},
        {PRESSURE("") "director.queue('fixed', { cap = 5, scaled = false })", "still come", 60},
        {PRESSURE(""), "hardly more enemies came", 5},
        {PRESSURE("") "director.queue('more', { cap = 3 })", "added too little", 5},
    };
    for (int i = 0; i < 4; i++) {
        stage *set = open_with(cases[i].script, 0);
        set_number(set, 1, "fear", cases[i].fear);
        stage_run(set, 170);
        assert_string_equal(notice(set), "");
        stage_run(set, 190);
        assert_contains(notice(set), cases[i].cause);
        assert_contains(stage_why(set, "pressure"), cases[i].cause);
        theatre_close(set);
    }
    stage *empty = open_with(PRESSURE("") "director.set('queue.q.cap', 0)", 0);
    stage_run(empty, 301);
    assert_contains(notice(empty), "had nothing to scale");
    theatre_close(empty);
}

TEST(a_rise_that_swamps_the_team_is_taken_back_quickly) {
    stage *set = open_with(PRESSURE(""), 2);
    stage_run(set, 150);
    double raised = scale(set);
    set_number(set, 1, "fear", 100);
    stage_run(set, 20);
    assert_contains(stage_why(set, "pressure"), "falling fast");
    stage_run(set, 10);
    assert_true(raised > 2 && scale(set) < raised / 2);
    theatre_close(set);
}

TEST(it_does_not_rise_again_while_the_match_so_far_has_been_too_hard) {
    stage *set = open_with(PRESSURE(""), 0);
    set_number(set, 1, "fear", 84);
    stage_run(set, 200);
    set_number(set, 1, "fear", 5);
    stage_run(set, 60);
    double eased = scale(set);
    stage_run(set, 60);
    assert_true(scale(set) <= eased);
    stage_run(set, 180);
    assert_true(scale(set) > eased);
    theatre_close(set);
}

TEST(a_hard_stretch_is_repaid_with_an_easier_one) {
    stage *set = open_with(PRESSURE("") SUMMED, 35);
    set_number(set, 1, "fear", 45);
    stage_run(set, 120);
    set_number(set, 1, "fear", 0);
    stage_run(set, 60);
    assert_true(scale(set) < 0.5);
    stage_run(set, 420);
    assert_near(number(set, "director.state.sum / 600"), 35, 2.5);
    theatre_close(set);
}

TEST(it_falls_fast_if_enemies_keep_swamping_the_team_and_no_new_phase_stops_them) {
    const char *scripts[] = {PRESSURE("") "director.queue('more', { every = 5 })", PRESSURE("")};
    for (int i = 0; i < 2; i++) {
        stage *set = open_with(scripts[i], 0);
        set_number(set, 1, "fear", 35);
        stage_run(set, 70);
        set_number(set, 1, "fear", 100);
        stage_run(set, 20);
        assert_true(i == 0 ? scale(set) < 0.55 : scale(set) > 0.8);
        theatre_close(set);
    }
}

TEST(it_does_not_rise_while_the_enemies_are_multiplying_anyway) {
    stage *set = open_with(PRESSURE("") "director.queue('more', { cap = 0 })", 5);
    stage_run(set, 90);
    stage_eval(set, "director.set('queue.more.cap', 10)");
    stage_run(set, 5);
    double before = scale(set);
    stage_run(set, 20);
    assert_true(before > 1.2 && scale(set) == before);
    theatre_close(set);
}

TEST(it_takes_more_to_move_the_scale_late_in_a_long_match) {
    for (int late = 0; late < 2; late++) {
        stage *set = open_with(PRESSURE(""), 35);
        stage_run(set, late ? 1200 : 60);
        set_number(set, 1, "fear", 45);
        stage_run(set, 60);
        assert_true(late ? scale(set) > 0.9 : scale(set) < 0.8);
        theatre_close(set);
    }
}

TEST(a_long_time_at_a_limit_is_not_held_against_the_players) {
    stage *set = open_with(PRESSURE("scale = { 0.1, 1 }"), 5);
    stage_run(set, 400);
    set_number(set, 1, "frailty", 80);
    stage_run(set, 130);
    assert_true(scale(set) < 0.8);
    theatre_close(set);
}

TEST(it_does_not_rise_for_onlookers_who_feel_nothing) {
    stage *set = open_with(PRESSURE(""), 0);
    stage_run(set, 240);
    assert_true(scale(set) == 1);
    assert_contains(stage_why(set, "pressure"), "1.00, and will not rise; ");
    assert_contains(notice(set), "largest safe scale, 1; the players stand still");
    for (int step = 1; step <= 90; step++) {
        assert_ok(set, director_set_player(set->match, 1, 3 * (step % 2), 0, 0, 0));
        stage_run(set, 1);
    }
    assert_true(scale(set) > 1.2);
    theatre_close(set);
}

TEST(it_rises_for_onlookers_as_far_as_the_designer_has_allowed) {
    stage *set = open_with(PRESSURE("scale = { 0.5, 2 }"), 0);
    stage_run(set, 240);
    assert_true(scale(set) == 2);
    theatre_close(set);
}

TEST(one_death_buys_nothing_and_more_make_it_easier) {
    stage *set = open_with(PRESSURE(""), 35);
    join(set, 2, 35);
    stage_run(set, 120);
    die(set, 1);
    assert_contains(stage_why(set, "pressure"), "a lone death at 135 s is left out");
    stage_run(set, 60);
    assert_near(scale(set), 1, 0.07);
    die(set, 1);
    stage_run(set, 60);
    assert_true(scale(set) < 0.8);
    theatre_close(set);
}

TEST(a_mixed_team_is_rated_one_by_one_and_paced_for_its_hardest_pressed) {
    stage *set = open_with(PRESSURE(""), 20);
    join(set, 2, 70);
    stage_run(set, 600);
    assert_near(scale(set), 0.5, 0.06);
    assert_true(number(set, "require('adaptive').rating(1)") > 1.2 * scale(set));
    assert_true(number(set, "require('adaptive').rating(2)") < scale(set) / 1.2);
    theatre_close(set);
}

TEST(a_late_joiner_causes_no_jump_and_is_then_allowed_for) {
    stage *set = open_with(PRESSURE(""), 17.5);
    stage_run(set, 600);
    double before = scale(set);
    join(set, 2, 50);
    stage_run(set, 2);
    assert_near(scale(set), before, 0.06);
    stage_run(set, 240);
    assert_near(scale(set) * 50, 35, 10);
    theatre_close(set);
}

TEST(spectators_are_not_rated_and_an_empty_world_teaches_nothing) {
    stage *set = open_with(PRESSURE(""), 5);
    join(set, 2, 5);
    assert_ok(set, director_set_alive(set->match, 2, false));
    stage_eval(set, "director.override('q', { cap = 0, seconds = 100 })");
    stage_run(set, 99);
    assert_string_equal(stage_why(set, "pressure"),
                        "pressure: scales enemies by 1.00, and waits, since no enemy has come yet");
    stage_run(set, 100);
    assert_true(scale(set) > 1.2);
    assert_string_equal(stage_eval(set, "director.player(2).memory.adaptive"), "nil");
    theatre_close(set);
}

static stage *return_as(const char *script, const char *profile, const director_value *memory) {
    stage *set = theatre_open(script);
    assert_ok(set, director_set_fact(set->match, 1, "profile", director_string(profile)));
    stage_run(set, 2);
    assert_ok(set, director_set_memory(set->match, "ann", memory));
    stage_run(set, 1);
    return set;
}

TEST(a_returning_player_starts_at_their_own_level_and_a_stranger_does_not) {
    stage *first = open_with(PRESSURE(""), 70);
    stage_run(first, 600);
    const director_value *memory;
    assert_ok(first, director_get_memory(first->match, "1", &memory));
    stage *again = return_as(PRESSURE(""), "ann", memory);
    stage *stranger = return_as(PRESSURE(""), "bob", memory);
    stage *forgetful = return_as(PRESSURE("remember = false"), "ann", memory);
    assert_near(scale(again), 0.5, 0.07);
    assert_true(scale(stranger) == 1 && scale(forgetful) == 1);
    theatre_close(forgetful);
    theatre_close(stranger);
    theatre_close(again);
    theatre_close(first);
}

TEST(a_rating_that_was_edited_into_nonsense_is_begun_again) {
    stage *set = open_with(PRESSURE(""), 35);
    const char *edits[] = {"director.player(1).memory.adaptive = 3",
                           "director.player(1).memory.adaptive.rating.seconds = 0",
                           "director.player(1).memory.adaptive.rating.log_scale = 0 / 0"};
    for (int i = 0; i < 3; i++) {
        stage_eval(set, edits[i]);
        stage_run(set, 3);
        assert_true(scale(set) == 1);
    }
    theatre_close(set);
}

TEST(it_carries_on_from_a_save) {
#define BUSY PRESSURE("") "director.queue('more', { every = 5 })"
    stage *set = open_with(BUSY, 80);
    stage_run(set, 40);
    die(set, 1);
    theatre_check_twin(set, theatre_open(BUSY), 20);
    assert_non_null(
        director_field(director_field(stage_query(set, "modules"), "adaptive_pressure"), "chart"));
    theatre_close(set);
}

TEST(a_full_server_with_a_pressure_of_its_own_fits_the_default_budgets) {
    stage *set = theatre_open(PRESSURE("") "director.intensity_rule('pressure', function() end)");
    for (int player = 1; player <= 64; player++)
        join(set, player, 20 + player);
    stage_run(set, 20);
    assert_contains(stage_why(set, "adaptive"), "and falling");
    const director_value *shown = director_field(stage_query(set, "modules"), "adaptive_pressure");
    assert_int_equal(director_field(shown, "ratings")->count, 64);
    theatre_close(set);
}

TEST(mistakes_are_named) {
    theatre_refuses(PLAYERS "require('adaptive').pressure {}", "intensity is missing");
    theatre_refuses(PRESSURE("scael = 2"), "unknown key \"scael\" (did you mean \"scale\"?)");
    theatre_refuses(PRESSURE("scale = { 2, 1 }"), "scale must be { low, high }");
    theatre_refuses(PRESSURE("") "require('adaptive').rating()", "belongs inside a rule");
    stage *set = stage_open(PLAYERS "require('adaptive').pressure { intensity = function() end }");
    stage_run(set, 1);
    assert_contains(set->log, "rules.lua:1: ");
    assert_contains(set->log, "intensity must return a number from 1 to 100, got nil");
    stage_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scale_moves_slowly_and_settles_where_intensity_is_as_wanted),
        cmocka_unit_test(it_does_not_follow_each_peak_and_rest),
        cmocka_unit_test(it_keeps_to_its_limits_and_says_when_they_are_in_the_way),
        cmocka_unit_test(it_says_why_no_scale_would_do),
        cmocka_unit_test(a_rise_that_swamps_the_team_is_taken_back_quickly),
        cmocka_unit_test(it_does_not_rise_again_while_the_match_so_far_has_been_too_hard),
        cmocka_unit_test(a_hard_stretch_is_repaid_with_an_easier_one),
        cmocka_unit_test(
            it_falls_fast_if_enemies_keep_swamping_the_team_and_no_new_phase_stops_them),
        cmocka_unit_test(it_does_not_rise_while_the_enemies_are_multiplying_anyway),
        cmocka_unit_test(it_takes_more_to_move_the_scale_late_in_a_long_match),
        cmocka_unit_test(a_long_time_at_a_limit_is_not_held_against_the_players),
        cmocka_unit_test(it_does_not_rise_for_onlookers_who_feel_nothing),
        cmocka_unit_test(it_rises_for_onlookers_as_far_as_the_designer_has_allowed),
        cmocka_unit_test(one_death_buys_nothing_and_more_make_it_easier),
        cmocka_unit_test(a_mixed_team_is_rated_one_by_one_and_paced_for_its_hardest_pressed),
        cmocka_unit_test(a_late_joiner_causes_no_jump_and_is_then_allowed_for),
        cmocka_unit_test(spectators_are_not_rated_and_an_empty_world_teaches_nothing),
        cmocka_unit_test(a_returning_player_starts_at_their_own_level_and_a_stranger_does_not),
        cmocka_unit_test(a_rating_that_was_edited_into_nonsense_is_begun_again),
        cmocka_unit_test(it_carries_on_from_a_save),
        cmocka_unit_test(a_full_server_with_a_pressure_of_its_own_fits_the_default_budgets),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
