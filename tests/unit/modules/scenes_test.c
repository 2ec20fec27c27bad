#include "tests/unit/modules/theatre.h"

#include <string.h>

#define RULES                                                                \
    "local s = require 'scenes'; director.kind('walker'); director.tempo { " \
    "{ 'calm', duration = 5 }, { 'storm', duration = 5 } } "                 \
    "director.queue('mob', { cap = 0, every = 0.5 })\n"
#define SCENE(steps) RULES "s.define('show', { on = 'start', " steps " })"
#define SIEGE SCENE("s.hold(), s.override('mob', { cap = 100 }), s.wait(10), s.signal('end')")

static void assert_plays(const char *script, double seconds, const char *expected) {
    stage *set = theatre_open(script);
    assert_string_equal(theatre_listen(set, seconds, " mode "), expected);
    theatre_close(set);
}

static void assert_all_undone(stage *set) {
    stage_run(set, 0.2);
    size_t spawns = stage_count(set, DIRECTOR_SPAWN, NULL);
    size_t phases = stage_count(set, DIRECTOR_PHASE, NULL);
    assert_true(spawns > 0);
    stage_run(set, 5);
    assert_int_equal(stage_count(set, DIRECTOR_SPAWN, NULL), spawns);
    assert_int_equal(stage_count(set, DIRECTOR_PHASE, NULL), phases + 1);
}

TEST(pac_man_keeps_his_timetable) {
    assert_plays(
        SCENE("s.timetable('ghosts', { {'scatter', 7}, {'chase', 20}, {'scatter', 7},"
              "{'chase', 20}, {'scatter', 5}, {'chase', 20}, {'scatter', 5}, {'chase'} })"),
        200,
        "0.1 ghosts mode=scatter\n7.1 ghosts mode=chase\n27.1 ghosts mode=scatter\n"
        "34.1 ghosts mode=chase\n54.1 ghosts mode=scatter\n59.1 ghosts mode=chase\n"
        "79.1 ghosts mode=scatter\n84.1 ghosts mode=chase\n");
}

TEST(the_clock_stops_while_the_scene_is_paused) {
    assert_plays(SCENE("pause_when = function(ctx) return ctx.time > 2.05 and ctx.time < 8.05 end,"
                       "s.wait(7), s.signal('chase')"),
                 20, "13.1 chase\n");
}

TEST(loops_branches_and_parallel_lists_keep_time) {
    assert_plays(
        SCENE("s.loop(2, { s.signal('wave'), s.wait(1) }),"
              "s.branch(function(ctx) return ctx.time > 9 end, s.signal('late'),"
              "  { s.wait(1), s.signal('early') }),"
              "s.parallel({ s.wait(2), s.signal('slow') }, { s.wait(1), s.signal('fast') }),"
              "s.race({ s.wait(2), s.signal('lost') }, { s.wait(1), s.signal('won') })"),
        20, "0.1 wave\n1.1 wave\n3.1 early\n4.1 fast\n5.1 slow\n6.1 won\n");
}

TEST(a_loop_whose_wait_is_already_over_takes_a_step_a_round) {
    assert_plays(
        SCENE("s.loop(math.huge, { s.signal('a'), s.wait_until(function() return 1 end) })"), 0.3,
        "0.1 a\n0.2 a\n0.3 a\n");
}

TEST(every_wait_can_time_out) {
    assert_plays(
        SCENE("s.wait_for('never', { timeout = 1, on_timeout = s.signal('a') }),"
              "s.wait_until(function() end, { timeout = 1, on_timeout = s.signal('b') }),"
              "s.spawn('walker'), s.wait_clear { on_timeout = { s.signal('c'), s.stop() } },"
              "s.signal('cleared'), finally = { s.signal('d') }"),
        130, "1.1 a\n2.1 b\n122.1 c\n122.1 d\n");
}

TEST(a_wait_counts_only_events_after_it_began) {
    stage *set = theatre_open(SCENE("s.wait(1), s.wait_for('can', { count = 2 }), s.signal('go')"));
    stage_run(set, 0.5);
    theatre_post(set, "can");
    stage_run(set, 1);
    theatre_post(set, "can");
    assert_string_equal(theatre_listen(set, 1, ""), "");
    assert_contains(stage_why(set, "show"), "waits for \"can\" (1 of 2) (rules.lua:2)");
    theatre_post(set, "can");
    assert_string_equal(theatre_listen(set, 1, ""), "2.6 go\n");
    theatre_close(set);
}

