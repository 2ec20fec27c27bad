#include "tests/unit/support/testing.h"

#include "core/base/buffer.h"

#include <director/service.h>

#include <string.h>

static const char rules[] =
    "director.tempo { { 'only', duration = math.huge } }\n"
    "director.kind('walker')\n"
    "director.queue('wanderers', { kinds = 'walker', cap = 3, every = 0.1 })\n"
    "local knobs = director.params { gain = 1 }\n"
    "director.intensity_rule('muted', function() return 1 end)\n"
    "director.behaviour_rule('count', { run = function(ctx)\n"
    "  ctx.state.n = (ctx.state.n or 0) + knobs.gain director.state.n = ctx.state.n end })\n"
    "director.behaviour_rule('rare', { cooldown = 1e6, run = function()\n"
    "  director.state.rare = (director.state.rare or 0) + 1 end })\n";

typedef struct fixture {
    test_heap heap;
    director_service *service;
    director_client *client;
    char heard[16384]; /* since the last request */
} fixture;

static void hear(void *user, const char *line, size_t length) {
    char *heard = ((fixture *)user)->heard;
    size_t used = strlen(heard);
    dr_format(heard + used, sizeof((fixture *)user)->heard - used, "%.*s", (int)length, line);
}

static director_status start(fixture *f) {
    director_service_config config;
    director_service_config_init(&config, sizeof config);
    config.allocator = test_allocator(&f->heap);
    config.max_line = 2048;
    config.max_matches = 2;
    director_status status = director_service_create(&config, &f->service);
    return status ? status : director_client_connect(f->service, NULL, hear, f, &f->client);
}

static void finish(fixture *f) {
    director_service_destroy(f->service);
    assert_int_equal(f->heap.bytes, 0);
}

static const char *ask(fixture *f, const char *method, const char *params) {
    char line[1024];
    dr_format(line, sizeof line, "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\",\"params\":%s}\n",
              method, params);
    f->heard[0] = '\0';
    director_client_receive(f->client, line, strlen(line));
    return f->heard;
}

static director_status reload(fixture *f, const char *extra) {
    director_rules *set = NULL;
    assert_int_equal(director_rules_create(NULL, &set), DIRECTOR_OK);
    assert_int_equal(director_rules_add(set, "main.lua", rules, strlen(rules)), DIRECTOR_OK);
    assert_int_equal(director_rules_add(set, "more.lua", extra, strlen(extra)), DIRECTOR_OK);
    director_status status = director_service_reload(f->service, 1, DIRECTOR_RELOAD_RULES, set);
    director_rules_destroy(set);
    return status;
}

static void start_with_match(fixture *f) {
    assert_int_equal(start(f), DIRECTOR_OK);
    assert_int_equal(director_service_open(f->service, NULL, NULL, NULL), DIRECTOR_OK);
    assert_int_equal(reload(f, ""), DIRECTOR_OK);
    assert_contains(ask(f, "stage", "{\"players\":[{\"id\":1,\"x\":0,\"y\":0}]}"), "result");
}

TEST(a_thousand_reloads_good_and_broken_lose_no_state_and_leak_nothing) {
    static const char *const edits[] = {"director.kind('extra')", "syntax error", "-- comment",
                                        "director.kind('a', { cots = 1 })", "error('at load')"};
    fixture f = {0};
    start_with_match(&f);
    ask(&f, "set", "{\"name\":\"gain\",\"value\":2}");
    ask(&f, "enable", "{\"name\":\"muted\",\"on\":false}");
    size_t bytes_half_way = 0;
    for (int i = 0; i < 1000; i++) {
        bool good = i % 5 == 0 || i % 5 == 2;
        assert_int_equal(reload(&f, edits[i % 5]), good ? DIRECTOR_OK : DIRECTOR_SCRIPT_ERROR);
        assert_null(strstr(ask(&f, "tick", "{\"dt\":0.1}"), "despawn"));
        if (i == 499)
            bytes_half_way = f.heap.bytes;
    }
    assert_in_range(f.heap.bytes, 0, bytes_half_way + 8192);
    assert_contains(ask(&f, "tick", "{\"dt\":0}"), "\"time\":100.0,\"phase\":\"only\","
                                                   "\"intensity\":0.0");
    assert_contains(
        ask(&f, "eval", "{\"code\":\"director.state.n, director.state.rare, director.alive()\"}"),
        "[2000,1,3]");
    finish(&f);
}

