#include "tests/unit/support/sampler.h"
#include "tests/unit/support/stage.h"

#include "core/state/framing.h"

#include <string.h>

typedef struct tape {
    dr_memory memory;
    dr_buffer bytes;
} tape;

static void start_tape(tape *self, director_match *match) {
    self->memory = dr_memory_from(NULL);
    self->bytes = (dr_buffer){&self->memory};
    assert_int_equal(director_record(match, write_to_buffer, &self->bytes), DIRECTOR_OK);
}

static director_replay *open_tape(const tape *self, const director_replay_config *config) {
    char message[256] = "";
    director_replay *replay = NULL;
    if (director_replay_open(self->bytes.bytes, self->bytes.length, config, &replay, message,
                             sizeof message) != DIRECTOR_OK)
        fail_msg("%s", message);
    return replay;
}

static uint64_t hash_of(director_match *match) {
    uint64_t hash = 0;
    assert_int_equal(director_hash(match, &hash), DIRECTOR_OK);
    return hash;
}

/* Ends the recording and plays it. Gives the hash of its commands. */
static uint64_t assert_replays(tape *self, director_match *original, uint64_t gaps) {
    uint64_t commands = 0;
    assert_int_equal(director_record_stop(original), DIRECTOR_OK);
    director_replay *replay = open_tape(self, NULL);
    const director_replay_info *info = director_replay_get_info(replay);
    while (director_replay_next(replay))
        commands = hash_commands(commands, director_replay_match(replay));
    assert_string_equal(director_replay_message(replay), "");
    assert_int_equal(info->played, info->steps);
    assert_int_equal(info->gaps, gaps);
    assert_false(info->cut_short);
    assert_int_equal(hash_of(director_replay_match(replay)), hash_of(original));
    director_replay_close(replay);
    dr_buffer_release(&self->bytes);
    return commands;
}

static void record_sample(tape *self, int frames) {
    sampler game = sampler_open(3);
    start_tape(self, game.match);
    sampler_play(&game, frames);
    director_destroy(game.match);
}

TEST(a_replay_gives_the_same_commands_from_wherever_the_recording_began) {
    for (int seed = 0; seed < 12; seed++) {
        tape recording;
        sampler game = sampler_open((uint64_t)seed);
        sampler_play(&game, seed * 13);
        start_tape(&recording, game.match);
        game.commands = 0;
        sampler_play(&game, 150);
        sampler_tweak(&game);
        assert_int_equal(director_load_script(game.match, "a.lua", "(", 1), DIRECTOR_SCRIPT_ERROR);
        assert_int_equal(director_load_path(game.match, SAMPLER_FOLDER), DIRECTOR_OK);
        sampler_play(&game, 150);
        assert_int_equal(assert_replays(&recording, game.match, 0), game.commands);
        director_destroy(game.match);
    }
}

TEST(recording_and_asking_change_nothing) {
    static const char *const topics[] = {"agenda", "why", "modules", "state", "area", "lint"};
    const director_value *answer = NULL;
    tape recording;
    sampler plain = sampler_open(5), watched = sampler_open(5);
    start_tape(&recording, watched.match);
    for (size_t i = 0; i < 60; i++) {
        sampler_play(&plain, 5);
        sampler_play(&watched, 5);
        assert_int_equal(director_query(watched.match, topics[i % 6], NULL, &answer), DIRECTOR_OK);
    }
    assert_int_equal(hash_of(plain.match), hash_of(watched.match));
    assert_int_equal(assert_replays(&recording, watched.match, 0), plain.commands);
    director_destroy(plain.match);
    director_destroy(watched.match);
}

TEST(a_tick_that_a_breakpoint_splits_is_replayed_as_one) {
    tape recording;
    sampler game = sampler_open(2);
    start_tape(&recording, game.match);
    assert_int_equal(director_break_on(game.match, "storm", true), DIRECTOR_OK);
    sampler_play(&game, 300);
    assert_true(director_paused(game.match));
    assert_int_equal(assert_replays(&recording, game.match, 0), game.commands);
    director_destroy(game.match);
}

