#include "tests/unit/support/sampler.h"
#include "tests/unit/support/stage.h"

#include <string.h>

/* It allocates more in each call than most of the leaks do, so it is often the one to find the heap
 * full. */
static const char innocent[] = "director.behaviour_rule('innocent', function(ctx)\n"
                               "  local scratch = {}\n"
                               "  for i = 1, 300 do scratch[i] = {i} end\n"
                               "  ctx.state.calls = (ctx.state.calls or 0) + 1\n"
                               "  director.state.calls = ctx.state.calls\n"
                               "  director.signal('alive')\n"
                               "end)\n";

static stage *open_small(const char *script) {
    director_config config;
    director_config_init(&config, sizeof config);
    config.script_memory = 1 << 20;
    return stage_open_with(&config, script);
}

static void write_leak(char script[2048], const char *table, int entries) {
    dr_format(script, 2048,
              "local hoard = {}\n"
              "director.behaviour_rule('leak', function(ctx)\n"
              "  local function list(t) t.list = t.list or {} return t.list end\n"
              "  local t = %s\n"
              "  for i = 1, %d do t[#t + 1] = {i, i} end\n"
              "end)\n%s",
              table, entries, innocent);
}

static void assert_innocent_runs(stage *set) {
    size_t before = stage_count(set, DIRECTOR_SIGNAL, "alive");
    stage_run(set, 1);
    assert_int_equal(stage_count(set, DIRECTOR_SIGNAL, "alive"), before + 10);
    assert_null(strstr(set->log, "\"innocent\""));
}

static void assert_saves_and_reloads(stage *set) {
    const void *bytes = NULL;
    size_t length = 0;
    assert_ok(set, director_save(set->match, &bytes, &length));
    assert_ok(set, director_restore(set->match, bytes, length));
    assert_ok(set, stage_load(set, innocent));
    assert_innocent_runs(set);
}

static void run_until_logged(stage *set, const char *text) {
    for (int step = 0; step < 2000 && !strstr(set->log, text); step++)
        stage_tick(set, 0.1);
    assert_contains(set->log, text);
}

TEST(a_leak_anywhere_stops_only_the_rule_that_made_it) {
    static const char *const tables[] = {"ctx.state",
                                         "list(ctx.state)",
                                         "director.state",
                                         "list(director.state)",
                                         "list(ctx.players[1].state)",
                                         "hoard"};
    static const int rates[] = {40, 10000};
    for (size_t i = 0; i < DR_COUNT_OF(tables) * DR_COUNT_OF(rates); i++) {
        char script[2048];
        write_leak(script, tables[i / 2], rates[i % 2]);
        stage *set = open_small(script);
        run_until_logged(set, "off until the next reload");
        assert_contains(set->log, "rules.lua:2: behaviour_rule \"leak\": out of memory");
        assert_contains(
            director_as_string(
                director_field(
                    director_item(director_field(stage_query(set, "state"), "errors"), 0),
                    "message"),
                ""),
            "\"leak\"");
        assert_innocent_runs(set);
        assert_string_equal(stage_eval(set, "director.state.calls >= ctx.time * 10 - 1.5"), "true");
        assert_saves_and_reloads(set);
        stage_close(set);
    }
}

TEST(the_state_that_is_dropped_is_named) {
    char script[2048];
    write_leak(script, "list(ctx.players[1].state)", 100);
    stage *set = open_small(script);
    stage_eval(set, "ctx.players[1].state.name = 'kept'");
    run_until_logged(set, "player 1: player.state.list grew too large, and was dropped");
    assert_string_equal(stage_eval(set, "ctx.players[1].state.name == 'kept'"), "true");
    stage_close(set);
}

TEST(a_rule_that_needs_too_much_at_once_fails_and_nothing_is_dropped) {
    char script[2048];
    dr_format(script, sizeof script,
              "director.state.big = {}\n"
              "director.behaviour_rule('keeper', { once = true, run = function()\n"
              "  for i = 1, 2000 do director.state.big[i] = {i} end end })\n"
              "director.behaviour_rule('hog', function()\n"
              "  local t = {} for i = 1, 1e6 do t[i] = {i, i, i} end end)\n%s",
              innocent);
    stage *set = open_small(script);
    run_until_logged(set, "\"hog\" failed 3 times");
    assert_null(strstr(set->log, "keeper"));
    assert_string_equal(stage_eval(set, "#director.state.big"), "2000");
    assert_innocent_runs(set);
    stage_close(set);
}