TEST(a_clear_waits_for_the_scenes_own_agents_and_the_next_scene_follows) {
    stage *set = theatre_open(SCENE("s.spawn('walker', { count = 3 }), s.wait_clear()") //
                              "s.define('next', { on = 'finished:show', s.signal('next') })");
    stage_run(set, 3);
    assert_contains(stage_why(set, "show"), "3 alive, 0 to come");
    stage_kill_all(set);
    stage_eval(set, "director.spawn('walker')");
    assert_string_equal(theatre_listen(set, 1, ""), "3.2 next\n");
    assert_contains(stage_why(set, "show"), "finished at 3.1 s");
    theatre_close(set);
}

TEST(changes_are_undone_however_a_scene_ends) {
    static const char *const endings[] = {"", "require('scenes').cancel('show')",
                                          "director.enable('show', false)"};
    for (size_t i = 0; i < 3; i++) {
        stage *set = theatre_open(SIEGE);
        stage_run(set, i ? 8 : 10);
        assert_string_equal(stage_names(set, DIRECTOR_PHASE), "calm");
        stage_eval(set, endings[i]);
        assert_all_undone(set);
        assert_int_equal(stage_count(set, DIRECTOR_SIGNAL, "end"), i == 0);
        theatre_close(set);
    }
}

TEST(deleting_a_running_scene_undoes_its_changes) {
    stage *set = theatre_open(SIEGE);
    stage_run(set, 8);
    assert_ok(set, stage_load(set, RULES));
    assert_all_undone(set);
    stage_close(set);
}

TEST(an_event_or_a_new_level_cancels_it_and_its_requests) {
    stage *set = theatre_open(SCENE("cancel_on = 'hush', s.spawn('walker', { at = { 0, 0 } }),"
                                    "s.wait(9), finally = { s.signal('over') }"));
    stage_run(set, 1);
    assert_string_equal(stage_eval(set, "director.pending()"), "1");
    theatre_post(set, "hush");
    assert_string_equal(theatre_listen(set, 1, ""), "1.1 over\n");
    assert_string_equal(stage_eval(set, "director.pending()"), "0");
    stage_eval(set, "require('scenes').start('show')");
    stage_run(set, 1);
    stage_level(set, "...\n", 0.5, 0.5);
    assert_string_equal(theatre_listen(set, 1, ""), "3.1 over\n");
    theatre_close(set);
}

TEST(a_broken_scene_lets_go_and_resumes_where_it_failed_once_mended) {
#define FRAGILE(body) \
    SCENE("s.hold(), s.wait(1), s.signal('a'),\ns.run(function() " body " end), s.wait(20)")
    stage *set = theatre_open(FRAGILE("error('oops')"));
    assert_string_equal(theatre_listen(set, 8, ""), "");
    assert_contains(set->log, "rules.lua:3: module \"show\": step: oops");
    assert_string_equal(stage_names(set, DIRECTOR_PHASE), "calm storm");
    assert_ok(set, stage_load(set, FRAGILE("")));
    assert_string_equal(theatre_listen(set, 15, ""), "8.1 a\n");
    assert_string_equal(stage_names(set, DIRECTOR_PHASE), "calm storm");
    stage_close(set);
}

TEST(an_edited_scene_keeps_its_place) {
    static const char *const edits[][2] = {
        {SCENE("s.signal('a'), s.wait(4), s.signal('b')"), "4.1 b\n"},
        {SCENE("s.wait(1), s.signal('new'), s.signal('a'), s.wait(6), s.signal('b')"), "6.1 b\n"},
        {SCENE("s.wait(6), s.signal('b')"), "6.1 b\n"},
        {SCENE("s.signal('a'), s.signal('b')"), "2.1 b\n"},
        {SCENE("s.signal('a')"), ""}};
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        stage *set = theatre_open(SCENE("s.signal('a'), s.wait(6), s.signal('b')"));
        stage_run(set, 2);
        assert_ok(set, stage_load(set, edits[i][0]));
        assert_null(strstr(stage_why(set, "show"), ".lua:1"));
        assert_string_equal(theatre_listen(set, 10, ""), edits[i][1]);
        theatre_close(set);
    }
}

TEST(a_scene_outlives_a_queue_that_it_changed) {
    stage *set = theatre_open(SIEGE);
    stage_run(set, 2);
    assert_ok(set, stage_load(set, "local s = require 'scenes'; director.kind('walker')\n"
                                   "s.define('show', { s.wait(10), s.signal('end') })"));
    assert_string_equal(theatre_listen(set, 10, ""), "10.1 end\n");
    stage_close(set);
}