TEST(a_module_that_changes_its_state_as_it_explains_does_not_spoil_the_recording) {
    tape recording;
    stage *set = stage_open("director.module('m', { explain = function(ctx)\n"
                            "  ctx.state.asked = true return 'so' end })");
    start_tape(&recording, set->match);
    stage_run(set, 1);
    stage_why(set, "m");
    stage_run(set, 1);
    assert_replays(&recording, set->match, 1);
    stage_close(set);
}

TEST(nor_does_one_that_changes_the_middle_of_a_long_list) {
    tape recording;
    stage *set = stage_open("local list = {} for i = 1, 3000 do list[i] = i end\n"
                            "director.state.list = list\n"
                            "director.module('m', { explain = function()\n"
                            "  director.state.list[1500] = 0 return 'so' end })");
    start_tape(&recording, set->match);
    stage_run(set, 1);
    stage_why(set, "m");
    stage_run(set, 1);
    assert_string_equal(stage_eval(set, "director.state.list[1500]"), "0");
    assert_replays(&recording, set->match, 0);
    stage_close(set);
}

TEST(the_first_step_that_differs_is_named_even_inside_a_long_tick) {
    tape recording;
    stage *set = stage_open("local calls = 0\n"
                            "director.behaviour_rule('hidden', function(ctx)\n"
                            "  calls = calls + 1 ctx.state.late = calls > 13 end)");
    stage_run(set, 1);
    start_tape(&recording, set->match);
    stage_tick(set, 1);
    director_replay *replay = open_tape(&recording, NULL);
    assert_false(director_replay_next(replay));
    assert_int_equal(director_replay_status(replay), DIRECTOR_DIVERGED);
    assert_contains(director_replay_message(replay), "step 4, at 1.400 s, differs");
    director_replay_close(replay);
    stage_close(set);
    dr_buffer_release(&recording.bytes);
}

TEST(seeking_reaches_the_same_state_from_either_side) {
    tape recording;
    record_sample(&recording, 200);
    director_replay *replay = open_tape(&recording, NULL);
    director_match *match = director_replay_match(replay);
    assert_int_equal(director_replay_seek(replay, 10), DIRECTOR_OK);
    uint64_t hash = hash_of(match);
    assert_int_equal(director_eval(match, "director.state.meddled = 1", NULL), DIRECTOR_OK);
    assert_int_equal(director_replay_seek(replay, 50), DIRECTOR_DIVERGED);
    assert_int_equal(director_replay_seek(replay, 10), DIRECTOR_OK);
    assert_near(director_time(match), 1, 1e-9);
    assert_int_equal(hash_of(match), hash);
    director_replay_close(replay);
    dr_buffer_release(&recording.bytes);
}

/* Edits the rules inside a recording, which then plays as if the director had changed. */
static void edit_tape(tape *self, const char *old, const char *new) {
    dr_buffer edited = {&self->memory};
    dr_bytes rest = {self->bytes.bytes + DR_RECORDING_HEADER,
                     self->bytes.length - DR_RECORDING_HEADER},
             body;
    size_t length = strlen(old);
    assert_int_equal(strlen(new), length);
    dr_recording_begin(&edited);
    for (uint64_t number = 0; dr_block_take(&rest, number, &body) == DR_BLOCK_WHOLE; number++) {
        char *text = self->bytes.bytes + (body.at - self->bytes.bytes);
        for (size_t at = 0; at + length <= body.length; at++)
            if (memcmp(text + at, old, length) == 0)
                memcpy(text + at, new, length);
        dr_block_put(&edited, number, body);
    }
    dr_buffer_release(&self->bytes);
    self->bytes = edited;
}

