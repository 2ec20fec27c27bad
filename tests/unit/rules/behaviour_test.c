#include "tests/unit/support/stage.h"

/* rule(name, options) declares a rule that signals its name. */
#define PRELUDE                                                         \
    "director.tempo { { 'a', duration = 2 }, { 'b', duration = 2 } }\n" \
    "local function rule(name, options)\n"                              \
    "  options.run = function() director.signal(name) end\n"            \
    "  director.behaviour_rule(name, options)\n"                        \
    "end\n"

static const char *signals_after(const char *script, double seconds) {
    stage *set = stage_open(script);
    stage_run(set, seconds);
    const char *names = stage_names(set, DIRECTOR_SIGNAL);
    assert_string_equal(set->log, "");
    stage_close(set);
    return names;
}

TEST(triggers_fire_by_priority_and_then_load_order) {
    assert_string_equal(signals_after(PRELUDE "rule('start', { on = 'start' })\n"
                                              "rule('any', { on = 'phase' })\n"
                                              "rule('in', { on = 'enter:b' })\n"
                                              "rule('out', { on = 'leave:a', priority = 1 })",
                                      3),
                        "start any out any in");
}

TEST(every_keeps_its_rate_between_steps) {
    stage *set = stage_open(PRELUDE "rule('tick', { every = 0.25 })");
    stage_run(set, 10);
    assert_int_equal(stage_count(set, DIRECTOR_SIGNAL, "tick"), 40);
    stage_close(set);
}

TEST(only_a_firing_uses_up_once_or_starts_a_cooldown) {
    stage *set = stage_open(PRELUDE "local function late(ctx) return ctx.time >= 3 end\n"
                                    "rule('once', { every = 1, once = true, when = late })\n"
                                    "rule('cool', { every = 1, cooldown = 4, when = late })");
    stage_run(set, 8);
    assert_string_equal(stage_names(set, DIRECTOR_SIGNAL), "once cool cool");
    assert_near(stage_nth(set, DIRECTOR_SIGNAL, "cool", 1)->time, 7, 1e-9);
    assert_contains(stage_why(set, "cool"), "cooling down for 3.0 s");
    assert_contains(stage_why(set, "once"), "has fired its once");
    stage_close(set);
}

TEST(phases_and_chance_filter_firings) {
    stage *set = stage_open(PRELUDE "rule('b', { phases = 'b' }) rule('luck', { chance = 0.25 })");
    stage_run(set, 400);
    assert_int_equal(stage_count(set, DIRECTOR_SIGNAL, "b"), 2000);
    assert_in_range(stage_count(set, DIRECTOR_SIGNAL, "luck"), 900, 1100);
    stage_close(set);
}

TEST(a_first_group_fires_its_first_rule_that_can) {
    stage *set =
        stage_open(PRELUDE "director.group('g')\n"
                           "rule('no', { every = 1, group = 'g', when = function() end })\n"
                           "rule('one', { every = 1, group = 'g', once = true })\n"
                           "rule('two', { every = 1, group = 'g' })");
    stage_run(set, 1);
    assert_contains(stage_why(set, "two"), "lost to one");
    assert_contains(stage_why(set, "no"), "`when` was false");
    stage_run(set, 1);
    assert_string_equal(stage_names(set, DIRECTOR_SIGNAL), "one two");
    stage_close(set);
}

TEST(a_best_group_takes_the_highest_score) {
    assert_string_equal(signals_after(PRELUDE
                                      "director.group('g', { fire = 'best' })\n"
                                      "rule('flat', { every = 1, group = 'g', score = 2.5 })\n"
                                      "rule('rising', { every = 1, group = 'g',\n"
                                      "  score = function(ctx) return ctx.time end })",
                                      4),
                        "flat flat rising rising");
}

TEST(a_random_group_fires_one_rule_by_weight) {
    stage *set =
        stage_open(PRELUDE "director.group('g', { fire = 'random' })\n"
                           "rule('x', { group = 'g' }) rule('y', { group = 'g', score = 3 })");
    stage_run(set, 400);
    assert_int_equal(stage_count(set, DIRECTOR_SIGNAL, NULL), 4000);
    assert_in_range(stage_count(set, DIRECTOR_SIGNAL, "x"), 900, 1100);
    stage_close(set);
}

TEST(a_rule_hears_each_event_with_its_details) {
    stage *set =
        stage_open("director.behaviour_rule('r', { on = { 'shout', 'death' }, run = function(ctx)\n"
                   "  local e = ctx.event\n"
                   "  print(e.name, e.amount, e.player and e.player.id, e.x) end })");
    stage_tick(set, 0);
    assert_ok(set, director_post_event(set->match, "shout", DIRECTOR_NOBODY, 2));
    assert_ok(set, director_set_alive(set->match, 1, false));
    assert_ok(set, director_set_alive(set->match, 1, false));
    stage_run(set, 1);
    assert_string_equal(set->log,
                        "rules.lua:3: shout\t2.0\tnil\tnil\nrules.lua:3: death\t1.0\t1\t0.0\n");
    stage_close(set);
}