TEST(a_save_in_mid_scene_plays_on_the_same) {
    const char *script = SCENE("s.hold(), s.boost('mob', { rate = 2 }), s.loop(9, s.parallel("
                               "{ s.wait { 1, 2 }, s.spawn('walker', { count = { 1, 4 } }) },"
                               "s.wait_clear { timeout = { 1, 3 }, on_timeout = s.wait(1) }))");
    stage *set = theatre_open(script);
    stage_run(set, 4);
    theatre_check_twin(set, theatre_open(script), 15);
    const director_value *shown = director_field(stage_query(set, "modules"), "show");
    assert_contains(director_as_string(director_field(shown, "status"), ""), "of 9");
    theatre_close(set);
}

TEST(mistakes_are_caught_at_load_on_their_own_line) {
    static const char *const mistakes[][2] = {
        {SCENE("\ns.spawn('wlaker')"), ":3: scenes.spawn: unknown kind \"wlaker\" (did you mean"},
        {SCENE("\ns.spwan('walker')"), ":3: scenes: unknown function \"spwan\" (did you mean"},
        {SCENE("\ns.spawn('walker', { form = 'ahead' })"), "unknown key \"form\" (did you mean"},
        {SCENE("\ns.spawn('walker', { from = 'ahaed' })"), "unknown direction \"ahaed\""},
        {SCENE("\ns.override('mbo', { cap = 1 })"), ":3: scenes.override: unknown queue"},
        {SCENE("\ns.enter('strom')"), ":3: scenes.enter: unknown phase"},
        {SCENE("\ns.wait(-1)"), ":3: scenes.wait: the time must be a number from 0 up"},
        {SCENE("\ns.wait { 3, 1 }"), ":3: scenes.wait: the time must be { low, high }"},
        {SCENE("\ns.wait_clear()"), ":3: scene \"show\": wait_clear has nothing to wait for"},
        {SCENE("\ns.release('mob')"), ":3: scene \"show\": it releases \"mob\""},
        {SCENE("\ns.loop(math.huge, s.signal('a'))"), ":3: scenes.loop: a loop without end"},
        {SCENE("s.wait(math.huge),\ns.hold()"),
         ":3: scene \"show\": \"hold\" can never be reached"},
        {SCENE("s.hold(), finally = {\ns.wait(1) }"), ":3: scene \"show\": a step in `finally`"},
        {SCENE("\ns.wait_for('a', { on_timeout = {} })"), ":3: scenes.wait_for: on_timeout needs"},
        {SCENE("\ns.wait_for('enter:calm')"), ":3: scenes.wait_for: \"enter:calm\" is not an"},
        {SCENE("\ns.start('show')"), ":3: scenes.start: this belongs inside a rule"},
        {SCENE("\ns.signal('a', { print })"), ":3: scenes.signal: the data must be plain data"},
        {SCENE("s.hold"), ":2: scene \"show\": item 1 is a function, not a step"},
        {SCENE("s.hold(), nil, s.hold()"), ":2: scene \"show\": item 2 is nil"},
        {SCENE("phases = 'clam', s.hold()"), "unknown phase \"clam\""}};
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++)
        theatre_refuses(mistakes[i][0], mistakes[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pac_man_keeps_his_timetable),
        cmocka_unit_test(the_clock_stops_while_the_scene_is_paused),
        cmocka_unit_test(loops_branches_and_parallel_lists_keep_time),
        cmocka_unit_test(a_loop_whose_wait_is_already_over_takes_a_step_a_round),
        cmocka_unit_test(every_wait_can_time_out),
        cmocka_unit_test(a_wait_counts_only_events_after_it_began),
        cmocka_unit_test(a_clear_waits_for_the_scenes_own_agents_and_the_next_scene_follows),
        cmocka_unit_test(changes_are_undone_however_a_scene_ends),
        cmocka_unit_test(deleting_a_running_scene_undoes_its_changes),
        cmocka_unit_test(an_event_or_a_new_level_cancels_it_and_its_requests),
        cmocka_unit_test(a_broken_scene_lets_go_and_resumes_where_it_failed_once_mended),
        cmocka_unit_test(an_edited_scene_keeps_its_place),
        cmocka_unit_test(a_scene_outlives_a_queue_that_it_changed),
        cmocka_unit_test(a_save_in_mid_scene_plays_on_the_same),
        cmocka_unit_test(mistakes_are_caught_at_load_on_their_own_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
