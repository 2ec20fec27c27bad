/* Requests and reloads that wait for a job. The jobs run on this thread, so that each test can
 * choose what happens in between. */
#include "tests/unit/support/testing.h"

#include "core/base/buffer.h"

#include <director/replay.h>
#include <director/service.h>

#ifndef _WIN32
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RULES(phase, level)                                                     \
    "require 'scenes' director.tempo { { '" phase "', duration = math.huge } }" \
    "director.params { gain = 1 } director.kind('k') director.level { file = '" level "' }"
#define ROW "..........\n"
#define DEFINITION "\"code\":\"director.queue('q', { every = 1 })\""

typedef struct peer {
    director_client *client;
    director_service_job *job;
    dr_buffer heard;
} peer;

typedef struct host {
    char folder[32];
    dr_memory memory;
    test_heap heap;
    director_service *service;
    director_match *match;
    peer first, second;
    bool is_in_job;
    size_t job_allocations;
    int reads_outside_jobs;
} host;

static const char *path_of(const host *self, const char *name) {
    static char path[64];
    dr_format(path, sizeof path, "%s/%s", self->folder, name);
    return path;
}

static void save(const host *self, const char *name, const char *text) {
    FILE *file = fopen(path_of(self, name), "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static bool read_file(void *user, const char *path, const void **bytes, size_t *length) {
    static char text[256];
    FILE *file = fopen(path, "r");
    ((host *)user)->reads_outside_jobs += !((host *)user)->is_in_job;
    *bytes = text;
    *length = file ? fread(text, 1, sizeof text, file) : 0;
    return file && fclose(file) == 0;
}

static void hear(void *user, const char *line, size_t length) {
    dr_buffer_append(&((peer *)user)->heard, line, length);
}

static void open_host(host *self) {
    *self = (host){"waiting-XXXXXX", dr_memory_from(NULL)};
    assert_non_null(mkdtemp(self->folder));
    save(self, "main.lua", RULES("first", "a.txt"));
    save(self, "a.txt", ROW ROW);
    save(self, "b.txt", ROW ROW ROW);
    director_config config;
    director_config_init(&config, sizeof config);
    config.allocator = test_allocator(&self->heap);
    config.thread_safe_allocator = true;
    director_level_options options;
    director_level_options_init(&options, sizeof options);
    options.read = read_file;
    options.read_user = self;
    options.thread_safe = true;
    const director_source source = {sizeof source, self->folder, NULL, true, &options};
    const director_served *served = NULL;
    assert_int_equal(director_service_create(NULL, &self->service), DIRECTOR_OK);
    assert_int_equal(director_service_open(self->service, &source, &config, &served), DIRECTOR_OK);
    self->match = served->match;
    self->reads_outside_jobs = 0;
    for (peer *each = &self->first; each; each = each == &self->first ? &self->second : NULL) {
        each->heard.memory = &self->memory;
        assert_int_equal(director_client_connect(self->service, NULL, hear, each, &each->client),
                         DIRECTOR_OK);
    }
}

static void close_host(host *self) {
    static const char *const names[] = {"main.lua", "tweaks.lua", "a.txt", "b.txt"};
    director_service_destroy(self->service);
    director_service_job_run(self->first.job);
    director_service_job_destroy(self->first.job);
    assert_int_equal(self->heap.bytes, 0);
    for (size_t i = 0; i < DR_COUNT_OF(names); i++)
        (void)unlink(path_of(self, names[i]));
    assert_int_equal(rmdir(self->folder), 0);
    dr_buffer_release(&self->first.heard);
    dr_buffer_release(&self->second.heard);
}

static const char *request(const char *method, const char *params) {
    static char line[512];
    dr_format(line, sizeof line, "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\",\"params\":{%s}}",
              method, params);
    return line;
}

static const char *ask_at_once(peer *from, const char *line) {
    dr_buffer_truncate(&from->heard, 0);
    director_client_receive(from->client, line, strlen(line));
    director_client_receive(from->client, "\n", 1);
    return dr_buffer_text(&from->heard);
}

/* Goes on until a job has run. False once the line has been answered. */
static bool run_next_job(host *self) {
    peer *from = &self->first;
    do
        if (director_client_work(from->client, &from->job) == DIRECTOR_LINE_ANSWERED)
            return false;
    while (!from->job);
    size_t before = self->heap.allocations;
    self->is_in_job = true;
    director_service_job_run(from->job);
    self->is_in_job = false;
    self->job_allocations += self->heap.allocations - before;
    return true;
}

static void send_line(host *self, const char *line) {
    dr_buffer_truncate(&self->first.heard, 0);
    assert_int_equal(director_client_take(self->first.client, line, strlen(line)), strlen(line));
    assert_int_equal(director_client_take(self->first.client, "\n", 1), 1);
}

static const char *await_answer(host *self) {
    while (run_next_job(self))
        continue;
    return dr_buffer_text(&self->first.heard);
}

static const char *ask(host *self, const char *method, const char *params) {
    send_line(self, request(method, params));
    return await_answer(self);
}

static uint32_t level_height(const host *self) {
    return (uint32_t)director_level_grid(director_get_level(self->match))->height;
}

static const char *opening_params(const host *self, const char *level) {
    static char params[160];
    dr_format(params, sizeof params, "\"rules\":\"%s\",\"level\":\"%s\"", self->folder,
              path_of(self, level));
    return params;
}

static void batch_of_everything(const host *self, dr_buffer *line) {
    static const char *const calls[][2] = {
        {"tick", "\"dt\":0.3,\"players\":[{\"id\":1,\"x\":1,\"y\":1}]"},
        {"why", ""},
        {"eval", DEFINITION ",\"readable\":true"},
        {"eval", "\"code\":\"director.queue('r', { evry = 1 })\""},
        {"eval", "\"code\":\"director.state.n = (director.state.n or 0) + 1 director.kind('j')\""},
        {"set", "\"name\":\"area.radius\",\"value\":\"far\""},
        {"set", "\"name\":\"nothing\",\"value\":1"},
        {"set", "\"name\":\"area.radius\",\"value\":40"},
        {"set", "\"name\":\"gain\",\"value\":2"},
        {"reload", ""},
        {"state", ""},
        {"set", "\"name\":\"j\",\"value\":null"},
        {"keep", ""},
        {"set_level", "\"level\":\"....\\n....\\n\""},
        {"set_level", "\"level\":{\"no\":1}"},
        {"tick", "\"dt\":1"},
        {"hash", ""}};
    for (size_t i = 0; i < DR_COUNT_OF(calls); i++)
        dr_buffer_format(line, "%s%s", i ? "," : "[", request(calls[i][0], calls[i][1]));
    dr_buffer_format(line, ",%s", request("open", opening_params(self, "missing.txt")));
    dr_buffer_format(line, ",%s", request("open", opening_params(self, "../outside.txt")));
    dr_buffer_format(line, ",%s", request("open", opening_params(self, "b.txt")));
    dr_buffer_add(line, ",{\"jsonrpc\":\"2.0\",\"method\":\"reload\"}]");
}

/* Messages name the folder, whose ending differs between hosts. */
static const char *without_folder(host *self) {
    for (char *at = self->first.heard.bytes; (at = strstr(at, self->folder)) != NULL;)
        memset(at, '-', strlen(self->folder));
    return self->first.heard.bytes;
}

static bool add_to_buffer(void *buffer, const void *bytes, size_t length) {
    dr_buffer_append(buffer, bytes, length);
    return true;
}

TEST(the_answers_are_those_given_at_once_and_the_recording_verifies) {
    host prompt, patient;
    open_host(&prompt);
    open_host(&patient);
    dr_buffer line = {&prompt.memory}, recording = {&prompt.memory};
    batch_of_everything(&prompt, &line);
    assert_contains(ask_at_once(&prompt.first, line.bytes), "{\"match\":2}}]");
    dr_buffer_truncate(&line, 0);
    batch_of_everything(&patient, &line);
    assert_int_equal(director_record(patient.match, add_to_buffer, &recording), DIRECTOR_OK);
    send_line(&patient, line.bytes);
    await_answer(&patient);
    assert_string_equal(without_folder(&patient), without_folder(&prompt));
    close_host(&prompt);
    close_host(&patient);

    director_replay *replay = NULL;
    director_replay_open(recording.bytes, recording.length, NULL, &replay, NULL, 0);
    assert_int_equal(director_replay_seek(replay, UINT64_MAX), DIRECTOR_OK);
    assert_int_equal(director_replay_get_info(replay)->played, 13);
    director_replay_close(replay);
    dr_buffer_release(&line);
    dr_buffer_release(&recording);
}

TEST(rules_are_loaded_and_levels_read_in_jobs) {
    static const char *const calls[][2] = {{"reload", ""},
                                           {"eval", DEFINITION},
                                           {"set", "\"name\":\"area.radius\",\"value\":40"},
                                           {"keep", ""}};
    host self;
    open_host(&self);
    save(&self, "main.lua", RULES("second", "b.txt"));
    for (size_t i = 0; i < DR_COUNT_OF(calls); i++) {
        self.heap.allocations = self.job_allocations = 0;
        assert_contains(ask(&self, calls[i][0], calls[i][1]), "\"result\"");
        assert_in_range(self.heap.allocations - self.job_allocations, 1, self.job_allocations / 4);
    }
    assert_int_equal(level_height(&self), 3);
    assert_int_equal(self.reads_outside_jobs, 0);
    close_host(&self);
}

TEST(a_slow_reload_does_not_undo_a_later_one) {
    host self;
    open_host(&self);
    save(&self, "main.lua", RULES("second", "a.txt"));
    save(&self, "a.txt", ROW ROW ROW ROW);
    send_line(&self, request("reload", ""));
    assert_true(run_next_job(&self));
    save(&self, "main.lua", RULES("third", "a.txt"));
    save(&self, "a.txt", ROW ROW ROW ROW ROW);
    assert_contains(ask_at_once(&self.second, request("reload", "")), "\"ok\":true");
    assert_contains(await_answer(&self), "\"ok\":true");
    assert_contains(ask(&self, "tick", "\"dt\":0.1"), "\"phase\":\"third\"");
    assert_int_equal(level_height(&self), 5);
    close_host(&self);
}

TEST(a_level_that_is_saved_while_a_match_opens_is_read_again) {
    host self;
    open_host(&self);
    send_line(&self, request("open", opening_params(&self, "b.txt")));
    for (int jobs = 0; jobs < 2; jobs++) /* the rules, and then the level */
        assert_true(run_next_job(&self));
    save(&self, "b.txt", ROW ROW ROW ROW);
    assert_contains(await_answer(&self), "\"match\":2");
    self.match = director_service_match(self.service, 1)->match;
    assert_int_equal(level_height(&self), 4);
    close_host(&self);
}

TEST(a_level_that_is_saved_while_the_rules_change_to_it_is_read_again) {
    host self;
    open_host(&self);
    save(&self, "main.lua", RULES("first", "b.txt"));
    send_line(&self, request("reload", ""));
    for (int jobs = 0; jobs < 2; jobs++)
        assert_true(run_next_job(&self));
    save(&self, "b.txt", ROW ROW ROW ROW);
    assert_contains(await_answer(&self), "\"ok\":true");
    assert_int_equal(level_height(&self), 4);
    close_host(&self);
}

TEST(a_slow_definition_does_not_undo_a_reload_or_a_tweak) {
    host self;
    open_host(&self);
    send_line(&self, request("eval", DEFINITION));
    assert_true(run_next_job(&self));
    save(&self, "main.lua", RULES("second", "a.txt"));
    ask_at_once(&self.second, request("reload", ""));
    assert_contains(await_answer(&self), "\"result\"");
    assert_contains(ask(&self, "tick", "\"dt\":0.1"), "\"phase\":\"second\"");

    send_line(&self, request("set", "\"name\":\"area.radius\",\"value\":41"));
    assert_true(run_next_job(&self));
    ask_at_once(&self.second, request("set", "\"name\":\"gain\",\"value\":7"));
    await_answer(&self);
    const char *diff = ask(&self, "query", "\"topic\":\"diff\"");
    assert_true(strstr(diff, "41") && strstr(diff, "gain") && strstr(diff, "director.queue"));
    close_host(&self);
}

TEST(a_tweak_made_during_a_keep_is_not_lost) {
    for (int jobs = 1; jobs <= 2; jobs++) {
        host self;
        open_host(&self);
        ask(&self, "eval", DEFINITION);
        send_line(&self, request("keep", ""));
        for (int i = 0; i < jobs; i++)
            assert_true(run_next_job(&self));
        ask_at_once(&self.second, request("set", "\"name\":\"gain\",\"value\":7"));
        assert_contains(await_answer(&self), "gain");
        assert_contains(ask(&self, "query", "\"topic\":\"diff\""), "\"text\":\"\"");
        assert_contains(ask(&self, "state", ""), "\"name\":\"gain\",\"value\":7");
        close_host(&self);
    }
}

TEST(a_match_or_the_service_may_go_while_a_request_waits) {
    static const char *const methods[] = {"reload", "keep", "open"};
    for (size_t i = 0; i < 3 * DR_COUNT_OF(methods); i++) {
        host self;
        open_host(&self);
        ask_at_once(&self.second, request("set", "\"name\":\"gain\",\"value\":7"));
        send_line(&self, request(methods[i / 3], i / 3 == 2 ? opening_params(&self, "b.txt") : ""));
        for (size_t jobs = 0; jobs <= i % 2; jobs++)
            assert_true(run_next_job(&self));
        if (i % 3 == 0) {
            assert_int_equal(director_service_close(self.service, 1), DIRECTOR_OK);
            assert_contains(await_answer(&self), i ? "\"id\":1" : "there is no match 1");
        }
        close_host(&self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_answers_are_those_given_at_once_and_the_recording_verifies),
        cmocka_unit_test(rules_are_loaded_and_levels_read_in_jobs),
        cmocka_unit_test(a_slow_reload_does_not_undo_a_later_one),
        cmocka_unit_test(a_level_that_is_saved_while_a_match_opens_is_read_again),
        cmocka_unit_test(a_level_that_is_saved_while_the_rules_change_to_it_is_read_again),
        cmocka_unit_test(a_slow_definition_does_not_undo_a_reload_or_a_tweak),
        cmocka_unit_test(a_tweak_made_during_a_keep_is_not_lost),
        cmocka_unit_test(a_match_or_the_service_may_go_while_a_request_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else
TEST(requests_wait_for_jobs) {
    skip_because("it needs POSIX folders");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(requests_wait_for_jobs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#endif