static void assert_shows_the_same(const director_match *match, const director_match *original) {
    static const char *const counted[] = {NULL, "walker", "brute", "medkit", "strays", "mob"};
    assert_int_equal(hash_commands(0, match), hash_commands(0, original));
    assert_string_equal(director_phase(match), director_phase(original));
    assert_true(director_player_intensity(match, 1) == director_player_intensity(original, 1));
    for (size_t i = 0; i < DR_COUNT_OF(counted); i++)
        assert_int_equal(director_alive(match, counted[i]), director_alive(original, counted[i]));
}

static void assert_follows(uint64_t seed, const char *old, const char *new) {
    tape recording;
    sampler game = sampler_open(seed);
    start_tape(&recording, game.match);
    sampler_play(&game, 150);
    sampler_tweak(&game);
    sampler_play(&game, 150);
    director_destroy(game.match);
    director_replay_config config;
    director_replay_config_init(&config, sizeof config);
    config.follow = true;
    director_replay *original = open_tape(&recording, NULL);
    edit_tape(&recording, old, new);
    director_replay *strict = open_tape(&recording, NULL), *replay = open_tape(&recording, &config);
    const director_match *match = director_replay_match(replay),
                         *real = director_replay_match(original);
    double time = 0;
    while (director_replay_next(original)) {
        assert_true(director_replay_next(replay));
        assert_shows_the_same(match, real);
        if (director_time(real) > time) /* The team's intensity is recorded at steps only. */
            assert_true(director_intensity(match) == director_intensity(real));
        time = director_time(real);
    }
    const director_replay_info *info = director_replay_get_info(replay);
    assert_int_equal(info->played, info->steps);
    assert_false(info->resimulated);
    assert_int_equal(director_replay_seek(strict, UINT64_MAX), DIRECTOR_DIVERGED);
    assert_int_equal(info->diverged_at, director_replay_get_info(strict)->played + 1);
    director_replay_close(original);
    director_replay_close(strict);
    director_replay_close(replay);
    dr_buffer_release(&recording.bytes);
}

TEST(a_replay_that_follows_shows_what_happened_however_it_would_decide) {
    static const char *const edits[][2] = {
        {"cap = 4", "cap = 0"},
        {"cap = 4, every = { 0.2, 0.6 }", "cap = 9, every = { 0.1, 0.1 }"},
        {"radius = 12", "radius = 5 "},
        {"stuck = 5", "stuck = 1"},
        {"duration = { 1, 2 }", "duration = { 4, 5 }"},
        {"* knobs.pain +", "* knobs.pain *"},
        {"min = 2, radius = 12, sight = 4 }\n\n", "} director.intensity{team = 'mean'}"},
        {"noise(ctx.time)", "noise(12345678)"}};
    for (size_t i = 0; i < 2 * DR_COUNT_OF(edits); i++)
        assert_follows(i, edits[i / 2][0], edits[i / 2][1]);
}

TEST(a_resimulation_keeps_what_it_can_of_inputs_that_name_agents_it_never_spawned) {
    tape recording;
    director_event hit;
    const director_value *result = NULL;
    stage *set = stage_open("director.kind('walker') director.state.hits = 0\n"
                            "director.behaviour_rule('two', {on = 'start', run = function()\n"
                            "  director.spawn('walker', {count = 2}) end})\n"
                            "director.behaviour_rule('count', {on = 'hit', run = function()\n"
                            "  director.state.hits = director.state.hits + 1 end})");
    start_tape(&recording, set->match);
    stage_run(set, 2);
    director_event_init(&hit, sizeof hit);
    hit.name = "hit";
    hit.agent = 2;
    assert_ok(set, director_post(set->match, &hit));
    assert_ok(set, director_move_agent(set->match, 1, 3.25, 0, 0));
    assert_ok(set, director_move_agent(set->match, 2, 4.25, 0, 0));
    stage_run(set, 0.2);
    assert_ok(set, director_agent_killed(set->match, 2, DIRECTOR_NOBODY));
    stage_close(set);
    edit_tape(&recording, "count = 2", "count = 1");
    director_replay_config config;
    director_replay_config_init(&config, sizeof config);
    config.verify = false;
    director_replay *replay = open_tape(&recording, &config);
    assert_int_equal(director_replay_seek(replay, UINT64_MAX), DIRECTOR_OK);
    assert_int_equal(
        director_eval(director_replay_match(replay),
                      "return #director.agents(), director.agent(1).x, director.state.hits",
                      &result),
        DIRECTOR_OK);
    static const double wanted[] = {1, 3.25, 1};
    for (size_t i = 0; i < DR_COUNT_OF(wanted); i++)
        assert_near(director_as_number(director_item(director_field(result, "values"), i), 0),
                    wanted[i], 1e-9);
    director_replay_close(replay);
    dr_buffer_release(&recording.bytes);
}

