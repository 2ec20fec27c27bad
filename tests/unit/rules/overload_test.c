/* Rules that need more than a step's budget: nothing is lost, and nobody starves. */
#include "core/base/buffer.h"
#include "tests/unit/support/stage.h"

#include <stdlib.h>
#include <string.h>

#define WORK "local function work(n) for _ = 1, n do end end\n"
#define COUNT "local s = director.state local function count(k) s[k] = (s[k] or 0) + 1 end\n"

static stage *open_with_budget(uint32_t budget, const char *script) {
    director_config config;
    director_config_init(&config, sizeof config);
    config.step_budget = budget;
    return stage_open_with(&config, script);
}

static void post(stage *set, const char *name, int times) {
    for (int i = 1; i <= times; i++)
        assert_ok(set, director_post_event(set->match, name, 1, i));
}

static double number_of(stage *set, const char *code) {
    return strtod(stage_eval(set, code), NULL);
}

TEST(a_finale_hears_its_event_behind_the_kills_of_a_full_server) {
    stage *set = stage_open(
        "local scenes = require 'scenes'\n"
        "director.facts { player = { health = 100, max_health = 100 } }\n"
        "director.kind('walker') require('presets').four_phase { common = 'walker' }\n"
        "scenes.define('finale', { on = 'radio', scenes.hold(), scenes.wait_for('bomb'),\n"
        "  scenes.signal('rescue') })");
    for (int id = 1; id <= 64; id++)
        assert_ok(set, director_set_player(set->match, id, id % 8 * 0.5, id / 16.0, 0, 0));
    post(set, "radio", 1);
    stage_run(set, 0.5);
    for (int i = 0; i < 320; i++) {
        director_agent_id id;
        assert_ok(set, director_adopt(set->match, "walker", 2, 2, 0, &id, NULL));
        assert_ok(set, director_agent_killed(set->match, id, 1));
    }
    post(set, "bomb", 1);
    stage_run(set, 0.1);
    assert_contains(stage_why(set, "finale"), "carried over, with 1 event waiting");
    assert_contains(stage_why(set, NULL), "they take turns");
    stage_run(set, 0.1);
    assert_string_equal(stage_names(set, DIRECTOR_SIGNAL), "rescue");
    assert_contains(stage_why(set, NULL), "they have caught up");
    stage_close(set);
}

TEST(the_death_of_every_agent_at_once_is_heard_and_leaves_room_for_the_host) {
    const void *save;
    size_t length;
    stage *set = stage_open(
        COUNT "director.kind('rat') director.behaviour_rule('r', { on = { 'kill', 'bomb' },\n"
              "  run = function(ctx) count(ctx.event.name) end })");
    for (int i = 0; i < 10000; i++) {
        director_agent_id id;
        assert_ok(set, director_adopt(set->match, "rat", 2, 2, 0, &id, NULL));
        assert_ok(set, director_agent_killed(set->match, id, 1));
    }
    assert_ok(set, director_save(set->match, &save, &length));
    assert_ok(set, director_restore(set->match, save, length));
    post(set, "bomb", 4096);
    assert_int_equal(director_post_event(set->match, "bomb", 1, 1), DIRECTOR_OVER_LIMIT);
    stage_run(set, 1);
    assert_string_equal(stage_eval(set, "director.state.kill"), "10000");
    assert_string_equal(stage_eval(set, "director.state.bomb"), "4096");
    stage_close(set);
}