TEST(a_line_past_the_limit_is_refused_once_and_never_held) {
    fixture f = {0};
    char piece[1000];
    memset(piece, '[', sizeof piece);
    assert_int_equal(start(&f), DIRECTOR_OK);
    size_t before = f.heap.peak_bytes;
    for (int i = 0; i < 1000; i++)
        director_client_receive(f.client, piece, sizeof piece);
    director_client_receive(f.client, "\n", 1);
    assert_contains(f.heard, "limit of 2048 bytes");
    assert_ptr_equal(strchr(f.heard, '\n') + 1, f.heard + strlen(f.heard));
    assert_in_range(f.heap.peak_bytes, 0, before + 8192);
    assert_contains(ask(&f, "matches", "{}"), "{\"matches\":[]}");
    finish(&f);
}

static director_status halve(void *user, director_call *call) {
    int64_t number = director_as_integer(director_call_param(call, "number"), 0);
    *(int64_t *)user = director_call_match(call)->id;
    director_value half = director_integer(number / 2);
    director_call_reply(call, &half);
    return number % 2 ? director_call_fail(call, DIRECTOR_BAD_DATA, "odd") : DIRECTOR_OK;
}

TEST(the_host_can_add_a_method_whose_params_are_checked) {
    fixture f = {0};
    int64_t match = 0;
    start_with_match(&f);
    assert_int_equal(director_service_add_method(f.service, "halve", "number:int", halve, &match),
                     DIRECTOR_INVALID_ARGUMENT);
    assert_int_equal(
        director_service_add_method(f.service, "halve", "number:integer", halve, &match),
        DIRECTOR_OK);
    assert_contains(ask(&f, "halve", "{}"), "halve: number is missing");
    assert_int_equal(match, 0);
    assert_string_equal(ask(&f, "halve", "{\"number\":8}"),
                        "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":4}\n");
    assert_int_equal(match, 1);
    assert_string_equal(
        ask(&f, "halve", "{\"number\":7}"),
        "{\"jsonrpc\":\"2.0\",\"id\":1,\"error\":{\"code\":-32005,\"message\":\"odd\"}}\n");
    finish(&f);
}

TEST(a_hosts_match_is_heard_but_cannot_be_ticked_by_a_client) {
    fixture f = {0};
    director_match *match = NULL;
    assert_int_equal(director_create(NULL, &match), DIRECTOR_OK);
    assert_int_equal(director_load_script(match, "main.lua", rules, strlen(rules)), DIRECTOR_OK);
    assert_int_equal(start(&f), DIRECTOR_OK);
    assert_int_equal(director_service_attach(f.service, match, NULL, NULL), DIRECTOR_OK);
    assert_int_equal(director_service_attach(f.service, match, NULL, NULL),
                     DIRECTOR_INVALID_ARGUMENT);
    assert_contains(ask(&f, "tick", "{\"dt\":1}"), "-32002");
    assert_contains(ask(&f, "close", "{\"match\":1}"), "-32002");
    assert_contains(ask(&f, "open", "{\"rules\":\".\"}"), "outside the folders");
    ask(&f, "break", "{\"name\":\"rare\"}");
    ask(&f, "subscribe", "{}");
    assert_int_equal(director_set_player(match, 1, 0, 0, 0, 0), DIRECTOR_OK);
    assert_int_equal(director_tick(match, 0.1), DIRECTOR_OK);
    assert_contains(f.heard, "\"to\":\"only\"");
    director_service_poll(f.service);
    assert_contains(f.heard,
                    "\"breakpoint\",\"params\":{\"match\":1,\"time\":0.1,\"name\":\"rare\"");
    finish(&f);
    assert_int_equal(director_tick(match, 0.1), DIRECTOR_OK);
    director_destroy(match);
}

