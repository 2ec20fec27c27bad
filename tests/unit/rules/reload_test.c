/* Reloads, tweaks and console definitions: what carries over, and what is reported. */
#include "tests/unit/support/stage.h"

#include <stdio.h>
#include <string.h>

#define TEMPO "director.tempo { { 'a', duration = 5 }, { 'b', duration = 50 } }\n"
#define QUEUE "director.kind('k') director.queue('q', { cap = 2, every = 0 })\n"
#define COUNTER                                                              \
    "director.behaviour_rule('count', { cooldown = 4, run = function(ctx)\n" \
    "  ctx.state.n = (ctx.state.n or 0) + 1 director.signal('n' .. ctx.state.n) end })\n"

static const char *diff_of(stage *set) {
    return director_as_string(director_field(stage_query(set, "diff"), "text"), "");
}

TEST(an_unchanged_reload_changes_nothing) {
    stage *set = stage_open(TEMPO QUEUE COUNTER);
    stage_run(set, 7);
    stage_eval(set, "director.boost('q', { cap = 1 }) director.spawn('k', { at = { 1, 1 } }) "
                    "director.signal('s')");
    uint64_t before = stage_hash(set);
    assert_ok(set, stage_load(set, TEMPO QUEUE COUNTER));
    assert_true(stage_hash(set) == before);
    stage_run(set, 2);
    assert_string_equal(stage_names(set, DIRECTOR_SIGNAL), "n1 n2 s n3");
    stage_close(set);
}

TEST(a_broken_edit_leaves_the_old_rules_running_and_shows_until_it_is_fixed) {
    stage *set = stage_open(COUNTER);
    assert_int_equal(stage_load(set, "\n\nend"), DIRECTOR_SCRIPT_ERROR);
    stage_run(set, 5);
    assert_int_equal(stage_count(set, DIRECTOR_SIGNAL, NULL), 2);
    const director_value *error =
        director_item(director_field(stage_query(set, "state"), "errors"), 0);
    assert_int_equal(director_as_integer(director_field(error, "line"), 0), 3);
    assert_ok(set, stage_load(set, ""));
    assert_int_equal(director_item_count(director_field(stage_query(set, "state"), "errors")), 0);
    assert_int_equal(director_item_count(director_field(stage_query(set, "state"), "rules")), 0);
    stage_close(set);
}

TEST(edited_timers_take_effect_at_once) {
    stage *set = stage_open("director.tempo { { 'a', duration = 99 }, { 'b', duration = 9 } }\n"
                            "director.kind('k') director.queue('q', { every = 99 })");
    stage_run(set, 6);
    assert_ok(set, stage_load(set, TEMPO "director.kind('k') director.queue('q', { every = 2 })"));
    stage_run(set, 0.1);
    assert_string_equal(director_phase(set->match), "b");
    assert_int_equal(stage_count(set, DIRECTOR_SPAWN, "k"), 2);
    stage_close(set);
}

TEST(a_removed_phase_kind_or_queue_is_dealt_with_and_reported) {
    stage *set =
        stage_open(TEMPO QUEUE "director.kind('j') director.queue('p', { kinds = 'j', cap = 1 })");
    stage_run(set, 7);
    assert_ok(set, stage_load(set, "director.tempo { { 'c', duration = 9 } } director.kind('j')"));
    stage_run(set, 0.1);
    assert_string_equal(stage_nth(set, DIRECTOR_DESPAWN, "k", 0)->reason, "kind_removed");
    assert_string_equal(stage_nth(set, DIRECTOR_PHASE, "c", 0)->reason, "reload");
    assert_int_equal(director_alive(set->match, "k"), 0);
    assert_true(director_alive(set->match, "j") >= 1);
    assert_contains(set->log, "phase \"b\" is gone, so the tempo starts again in \"c\"");
    assert_contains(set->log, "kind \"k\" is gone");
    assert_contains(set->log, "queue \"p\" is gone");
    stage_close(set);
}