/* Every kind of listener logs what it is told. None depends on the time. */
static const char listeners[] = WORK
    "local scenes = require 'scenes'\n"
    "director.intensity { decay = 0 } director.tempo { { 'only', duration = 1000 } }\n"
    "director.kind('rat')\n"
    "local function log(ctx, text) work(700) ctx.state[#ctx.state + 1] = text\n"
    "  director.state[ctx.state.name or ''] = ctx.state end\n"
    "local function logger(name) return function(ctx) ctx.state.name = name\n"
    "  log(ctx, ctx.event and ctx.event.name .. ctx.event.amount or 'due') end end\n"
    "director.intensity_rule('hurt', { on = 'hit', within = math.huge, run = function(p, e, ctx)\n"
    "  ctx.state.name = 'hurt' log(ctx, p.id .. ':' .. e.amount) return 0.125 end })\n"
    "director.intensity_rule('dread', function() work(700) return 2.5 end)\n"
    "director.behaviour_rule('begin', { on = 'start', run = logger 'begin' })\n"
    "director.behaviour_rule('timer', { every = 0.2, once = true, run = logger 'timer' })\n"
    "director.behaviour_rule('react', { on = { 'hit', 'a', 'spawned:*' }, run = logger 'react' })\n"
    "director.group('one', { fire = 'first' })\n"
    "director.behaviour_rule('odd', { on = 'hit', group = 'one', run = logger 'odd',\n"
    "  when = function(ctx) return ctx.event.amount % 2 == 1 end })\n"
    "director.behaviour_rule('even', { on = 'hit', group = 'one', run = logger 'even' })\n"
    "director.module('all', { on = { 'hit', 'b' }, event = logger 'all' })\n"
    "director.module('clock', { step = function(ctx)\n"
    "  director.state.played = (director.state.played or 0) + ctx.dt end })\n"
    "scenes.define('chain', { on = 'a', scenes.wait_for('b'), scenes.wait_for('c'),\n"
    "  scenes.signal('done') })\n"
    "director.behaviour_rule('rats', { on = 'c', run = function()\n"
    "  director.spawn('rat', { count = 3 }) end })";

static const char summary[] =
    "local s, t = director.state, {} for _, name in ipairs { 'hurt', 'begin', 'timer', 'react',"
    " 'odd', 'even', 'all' } do t[#t + 1] = #s[name] local h = 0 for _, line in ipairs(s[name]) do"
    " for i = 1, #line do h = (h * 31 + line:byte(i)) % 1000003 end end t[#t + 1] = h end"
    " return table.concat(t, ' ') .. (' %.3f %.3f'):format(s.played, ctx.players[3].intensity)";

static void play_burst_step(stage *set, int step) {
    static const char *const rare[] = {"a", "b", "c"};
    for (int id = 2; step == 0 && id <= 3; id++)
        assert_ok(set, director_set_player(set->match, id, 1, 0, 0, 0));
    if (step < 3) {
        post(set, "hit", 20);
        post(set, rare[step], 1);
    }
    stage_tick(set, 0.1);
}

enum { BURST_STEPS = 80 };

TEST(every_listener_ends_as_it_would_have_with_budget_to_spare) {
    char expected[256];
    for (uint32_t budget = 2000000; budget > 5000; budget = budget > 40000 ? 40000 : budget / 2) {
        stage *set = open_with_budget(budget, listeners);
        for (int step = 0; step < BURST_STEPS; step++)
            play_burst_step(set, step);
        if (budget == 2000000)
            dr_format(expected, sizeof expected, "%s", stage_eval(set, summary));
        assert_int_equal(strstr(set->log, "carried over") != NULL, budget < 2000000);
        assert_string_equal(stage_eval(set, summary), expected);
        assert_string_equal(stage_names(set, DIRECTOR_SIGNAL), "done");
        stage_close(set);
    }
    assert_contains(expected, "180 ");
    assert_contains(expected, " 8.000 27.500");
}

static bool append(void *buffer, const void *bytes, size_t length) {
    dr_buffer_append(buffer, bytes, length);
    return true;
}