TEST(a_tick_without_a_step_gives_the_recorded_commands_and_no_others) {
    tape recording;
    stage *set = stage_open("");
    start_tape(&recording, set->match);
    assert_ok(set, director_eval(set->match, "director.signal('real')", NULL));
    stage_tick(set, 0);
    stage_tick(set, 0);
    stage_close(set);
    director_replay_config config;
    director_replay_config_init(&config, sizeof config);
    config.follow = true;
    director_replay *replay = open_tape(&recording, &config);
    director_match *match = director_replay_match(replay);
    for (size_t commands = 2; commands-- > 0;) {
        assert_int_equal(director_eval(match, "director.signal('false')", NULL), DIRECTOR_OK);
        assert_true(director_replay_next(replay));
        assert_int_equal(director_command_count(match), commands);
        if (commands)
            assert_string_equal(director_command_at(match, 0)->name, "real");
    }
    director_replay_close(replay);
    dr_buffer_release(&recording.bytes);
}

/* Opens and plays some bytes. `steps` is how many were played. */
static director_status play_bytes(const char *bytes, size_t length, uint64_t *steps, bool *cut) {
    director_replay *replay = NULL;
    director_status status = director_replay_open(bytes, length, NULL, &replay, NULL, 0);
    *steps = 0;
    *cut = false;
    if (status != DIRECTOR_OK)
        return status;
    status = director_replay_seek(replay, UINT64_MAX);
    *steps = director_replay_get_info(replay)->played;
    *cut = director_replay_get_info(replay)->cut_short;
    director_replay_close(replay);
    return status;
}

static size_t end_of_first_block(const tape *self) {
    dr_bytes rest = {self->bytes.bytes + DR_RECORDING_HEADER,
                     self->bytes.length - DR_RECORDING_HEADER},
             body;
    assert_int_equal(dr_block_take(&rest, 0, &body), DR_BLOCK_WHOLE);
    return self->bytes.length - rest.length;
}

TEST(a_recording_cut_anywhere_plays_its_whole_steps) {
    tape recording;
    uint64_t steps = 0, before = 0;
    bool cut = false;
    record_sample(&recording, 20);
    size_t start = end_of_first_block(&recording);
    assert_int_equal(play_bytes(recording.bytes.bytes, start - 1, &steps, &cut), DIRECTOR_BAD_DATA);
    for (size_t length = start; length < recording.bytes.length; length += 11, before = steps) {
        assert_int_equal(play_bytes(recording.bytes.bytes, length, &steps, &cut), DIRECTOR_OK);
        assert_true(cut);
        assert_in_range(steps, before, before + 1);
    }
    assert_true(steps >= 4);
    memset(recording.bytes.bytes + recording.bytes.length - 200, 0, 200);
    assert_int_equal(play_bytes(recording.bytes.bytes, recording.bytes.length, &steps, &cut), 0);
    assert_true(cut);
    dr_buffer_release(&recording.bytes);
}