TEST(a_console_line_that_fills_the_heap_loses_its_variable) {
    stage *set = open_small(innocent);
    assert_int_equal(director_eval(set->match, "t = {} for i = 1, 1e6 do t[i] = {i} end", NULL),
                     DIRECTOR_SCRIPT_ERROR);
    assert_contains(director_message(set->match), "out of memory");
    assert_contains(set->log, "the console's t grew too large");
    assert_innocent_runs(set);
    stage_close(set);
}

TEST(a_heap_that_is_nearly_full_still_saves_and_reloads) {
    stage *set = open_small(innocent);
    stage_eval(set, "director.state.big = {} for i = 1, 32000 do director.state.big[i] = i end");
    assert_saves_and_reloads(set);
    assert_string_equal(stage_eval(set, "#director.state.big"), "32000");
    stage_close(set);
}

TEST(many_copies_of_a_long_string_do_not_make_a_huge_save) {
    const void *bytes = NULL;
    size_t length = 0;
    stage *set = open_small(innocent);
    stage_eval(set, "local s = ('x'):rep(1e5) for i = 1, 5000 do director.state[i] = s end");
    assert_int_equal(director_save(set->match, &bytes, &length), DIRECTOR_SCRIPT_ERROR);
    assert_contains(director_message(set->match), "director.state[11] is one copy too many");
    assert_ok(set, stage_load(set, innocent));
    stage_run(set, 0.2);
    assert_innocent_runs(set);
    stage_close(set);
}

TEST(a_save_that_is_larger_than_the_heap_is_refused) {
    const void *bytes = NULL;
    size_t length = 0;
    stage *roomy = stage_open(innocent), *small = open_small(innocent);
    stage_eval(roomy, "for i = 1, 20000 do director.state[i] = {i} end");
    assert_ok(roomy, director_save(roomy->match, &bytes, &length));
    assert_int_equal(director_restore(small->match, bytes, length), DIRECTOR_OVER_LIMIT);
    assert_innocent_runs(small);
    stage_close(roomy);
    stage_close(small);
}

static void keep_message(void *user, const director_log_entry *entry) {
    dr_buffer_add(user, entry->message);
}

TEST(a_replay_says_where_memory_ran_out_and_ends_in_the_same_state) {
    char script[2048];
    dr_memory memory = dr_memory_from(NULL);
    dr_buffer recording = {&memory}, log = {&memory};
    write_leak(script, "hoard", 100);
    stage *set = open_small(script);
    assert_ok(set, director_record(set->match, write_to_buffer, &recording));
    run_until_logged(set, "off until the next reload");
    stage_run(set, 2);
    assert_ok(set, director_record_stop(set->match));

    director_replay *replay = NULL;
    director_replay_config config;
    director_replay_config_init(&config, sizeof config);
    config.log = keep_message;
    config.log_user = &log;
    uint64_t hash = 0;
    assert_int_equal(
        director_replay_open(recording.bytes, recording.length, &config, &replay, NULL, 0), 0);
    assert_int_equal(director_replay_seek(replay, UINT64_MAX), DIRECTOR_OK);
    assert_int_equal(director_replay_get_info(replay)->gaps, 1);
    assert_contains(dr_buffer_text(&log), "a script ran out of memory");
    assert_ok(set, director_hash(director_replay_match(replay), &hash));
    assert_int_equal(hash, stage_hash(set));
    director_replay_close(replay);
    dr_buffer_release(&recording);
    dr_buffer_release(&log);
    stage_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_leak_anywhere_stops_only_the_rule_that_made_it),
        cmocka_unit_test(the_state_that_is_dropped_is_named),
        cmocka_unit_test(a_rule_that_needs_too_much_at_once_fails_and_nothing_is_dropped),
        cmocka_unit_test(a_console_line_that_fills_the_heap_loses_its_variable),
        cmocka_unit_test(a_heap_that_is_nearly_full_still_saves_and_reloads),
        cmocka_unit_test(many_copies_of_a_long_string_do_not_make_a_huge_save),
        cmocka_unit_test(a_save_that_is_larger_than_the_heap_is_refused),
        cmocka_unit_test(a_replay_says_where_memory_ran_out_and_ends_in_the_same_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