TEST(an_overload_saves_reloads_and_replays_at_any_step) {
    dr_memory memory = dr_memory_from(NULL);
    dr_buffer recording = {&memory};
    stage *plain = open_with_budget(10000, listeners), *busy = open_with_budget(10000, listeners);
    for (int step = 0; step < 50; step++) {
        const void *save;
        size_t length;
        if (step == 5)
            assert_ok(plain, director_record(plain->match, append, &recording));
        play_burst_step(plain, step);
        play_burst_step(busy, step);
        assert_ok(busy, director_save(busy->match, &save, &length));
        assert_ok(busy, step % 2 ? stage_load(busy, listeners)
                                 : director_restore(busy->match, save, length));
        assert_true(stage_hash(plain) == stage_hash(busy));
    }
    assert_ok(plain, director_record_stop(plain->match));
    director_replay *replay;
    assert_int_equal(
        director_replay_open(recording.bytes, recording.length, NULL, &replay, NULL, 0),
        DIRECTOR_OK);
    while (director_replay_next(replay))
        continue;
    assert_int_equal(director_replay_status(replay), DIRECTOR_OK);
    assert_int_equal(director_replay_get_info(replay)->played, 45);
    director_replay_close(replay);
    dr_buffer_release(&recording);
    stage_close(plain);
    stage_close(busy);
}

TEST(what_waits_for_a_group_outlasts_a_reload_that_removes_its_first_rule) {
#define GROUP WORK COUNT "director.group('g', { fire = 'first' })\n"
#define SECOND \
    "director.behaviour_rule('b', { on = 'hit', group = 'g', run = function() count 'hits' end })"
    stage *set = open_with_budget(10000, GROUP
                                  "director.behaviour_rule('a', { on = 'hit', group = 'g',\n"
                                  "  when = function() work(5000) end, run = print })\n" SECOND);
    post(set, "hit", 50);
    stage_run(set, 0.3);
    assert_ok(set, stage_load(set, GROUP SECOND));
    assert_contains(stage_why(set, "b"), "events waiting");
    stage_run(set, 0.3);
    assert_string_equal(stage_eval(set, "director.state.hits"), "50");
    assert_contains(stage_why(set, "b"), "ran late");
    stage_close(set);
}

TEST(under_endless_overload_everything_gets_its_turn_and_a_step_stays_bounded) {
    stage *set = open_with_budget(
        20000, WORK COUNT
        "director.kind('rat') director.kind('bat')\n"
        "local function hog(name, result) return function() work(4000) count(name) count 'calls'\n"
        "  return result end end\n"
        "for i = 1, 6 do\n"
        "  director.intensity_rule('i' .. i, hog('i' .. i))\n"
        "  director.behaviour_rule('b' .. i, hog('b' .. i))\n"
        "  director.behaviour_rule('e' .. i, { on = 'noise', run = hog('e' .. i) })\n"
        "  director.module('m' .. i, { step = hog('m' .. i) })\n"
        "  director.queue('q' .. i, { kinds = 'rat', when = hog('q' .. i) })\n"
        "end\n"
        "director.queue('bats', { kinds = 'bat', every = 1, batch = function() return 1 end })\n"
        "director.module('light', { on = 'ping', event = function() count 'pings' end })");
    double calls = 0;
    for (int step = 0; step < 200; step++) {
        post(set, "noise", 2);
        post(set, "ping", 1);
        stage_tick(set, 0.1);
        double total = number_of(set, "director.state.calls");
        assert_in_range(total - calls, 1, 8);
        calls = total;
    }
    assert_true(number_of(set, "local least = math.huge for kind in ('ibemq'):gmatch '.' do"
                               " for i = 1, 6 do least = math.min(least, director.state[kind .. i])"
                               " end end return least") >= 10);
    assert_in_range(number_of(set, "director.state.pings"), 170, 200);
    assert_in_range(stage_count(set, DIRECTOR_SPAWN, "bat"), 10, 21);
    assert_contains(stage_why(set, "e6"), "events waiting");
    stage_close(set);
}