TEST(a_changed_byte_is_damage_and_never_a_divergence_or_a_cut) {
    tape recording;
    uint64_t steps = 0;
    bool cut = false;
    record_sample(&recording, 12);
    size_t start = end_of_first_block(&recording);
    for (size_t at = 0; at < recording.bytes.length; at += at < 30 ? 1 : at < start ? 97 : 3) {
        recording.bytes.bytes[at] ^= 0x10;
        assert_int_equal(play_bytes(recording.bytes.bytes, recording.bytes.length, &steps, &cut),
                         DIRECTOR_BAD_DATA);
        assert_false(cut);
        recording.bytes.bytes[at] ^= 0x10;
    }
    dr_buffer_release(&recording.bytes);
}

static bool write_a_few(void *left, const void *bytes, size_t length) {
    (void)bytes;
    (void)length;
    return (*(int *)left)-- > 0;
}

TEST(a_failed_write_ends_the_recording_and_not_the_match) {
    int left = 3;
    stage *set = stage_open("");
    assert_ok(set, director_record(set->match, write_a_few, &left));
    assert_int_equal(director_record(set->match, write_a_few, &left), DIRECTOR_INVALID_ARGUMENT);
    stage_run(set, 2);
    assert_int_equal(left, -1);
    assert_false(director_is_recording(set->match));
    assert_contains(set->log, "the recording has ended");
    assert_int_equal(director_record_stop(set->match), DIRECTOR_FILE_ERROR);
    assert_int_equal(director_record_file(set->match, "no/such/folder/a.rec"), DIRECTOR_FILE_ERROR);
    assert_contains(director_message(set->match), "no/such/folder/a.rec: ");
    stage_close(set);
}

/* The bytes of ten seconds in which a player and an agent move, and a fact is set, in each frame.
 */
static size_t size_at_frame_rate(int rate) {
    tape recording;
    director_agent_id agent = 0;
    stage *set = stage_open("director.kind('walker')");
    assert_ok(set, director_adopt(set->match, "walker", 0, 0, 0, &agent, NULL));
    start_tape(&recording, set->match);
    for (int frame = 1; frame <= 10 * rate; frame++) {
        assert_ok(set, director_set_player(set->match, 1, frame / 7.0, frame / 9.0, 0, 0));
        assert_ok(set, director_move_agent(set->match, agent, frame / 11.0, frame / 13.0, 0));
        assert_ok(set, director_set_fact(set->match, 1, "health", director_number(80.5)));
        stage_tick(set, 1.0 / rate);
    }
    size_t size = recording.bytes.length;
    assert_replays(&recording, set->match, 0);
    stage_close(set);
    return size;
}

TEST(frames_between_steps_cost_only_their_ticks) {
    assert_in_range(size_at_frame_rate(110) - size_at_frame_rate(10), 0, 1000 * 11);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replay_gives_the_same_commands_from_wherever_the_recording_began),
        cmocka_unit_test(recording_and_asking_change_nothing),
        cmocka_unit_test(a_tick_that_a_breakpoint_splits_is_replayed_as_one),
        cmocka_unit_test(
            a_module_that_changes_its_state_as_it_explains_does_not_spoil_the_recording),
        cmocka_unit_test(nor_does_one_that_changes_the_middle_of_a_long_list),
        cmocka_unit_test(the_first_step_that_differs_is_named_even_inside_a_long_tick),
        cmocka_unit_test(seeking_reaches_the_same_state_from_either_side),
        cmocka_unit_test(a_replay_that_follows_shows_what_happened_however_it_would_decide),
        cmocka_unit_test(
            a_resimulation_keeps_what_it_can_of_inputs_that_name_agents_it_never_spawned),
        cmocka_unit_test(a_tick_without_a_step_gives_the_recorded_commands_and_no_others),
        cmocka_unit_test(a_recording_cut_anywhere_plays_its_whole_steps),
        cmocka_unit_test(a_changed_byte_is_damage_and_never_a_divergence_or_a_cut),
        cmocka_unit_test(a_failed_write_ends_the_recording_and_not_the_match),
        cmocka_unit_test(frames_between_steps_cost_only_their_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