static bool read_text(void *text, const char *path, const void **bytes, size_t *length) {
    (void)path;
    *bytes = text;
    *length = strlen(text);
    return true;
}

/* The host has built the saved level too, and sets it while the save is reaching the matches. */
TEST(a_level_that_the_host_built_is_not_given_to_another_match) {
    char text[] = "....";
    director_level_options options;
    director_level_options_init(&options, sizeof options);
    options.read = read_text;
    options.read_user = text;
    const director_source source = {sizeof source, .level = "room.txt", .level_options = &options};
    director_match *match;
    director_service *service;
    const director_served *hosts, *other;
    assert_int_equal(director_create(NULL, &match), DIRECTOR_OK);
    assert_int_equal(director_service_create(NULL, &service), DIRECTOR_OK);
    assert_int_equal(director_service_attach(service, match, &source, &hosts), DIRECTOR_OK);
    assert_int_equal(director_service_open(service, &source, NULL, &other), DIRECTOR_OK);

    text[0] = '#';
    test_heap hosts_heap = {0};
    director_level *level;
    options.allocator = test_allocator(&hosts_heap);
    assert_int_equal(director_level_read("room.txt", &options, &level, NULL, 0), DIRECTOR_OK);
    assert_int_equal(director_service_reload(service, hosts->id, DIRECTOR_RELOAD_LEVEL, NULL), 0);
    assert_int_equal(director_set_level(match, level), DIRECTOR_OK);
    unsigned parts = DIRECTOR_RELOAD_LEVEL | DIRECTOR_RELOAD_SAME_FILES;
    assert_int_equal(director_service_reload(service, other->id, parts, NULL), DIRECTOR_OK);
    assert_int_equal(director_level_hash(director_get_level(other->match)),
                     director_level_hash(level));

    assert_int_equal(director_service_close(service, hosts->id), DIRECTOR_OK);
    director_destroy(match);
    director_level_release(level);
    assert_int_equal(hosts_heap.bytes, 0);
    director_service_destroy(service);
}

TEST(matches_past_the_limit_are_refused) {
    fixture f = {0};
    start_with_match(&f);
    assert_int_equal(director_service_open(f.service, NULL, NULL, NULL), DIRECTOR_OK);
    assert_int_equal(director_service_open(f.service, NULL, NULL, NULL), DIRECTOR_OVER_LIMIT);
    assert_int_equal(director_service_close(f.service, 2), DIRECTOR_OK);
    assert_int_equal(director_service_open(f.service, NULL, NULL, NULL), DIRECTOR_OK);
    assert_int_equal(director_service_match(f.service, 1)->id, 3);
    finish(&f);
}

TEST(each_request_is_answered_whichever_allocation_fails) {
    static const char *const requests[][2] = {
        {"subscribe", "{}"}, {"tick", "{\"dt\":0.1}"}, {"state", "{}"}, {"save", "{}"}};
    for (size_t refused = 1, nth = 1; refused > 0; nth++) {
        fixture f = {0};
        start_with_match(&f);
        f.heap.refuse_from = f.heap.allocations + nth;
        f.heap.refuse_count = 1;
        for (size_t i = 0; i < DR_COUNT_OF(requests); i++) {
            const char *answer = ask(&f, requests[i][0], requests[i][1]);
            assert_true(strstr(answer, "\"result\":{") || strstr(answer, "-32007"));
        }
        refused = f.heap.refused;
        finish(&f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thousand_reloads_good_and_broken_lose_no_state_and_leak_nothing),
        cmocka_unit_test(a_line_past_the_limit_is_refused_once_and_never_held),
        cmocka_unit_test(the_host_can_add_a_method_whose_params_are_checked),
        cmocka_unit_test(a_hosts_match_is_heard_but_cannot_be_ticked_by_a_client),
        cmocka_unit_test(a_level_that_the_host_built_is_not_given_to_another_match),
        cmocka_unit_test(matches_past_the_limit_are_refused),
        cmocka_unit_test(each_request_is_answered_whichever_allocation_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
