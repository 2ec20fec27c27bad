/* Whatever a script does too much of, the frame ends, memory stays bounded, other rules run and the
 * host is still heard. */
#include "tests/unit/support/sampler.h"

#include "tests/unit/support/testing.h"

#include <string.h>

static const char others[] =
    "director.kind('walker', { limit = 5 })\n"
    "director.queue('mob', { cap = 0 })\n"
    "director.behaviour_rule('listener', { on = 'knock', run = function(ctx)\n"
    "  director.state.knocks = (director.state.knocks or 0) + 1\n"
    "  if ctx.event.amount == 2 then director.post('a name that nobody has used') end\n"
    "end })\n"
    "function fresh()\n"
    "  director.state.n = (director.state.n or 0) + 1\n"
    "  return 'name' .. director.state.n\n"
    "end\n";

static const char *const floods[] = {
    "director.post('echo')",
    "director.post(fresh())",
    "director.post(fresh(), { player = 1 })",
    "director.spawn('walker', { expires = math.huge })",
    "director.spawn('walker', { tag = fresh() })",
    "director.signal(fresh(), { 1, 2, 3 })",
    "director.signal('big', ('x'):rep(5000))",
    "director.boost('mob', { cap = 1, name = fresh(), seconds = 1e6 })",
    "director.hold(true, fresh())",
    "director.enter('peak')",
    "print(fresh())",
    "director.warn(fresh())",
    "director.kind(fresh())",
    "director.facts { world = { [fresh()] = 1 } }",
    "director.options(fresh(), {}, {}) director.expect('kind', fresh())",
};

/* Without end; swallowing each refusal; and a little at a time, which no one call's limit stops. */
static const char *const loops[] = {"while true do %s end",
                                    "while true do pcall(function() %s end) end",
                                    "for i = 1, 60 do pcall(function() %s end) end"};

typedef struct game {
    test_heap heap;
    director_match *match;
    size_t lines;
} game;

static void count_line(void *user, const director_log_entry *entry) {
    (void)entry;
    ((game *)user)->lines++;
}

static director_status load(game *self, const char *extra) {
    char script[2048];
    dr_format(script, sizeof script, "%s%s", others, extra);
    return director_load_script(self->match, "rules.lua", script, strlen(script));
}

static void open_game(game *self) {
    director_config config;
    director_config_init(&config, sizeof config);
    config.allocator = test_allocator(&self->heap);
    config.log = count_line;
    config.log_user = self;
    config.load_budget = 1500000;
    config.step_budget = 300000;
    assert_int_equal(director_create(&config, &self->match), DIRECTOR_OK);
    assert_int_equal(load(self, ""), DIRECTOR_OK);
    assert_int_equal(director_set_player(self->match, 1, 0, 0, 0, 0), DIRECTOR_OK);
}

static void require_ok(const game *self, director_status status, const char *code) {
    if (status != DIRECTOR_OK)
        fail_msg("after `%s`: %s", code, director_message(self->match));
}

static void play_and_close(game *self, int steps, const char *code) {
    const director_value *result = NULL;
    const void *save = NULL;
    size_t length = 0;
    for (int step = 1; step <= steps; step++) {
        char name[32];
        dr_format(name, sizeof name, "host%d", step);
        self->lines = 0;
        require_ok(self, director_post_event(self->match, name, 1, 1), code);
        require_ok(self, director_post_event(self->match, "knock", 1, step == steps ? 2 : 1), code);
        require_ok(self, director_tick(self->match, 0.1), code);
        assert_in_range(self->lines, 0, 210);
        assert_in_range(director_command_count(self->match), 0, 1100);
    }
    require_ok(self, director_eval(self->match, "director.state.knocks", &result), code);
    if (director_as_integer(director_item(director_field(result, "values"), 0), 0) != steps)
        fail_msg("after `%s` the listener missed an event of the host's", code);
    require_ok(self, director_save(self->match, &save, &length), code);
    require_ok(self, director_restore(self->match, save, length), code);
    require_ok(self, load(self, "director.kind('never heard of')"), code);
    assert_in_range(self->heap.peak_bytes, 0, 48 << 20);
    director_destroy(self->match);
    assert_int_equal(self->heap.bytes, 0);
}

static void write_flood(size_t index, char code[400]) {
    const char *loop = loops[index % DR_COUNT_OF(loops)], *gap = strstr(loop, "%s");
    dr_format(code, 400, "%.*s%s%s", (int)(gap - loop), loop, floods[index / DR_COUNT_OF(loops)],
              gap + 2);
}

enum { CASES = DR_COUNT_OF(floods) * DR_COUNT_OF(loops) };

TEST(floods_in_a_rule_are_bounded) {
    for (size_t i = 0; i < CASES; i++) {
        char code[400], rule[600];
        game self = {0};
        write_flood(i, code);
        dr_format(rule, sizeof rule, "director.behaviour_rule('flood', function() %s end)", code);
        open_game(&self);
        assert_int_equal(load(&self, rule), DIRECTOR_OK);
        play_and_close(&self, 50, code);
    }
}

TEST(floods_while_loading_are_bounded) {
    for (size_t i = 0; i < CASES; i++) {
        char code[400];
        game self = {0};
        write_flood(i, code);
        open_game(&self);
        director_status status = load(&self, code);
        assert_true(status == DIRECTOR_SCRIPT_ERROR || (status == DIRECTOR_OK && code[0] == 'f'));
        assert_in_range(self.lines, 0, 210);
        play_and_close(&self, 3, code);
    }
}

TEST(floods_at_the_console_are_bounded) {
    for (size_t i = 0; i < CASES; i++) {
        char code[400];
        game self = {0};
        write_flood(i, code);
        open_game(&self);
        director_status status = director_eval(self.match, code, NULL);
        assert_true(status == DIRECTOR_SCRIPT_ERROR || (status == DIRECTOR_OK && code[0] == 'f'));
        assert_in_range(self.lines, 0, 210);
        play_and_close(&self, 3, code);
    }
}

TEST(events_that_set_each_other_off_leave_room_for_the_hosts) {
    game self = {0};
    open_game(&self);
    assert_int_equal(load(&self,
                          "director.behaviour_rule('echo', { on = { 'start', 'echo' },\n"
                          "  run = function() for i = 1, 3 do director.post('echo') end end })"),
                     DIRECTOR_OK);
    play_and_close(&self, 50, "echo");
}

TEST(a_load_that_fails_gives_back_the_names_it_made_up) {
    director_match *match = NULL;
    const char flood[] = "for i = 1, 1e6 do director.expect('kind', 'name' .. i) end";
    const char mended[] = "director.kind('mended')";
    assert_int_equal(director_create(NULL, &match), DIRECTOR_OK);
    assert_int_equal(director_load_script(match, "a.lua", flood, strlen(flood)),
                     DIRECTOR_SCRIPT_ERROR);
    assert_contains(director_message(match), "a.lua:1: ");
    assert_contains(director_message(match), "too many different names");
    assert_int_equal(director_load_script(match, "a.lua", mended, strlen(mended)), DIRECTOR_OK);
    director_destroy(match);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floods_in_a_rule_are_bounded),
        cmocka_unit_test(floods_while_loading_are_bounded),
        cmocka_unit_test(floods_at_the_console_are_bounded),
        cmocka_unit_test(events_that_set_each_other_off_leave_room_for_the_hosts),
        cmocka_unit_test(a_load_that_fails_gives_back_the_names_it_made_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