TEST(a_deleted_rule_takes_its_holds_boosts_and_state_with_it) {
    stage *set = stage_open(
        TEMPO QUEUE
        "director.behaviour_rule('count', { on = 'start', run = function(ctx)\n"
        "  ctx.state.n = 40 director.hold(true) director.override('q', { cap = 0 }) end })");
    stage_run(set, 9);
    assert_ok(set, stage_load(set, TEMPO QUEUE));
    assert_ok(set, stage_load(set, TEMPO QUEUE COUNTER));
    stage_run(set, 5.1);
    assert_string_equal(director_phase(set->match), "b");
    assert_int_equal(director_alive(set->match, "q"), 2);
    assert_string_equal(stage_names(set, DIRECTOR_SIGNAL), "n1 n2");
    stage_close(set);
}

TEST(a_reload_revives_failed_rules_but_not_those_switched_off) {
#define TWO_RULES(body)                                                            \
    "director.behaviour_rule('x', function() " body " director.signal('x') end)\n" \
    "director.behaviour_rule('y', function() director.signal('y') end)"
    stage *set = stage_open(TWO_RULES("error('no')"));
    assert_ok(set, director_enable(set->match, "y", false));
    stage_run(set, 1);
    assert_ok(set, stage_load(set, TWO_RULES("")));
    stage_run(set, 0.1);
    assert_string_equal(stage_names(set, DIRECTOR_SIGNAL), "x");
    stage_close(set);
}

TEST(defaults_that_a_file_puts_in_the_shared_state_fill_gaps_after_an_edit_only) {
    stage *set = stage_open("director.state.old = 1");
    const void *bytes;
    size_t length;
    stage_eval(set, "director.state.old = nil");
    assert_ok(set, director_save(set->match, &bytes, &length));
    assert_ok(set, director_restore(set->match, bytes, length));
    assert_string_equal(stage_eval(set, "director.state.old"), "nil");
    stage_eval(set, "director.state.old = 5");
    assert_ok(set, stage_load(set, "director.state.old = 1 director.state.new = 2"));
    assert_string_equal(stage_eval(set, "director.state.old, director.state.new"), "5\t2");
    stage_close(set);
}

TEST(a_key_outlasts_reloads) {
    stage *set = stage_open("director.facts { player = { a = 1, b = 2 } }");
    director_key key;
    assert_ok(set, director_resolve(set->match, "b", &key));
    assert_ok(set, stage_load(set, "director.facts { player = { b = 3 } }"));
    assert_ok(set, director_set_fact_by_key(set->match, 1, key, director_integer(9)));
    assert_string_equal(stage_eval(set, "ctx.players[1].b"), "9");
    stage_close(set);
}

TEST(a_param_changes_in_place_unless_it_was_read_while_loading) {
#define PARAMS                                                                                 \
    "local knobs = director.params { live = 1, cap = { 1, min = 0, max = 5 } }\n"              \
    "director.kind('k') director.queue('q', { cap = knobs.cap, every = 0 }) print('loaded')\n" \
    "director.behaviour_rule('r', { every = 1, run = function() director.signal('v' .. "       \
    "knobs.live) end })"
    stage *set = stage_open(PARAMS);
    set->log[0] = '\0';
    assert_ok(set, director_set(set->match, "live", director_integer(2)));
    assert_string_equal(set->log, "");
    assert_ok(set, director_set(set->match, "cap", director_integer(4)));
    assert_contains(set->log, "loaded");
    assert_int_equal(director_set(set->match, "cap", director_integer(6)), DIRECTOR_SCRIPT_ERROR);
    assert_int_equal(director_set(set->match, "live", director_string("x")), DIRECTOR_SCRIPT_ERROR);
    assert_int_equal(director_set(set->match, "lve", director_integer(6)), DIRECTOR_NOT_FOUND);
    assert_ok(set, stage_load(set, PARAMS));
    stage_run(set, 1);
    assert_ok(set, director_set(set->match, "live", director_nil()));
    stage_run(set, 1);
    assert_string_equal(stage_names(set, DIRECTOR_SIGNAL), "v2 v1");
    assert_int_equal(director_alive(set->match, "q"), 4);
    stage_close(set);
}

TEST(a_tweak_that_no_longer_applies_is_dropped_and_the_others_stay) {
    stage *set = stage_open(TEMPO QUEUE);
    assert_ok(set, director_set(set->match, "queue.q.cap", director_integer(5)));
    assert_ok(set, director_set(set->match, "tempo.a.duration", director_integer(1)));
    assert_ok(set, stage_load(set, TEMPO));
    assert_contains(set->log, "the live setting of queue.q.cap no longer applies");
    assert_string_equal(diff_of(set), "director.set(\"tempo.a.duration\", 1)\n");
    stage_close(set);
}