TEST(a_slow_module_has_its_missed_steps_as_one_and_loses_no_time) {
    stage *set = open_with_budget(
        10000, WORK COUNT "for i = 1, 8 do director.module('m' .. i, { step = function(ctx)\n"
                          "  work(5000) s[i] = (s[i] or 0) + ctx.dt end }) end");
    stage_run(set, 30);
    assert_true(number_of(set, "math.min(table.unpack(director.state))") > 28);
    assert_true(number_of(set, "math.max(table.unpack(director.state))") < 30.01);
    stage_close(set);
}

TEST(a_late_rule_goes_by_the_phase_of_its_event_and_misses_no_change_of_phase) {
    stage *set = open_with_budget(
        10000, WORK COUNT
        "director.tempo { { 'calm', duration = 0.2 }, { 'peak', duration = 0.2 },\n"
        "  { 'rest', duration = 100 } }\n"
        "director.behaviour_rule('slow', { on = 'hit', phases = 'calm',\n"
        "  run = function() work(5000) count 'hits' end })\n"
        "director.behaviour_rule('changes', { on = { 'phase', 'hit' }, run = function(ctx)\n"
        "  work(5000) if not ctx.event then count 'changes' end end })");
    post(set, "hit", 20);
    stage_run(set, 5);
    assert_string_equal(stage_eval(set, "director.state.hits"), "20");
    assert_string_equal(stage_eval(set, "director.state.changes"), "3");
    stage_close(set);
}

TEST(a_full_backlog_drops_its_commonest_event_and_says_so) {
    stage *set = open_with_budget(
        10000, WORK COUNT
        "director.behaviour_rule('slow', { on = { 'noise', 'bomb' }, run = function(ctx)\n"
        "  if not s.mended then work(5000) end count(ctx.event.name) end })\n"
        "director.behaviour_rule('quick', { on = 'bomb', run = function() count 'seen' end })");
    for (int step = 0; step < 17; step++) {
        post(set, "noise", 4000);
        post(set, "bomb", 1);
        stage_tick(set, 0.1);
    }
    assert_contains(set->log, "behaviour_rule \"slow\" is too slow for the step's budget");
    assert_contains(set->log, "miss their oldest \"noise\" events");
    stage_eval(set, "director.state.mended = true");
    stage_run(set, 40);
    assert_string_equal(stage_eval(set, "director.state.bomb"), "17");
    assert_string_equal(stage_eval(set, "director.state.seen"), "17");
    assert_in_range(number_of(set, "director.state.noise"), 32768, 65536);
    stage_close(set);
}

/* No one step's events come near the limits, but those that wait for a late rule do together. */
TEST(a_late_rule_does_not_crowd_its_posts_and_signals_past_the_limits) {
    stage *set = open_with_budget(
        400000, WORK COUNT
        "director.behaviour_rule('relay', { on = 'hit', run = function()\n"
        "  if not s.mended then work(40000) end director.post('echo') end })\n"
        "director.behaviour_rule('caller', { on = 'call', run = function()\n"
        "  if not s.mended then work(40000) end\n"
        "  for _ = 1, 16 do director.signal('hello') end end })\n"
        "director.behaviour_rule('ear', { on = 'echo', run = function() count 'echoes' end })");
    for (int step = 0; step < 10; step++) {
        post(set, "hit", 100);
        post(set, "call", 40);
        stage_tick(set, 0.1);
    }
    stage_eval(set, "director.state.mended = true");
    stage_run(set, 3);
    assert_string_equal(stage_eval(set, "director.state.echoes"), "1000");
    assert_null(strstr(set->log, "dropped"));
    stage_close(set);
}