TEST(a_host_event_named_start_is_not_the_start) {
    stage *set = stage_open(PRELUDE "rule('start', { on = 'start' })");
    stage_run(set, 1);
    assert_ok(set, director_post_event(set->match, "start", 1, 1));
    stage_run(set, 1);
    assert_int_equal(stage_count(set, DIRECTOR_SIGNAL, "start"), 1);
    stage_close(set);
}

TEST(rules_can_be_switched_by_the_host_by_rules_and_by_files) {
    stage *set = stage_open(PRELUDE "rule('x', { every = 1 }) director.enable('x', false)\n"
                                    "director.behaviour_rule('y', { on = 'enter:b', once = true,\n"
                                    "  run = function() director.enable('x', true) end })");
    stage_run(set, 4);
    assert_ok(set, director_enable(set->match, "x", false));
    stage_run(set, 4);
    assert_int_equal(stage_count(set, DIRECTOR_SIGNAL, "x"), 2);
    assert_int_equal(director_enable(set->match, "z", false), DIRECTOR_NOT_FOUND);
    stage_close(set);
}

TEST(a_signal_carries_its_data_to_the_next_tick_even_of_no_time) {
    stage *set = stage_open("");
    stage_eval(set, "director.signal('music', { cue = 'tank', layers = { 1, 0.5 } })");
    stage_tick(set, 0);
    const director_command *signal = director_command_at(set->match, 0);
    assert_ok(set, stage_load(set, "-- a reload leaves the tick's commands valid"));
    assert_string_equal(signal->name, "music");
    assert_string_equal(director_as_string(director_field(signal->data, "cue"), ""), "tank");
    assert_near(director_as_number(director_item(director_field(signal->data, "layers"), 1), 0),
                0.5, 0);
    stage_close(set);
}

TEST(a_new_rule_or_a_console_line_does_not_reshuffle_other_streams) {
#define SEEDED                                                                \
    "director.kind('k') director.queue('q', { cap = 5, every = { 1, 2 } })\n" \
    "director.behaviour_rule('r', { every = 1, run = function() "             \
    "director.signal(tostring(math.random(1e9))) end })\n"
    stage *plain = stage_open(SEEDED);
    stage *busy =
        stage_open("director.behaviour_rule('new', function() math.random() end)\n" SEEDED);
    stage_eval(busy, "math.random(), director.random { 1, 5 }");
    stage_run(plain, 30);
    stage_run(busy, 30);
    assert_int_equal(plain->count, busy->count);
    assert_memory_equal(plain->commands, busy->commands, plain->count * sizeof *plain->commands);
    stage_close(plain);
    stage_close(busy);
}

TEST(a_module_hears_events_steps_and_explains_itself) {
    stage *set =
        stage_open("director.module('tally', {\n"
                   "  event = function(ctx) ctx.state.heard = ctx.event.name end,\n"
                   "  step = function(ctx) ctx.state.steps = (ctx.state.steps or 0) + 1 end,\n"
                   "  explain = function(ctx, name) return name == 'ear' and ctx.state.heard end,\n"
                   "  inspect = function(ctx) return ctx.state end })");
    assert_ok(set, director_post_event(set->match, "bang", 1, 1));
    stage_run(set, 1);
    assert_string_equal(stage_why(set, "ear"), "ear: bang");
    assert_string_equal(stage_why(set, "tally"), "tally: ran");
    const director_value *shown = director_field(stage_query(set, "modules"), "tally");
    assert_int_equal(director_as_integer(director_field(shown, "steps"), 0), 10);
    stage_close(set);
}

TEST(random_takes_bounds_that_are_not_whole_and_names_its_mistakes) {
    stage *set = stage_open("");
    assert_string_equal(
        stage_eval(set, "local n = director.random(1.25, 1.75) "
                        "return n > 1.25 and n < 1.75, math.type(director.random(1, 6))"),
        "true\t\"integer\"");
    assert_int_equal(director_eval(set->match, "director.random(5, 2)", NULL),
                     DIRECTOR_SCRIPT_ERROR);
    assert_contains(director_message(set->match),
                    "director.random: there is no number from 5 to 2");
    stage_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triggers_fire_by_priority_and_then_load_order),
        cmocka_unit_test(every_keeps_its_rate_between_steps),
        cmocka_unit_test(only_a_firing_uses_up_once_or_starts_a_cooldown),
        cmocka_unit_test(phases_and_chance_filter_firings),
        cmocka_unit_test(a_first_group_fires_its_first_rule_that_can),
        cmocka_unit_test(a_best_group_takes_the_highest_score),
        cmocka_unit_test(a_random_group_fires_one_rule_by_weight),
        cmocka_unit_test(a_rule_hears_each_event_with_its_details),
        cmocka_unit_test(a_host_event_named_start_is_not_the_start),
        cmocka_unit_test(rules_can_be_switched_by_the_host_by_rules_and_by_files),
        cmocka_unit_test(a_signal_carries_its_data_to_the_next_tick_even_of_no_time),
        cmocka_unit_test(a_new_rule_or_a_console_line_does_not_reshuffle_other_streams),
        cmocka_unit_test(a_module_hears_events_steps_and_explains_itself),
        cmocka_unit_test(random_takes_bounds_that_are_not_whole_and_names_its_mistakes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