TEST(the_diff_pasted_into_the_file_gives_the_same_match) {
    stage *tweaked = stage_open(TEMPO QUEUE COUNTER);
    assert_ok(tweaked, director_set(tweaked->match, "queue.q.cap", director_integer(5)));
    assert_ok(tweaked, director_set(tweaked->match, "area.radius", director_number(20.5)));
    assert_ok(tweaked, director_enable(tweaked->match, "count", false));
    stage_eval(tweaked, "director.behaviour_rule('typed', { every = 2, run = function() "
                        "director.signal('t') end })");
    char script[2048];
    assert_true(snprintf(script, sizeof script, "%s%s", TEMPO QUEUE COUNTER, diff_of(tweaked)) > 0);
    stage *pasted = stage_open(script);
    stage_run(tweaked, 10);
    stage_run(pasted, 10);
    assert_int_equal(tweaked->count, 2 + 5 + 5);
    assert_memory_equal(tweaked->commands, pasted->commands, sizeof pasted->commands);
    stage_close(tweaked);
    stage_close(pasted);
}

TEST(a_console_definition_replaces_its_namesake_and_outlasts_reloads) {
    stage *set = stage_open(COUNTER);
    stage_eval(set, "function word() return 'new' end");
    stage_eval(set, "director.behaviour_rule('count', function() director.signal('old') end)");
    stage_eval(set, "director.behaviour_rule('count', function() director.signal(word()) end)");
    assert_int_equal(director_eval(set->match, "director.kind('k', { cst = 1 })", NULL),
                     DIRECTOR_SCRIPT_ERROR);
    assert_ok(set, stage_load(set, COUNTER));
    stage_run(set, 0.1);
    assert_string_equal(stage_names(set, DIRECTOR_SIGNAL), "new");
    assert_null(strstr(diff_of(set), "old"));
    stage_close(set);
}

TEST(queries_change_nothing_though_the_agenda_runs_rules) {
    static const char *const topics[] = {"agenda", "state", "why",  "area",    "log",
                                         "diff",   "names", "lint", "modules", "settings"};
    stage *set = stage_open(
        QUEUE "director.behaviour_rule('r', { on = 'kill', run = print, when = function(ctx)\n"
              "  ctx.state.x = math.random() director.signal('s') print(1) return ctx.event.amount "
              "== 1 end })");
    stage_run(set, 1);
    uint64_t before = stage_hash(set);
    const director_value *entry = director_item(stage_query(set, "agenda"), 0);
    assert_string_equal(director_as_string(director_field(entry, "text"), ""),
                        "would fire on kill");
    for (size_t i = 0; i < sizeof topics / sizeof *topics; i++)
        assert_non_null(stage_query(set, topics[i]));
    assert_true(stage_hash(set) == before);
    assert_string_equal(set->log, "");
    stage_close(set);
}

static void add(director_rules *rules, const char *path, const char *text) {
    assert_int_equal(director_rules_add(rules, path, text, strlen(text)), DIRECTOR_OK);
}

TEST(files_load_once_in_byte_order_but_for_tests_libraries_and_dot_files) {
    stage *set = stage_open("");
    director_rules *rules;
    assert_int_equal(director_rules_create(NULL, &rules), DIRECTOR_OK);
    add(rules, "z.lua", "print('z') return 'zed'");
    add(rules, "a/b.lua", "print(require 'z', require 'tools.x')");
    add(rules, "B.lua", "print('B')");
    add(rules, "lib/tools/x.lua", "return 'x'");
    add(rules, "lib/unused.lua", "error()");
    add(rules, "a_test.lua", "error()");
    add(rules, "a/.hidden.lua", "error()");
    add(rules, "sheet.csv", "not, lua");
    assert_ok(set, director_load(set->match, rules));
    director_rules_destroy(rules);
    assert_string_equal(set->log, "B.lua:1: B\nz.lua:1: z\na/b.lua:1: zed\tx\n");
    stage_close(set);
}

TEST(the_latest_of_a_live_setting_and_a_typed_one_wins) {
    stage *set = stage_open("knobs = director.params { p = 1 }");
    assert_ok(set, director_set(set->match, "p", director_integer(2)));
    stage_eval(set, "director.set('p', 3)");
    assert_string_equal(stage_eval(set, "knobs.p"), "3");
    assert_ok(set, director_set(set->match, "p", director_integer(4)));
    assert_ok(set, stage_load(set, "knobs = director.params { p = 0 }"));
    assert_string_equal(stage_eval(set, "knobs.p"), "4");
    stage_close(set);
}