/* Each call is within a step's limits. A rule that keeps up uses nearly all of them too. */
TEST(late_signals_and_posts_are_all_kept_however_long_the_tick) {
    stage *set = open_with_budget(
        400000, WORK COUNT
        "local function send(signals, posts)\n"
        "  for _ = 1, signals do director.signal('hello') end\n"
        "  for _ = 1, posts do director.post('echo') end end\n"
        "director.behaviour_rule('late', { on = 'call', run = function()\n"
        "  if not s.mended then work(40000) end send(100, 20) end })\n"
        "director.behaviour_rule('ear', { on = 'echo', run = function() count 'echoes' end })\n"
        "director.behaviour_rule('prompt', { on = 'go', run = function() send(1000, 250) end })");
    size_t signals = 0;
    for (int tick = 0; tick < 50; tick++) {
        post(set, "call", tick < 20 ? 10 : 0);
        post(set, "go", tick >= 20 && tick < 24);
        post(set, "noise", tick == 20 ? 4095 : 0);
        if (tick == 20)
            stage_eval(set, "director.state.mended = true");
        assert_ok(set, director_tick(set->match, tick < 20 ? 0.1 : 1));
        for (size_t i = 0; i < director_command_count(set->match); i++)
            signals += director_command_at(set->match, i)->type == DIRECTOR_SIGNAL;
    }
    assert_non_null(strstr(set->log, "carried over"));
    assert_int_equal(signals, 200 * 100 + 4 * 1000);
    assert_int_equal(number_of(set, "director.state.echoes"), 200 * 20 + 4 * 250);
    stage_close(set);
}

TEST(a_late_rule_does_not_crowd_its_spawn_requests_past_the_limit) {
    stage *set = open_with_budget(
        400000, WORK COUNT "director.kind('coin', { hostile = false, paced = false })\n"
                           "director.behaviour_rule('drop', { on = 'hit', run = function()\n"
                           "  if not s.mended then work(40000) end director.spawn('coin') end })");
    for (int step = 0; step < 60; step++) {
        post(set, "hit", 15);
        stage_tick(set, 0.1);
    }
    stage_eval(set, "director.state.mended = true");
    stage_run(set, 10);
    assert_null(strstr(set->log, "dropped"));
    assert_int_equal(stage_count(set, DIRECTOR_SPAWN, "coin"), 900);
    stage_close(set);
}

TEST(a_backlog_that_costs_no_script_work_is_still_spread_over_steps) {
    stage *set = open_with_budget(
        10000, WORK "director.behaviour_rule('slow', { on = 'noise', run = function()\n"
                    "  work(5000) end })");
    for (int step = 0; step < 4; step++) {
        post(set, "noise", 4000);
        stage_tick(set, 0.1);
    }
    assert_ok(set, director_enable(set->match, "slow", false));
    stage_tick(set, 0.1);
    assert_contains(stage_why(set, NULL), "they take turns");
    stage_run(set, 3);
    assert_contains(stage_why(set, NULL), "they have caught up");
    stage_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finale_hears_its_event_behind_the_kills_of_a_full_server),
        cmocka_unit_test(the_death_of_every_agent_at_once_is_heard_and_leaves_room_for_the_host),
        cmocka_unit_test(every_listener_ends_as_it_would_have_with_budget_to_spare),
        cmocka_unit_test(an_overload_saves_reloads_and_replays_at_any_step),
        cmocka_unit_test(what_waits_for_a_group_outlasts_a_reload_that_removes_its_first_rule),
        cmocka_unit_test(under_endless_overload_everything_gets_its_turn_and_a_step_stays_bounded),
        cmocka_unit_test(a_slow_module_has_its_missed_steps_as_one_and_loses_no_time),
        cmocka_unit_test(a_late_rule_goes_by_the_phase_of_its_event_and_misses_no_change_of_phase),
        cmocka_unit_test(a_full_backlog_drops_its_commonest_event_and_says_so),
        cmocka_unit_test(a_late_rule_does_not_crowd_its_posts_and_signals_past_the_limits),
        cmocka_unit_test(late_signals_and_posts_are_all_kept_however_long_the_tick),
        cmocka_unit_test(a_late_rule_does_not_crowd_its_spawn_requests_past_the_limit),
        cmocka_unit_test(a_backlog_that_costs_no_script_work_is_still_spread_over_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