TEST(a_console_line_cannot_seem_to_change_a_global_of_the_files) {
    stage *set = stage_open("strength = 1");
    assert_int_equal(director_eval(set->match, "strength = 5", NULL), DIRECTOR_SCRIPT_ERROR);
    assert_contains(director_message(set->match), "read-only");
    assert_string_equal(stage_eval(set, "mine = 5 return mine, strength"), "5\t1");
    stage_close(set);
}

TEST(the_console_shows_what_the_directors_objects_hold) {
    stage *set =
        stage_open("knobs = director.params { size = 3 }\n"
                   "director.facts { player = { health = 70 }, world = { night = true } }");
    assert_string_equal(stage_eval(set, "knobs, ctx.world, ctx.team"),
                        "{ size = 3 }\t{ night = true }\tctx.team");
    assert_contains(stage_eval(set, "ctx.players[1]"), "health = 70");
    assert_contains(stage_eval(set, "ctx.players[1]"), "intensity = 0.0");
    assert_contains(stage_eval(set, "ctx"), "phase = \"respite\"");
    stage_close(set);
}

TEST(why_still_answers_straight_after_a_reload) {
    stage *set = stage_open(
        QUEUE "director.tempo { { 'a', when = function() end, duration = 99 } }\n"
              "director.behaviour_rule('r', { on = 'start', when = function() end, run = print })");
    stage_run(set, 2);
    assert_ok(set, director_set(set->match, "area.sight", director_integer(15)));
    assert_contains(stage_why(set, "q"), "cap 2 of 2");
    assert_contains(stage_why(set, "r"), "`when` was false (1.9 s ago)");
    assert_contains(stage_why(set, "a"), "needs `when` to be true");
    stage_close(set);
}

TEST(a_restore_forgets_the_decisions_of_the_future_that_it_undoes) {
    stage *set = stage_open(TEMPO);
    const void *bytes;
    size_t length;
    stage_run(set, 1);
    assert_ok(set, director_save(set->match, &bytes, &length));
    stage_run(set, 9);
    assert_ok(set, director_restore(set->match, bytes, length));
    assert_int_equal(director_item_count(stage_query(set, "log")), 0);
    stage_run(set, 9);
    assert_int_equal(director_item_count(stage_query(set, "log")), 1);
    stage_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unchanged_reload_changes_nothing),
        cmocka_unit_test(a_broken_edit_leaves_the_old_rules_running_and_shows_until_it_is_fixed),
        cmocka_unit_test(edited_timers_take_effect_at_once),
        cmocka_unit_test(a_removed_phase_kind_or_queue_is_dealt_with_and_reported),
        cmocka_unit_test(a_deleted_rule_takes_its_holds_boosts_and_state_with_it),
        cmocka_unit_test(a_reload_revives_failed_rules_but_not_those_switched_off),
        cmocka_unit_test(
            defaults_that_a_file_puts_in_the_shared_state_fill_gaps_after_an_edit_only),
        cmocka_unit_test(a_key_outlasts_reloads),
        cmocka_unit_test(a_param_changes_in_place_unless_it_was_read_while_loading),
        cmocka_unit_test(a_tweak_that_no_longer_applies_is_dropped_and_the_others_stay),
        cmocka_unit_test(the_diff_pasted_into_the_file_gives_the_same_match),
        cmocka_unit_test(a_console_definition_replaces_its_namesake_and_outlasts_reloads),
        cmocka_unit_test(queries_change_nothing_though_the_agenda_runs_rules),
        cmocka_unit_test(files_load_once_in_byte_order_but_for_tests_libraries_and_dot_files),
        cmocka_unit_test(the_latest_of_a_live_setting_and_a_typed_one_wins),
        cmocka_unit_test(a_console_line_cannot_seem_to_change_a_global_of_the_files),
        cmocka_unit_test(the_console_shows_what_the_directors_objects_hold),
        cmocka_unit_test(why_still_answers_straight_after_a_reload),
        cmocka_unit_test(a_restore_forgets_the_decisions_of_the_future_that_it_undoes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
