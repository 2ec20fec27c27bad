/* A reply that is finished later, by a job, must be the one that the match would have given at
 * once. Whatever a placement comes to depend on must be copied in dr_place_snapshot_take. */
#include "tests/unit/sim/example_games.h"

#include "core/base/buffer.h"
#include "tests/unit/support/stage.h"

#include <director/service.h>

#include <string.h>

typedef struct caller {
    director_service *service;
    director_client *client;
    dr_memory memory;
    dr_buffer line, heard;
} caller;

static void hear(void *user, const char *line, size_t length) {
    dr_buffer_append(&((caller *)user)->heard, line, length);
}

static void open_caller(caller *self, director_match *match) {
    *self = (caller){NULL, NULL, dr_memory_from(NULL), {&self->memory}, {&self->memory}};
    assert_int_equal(director_service_create(NULL, &self->service), DIRECTOR_OK);
    assert_int_equal(director_service_attach(self->service, match, NULL, NULL), DIRECTOR_OK);
    assert_int_equal(director_client_connect(self->service, NULL, hear, self, &self->client),
                     DIRECTOR_OK);
}

static void close_caller(caller *self) {
    director_service_destroy(self->service);
    dr_buffer_release(&self->line);
    dr_buffer_release(&self->heard);
}

static void add_call(caller *self, const char *id, const char *method, const char *params) {
    dr_buffer_format(&self->line, "%s{\"jsonrpc\":\"2.0\",%s\"method\":\"%s\",\"params\":{%s}}",
                     self->line.length ? "," : "[", id, method, params);
}

static void add_place_queries(caller *self, director_match *match) {
    const director_value *names = NULL;
    char params[400];
    double pose[4] = {0};
    director_get_player(match, 1, pose);
    dr_format(params, sizeof params, "\"topic\":\"spot\",\"argument\":{\"x\":%g,\"y\":%g,\"z\":%g}",
              pose[0] + 12, pose[1], pose[2]);
    add_call(self, "\"id\":1,", "query", params);
    add_call(self, "\"id\":2,", "query", "\"topic\":\"area\"");
    assert_int_equal(director_query(match, "names", NULL, &names), DIRECTOR_OK);
    dr_format(params, sizeof params, "\"topic\":\"spots\",\"argument\":{\"kind\":\"%s\"}",
              director_as_string(director_item(director_field(names, "kinds"), 0), ""));
    add_call(self, "\"id\":3,", "query", params);
}

/* The last job runs only after the match has lost its rules and its level. Gives how many ran. */
static int expect_same_reply(caller *self, director_match *match, int jobs_expected) {
    dr_buffer_add(&self->line, "]\n");
    director_client_receive(self->client, self->line.bytes, self->line.length);
    size_t length = self->heard.length;
    assert_int_equal(director_client_take(self->client, self->line.bytes, self->line.length),
                     self->line.length);
    int jobs = 0;
    for (director_service_job *job = NULL; director_client_work(self->client, &job);) {
        assert_int_equal(director_client_take(self->client, "\n", 1), 0);
        if (job && ++jobs == jobs_expected) {
            assert_int_equal(director_load_script(match, "none.lua", "", 0), DIRECTOR_OK);
            assert_int_equal(director_set_level(match, NULL), DIRECTOR_OK);
        }
        director_service_job_run(job);
    }
    assert_int_equal(self->heard.length, 2 * length);
    assert_true(memcmp(self->heard.bytes, self->heard.bytes + length, length) == 0);
    return jobs;
}

TEST(each_example_gives_the_same_answers_later) {
    static example examples[MAX_EXAMPLES];
    size_t count = find_examples(examples);
    for (const example *source = examples; source < examples + count; source++) {
        caller self;
        example_game game = open_example(source, 1, NULL);
        play_example(game, 300);
        open_caller(&self, game.match);
        add_place_queries(&self, game.match);
        add_call(&self, "\"id\":4,", "state", "");
        add_call(&self, "\"id\":5,", "level", "");
        add_call(&self, "\"id\":6,", "level", "\"part\":\"polygons\",\"count\":99");
        assert_int_equal(expect_same_reply(&self, game.match, 1), 1);
        assert_contains(self.heard.bytes, "\"id\":3,\"result\":[{");
        close_caller(&self);
        close_example(game);
    }
    release_examples(examples, count);
}

static stage *open_room(void) {
    director_config config;
    director_config_init(&config, sizeof config);
    config.defer_checks = true;
    stage *set = stage_open_with(&config, "director.area { min = 1, radius = 9, sight = 2 }"
                                          "director.kind('k') director.queue('q', { every = 0 })");
    stage_level(set, "............\n............\n............\n", 0.5, 0.5);
    return set;
}

TEST(changed_cells_and_the_hosts_checks_are_in_the_snapshot) {
    caller self;
    stage *set = open_room();
    director_answer refusal;
    director_answer_init(&refusal, sizeof refusal);
    refusal.verdict = DIRECTOR_REFUSE;
    stage_run(set, 0.1);
    const director_command *last =
        director_command_at(set->match, director_command_count(set->match) - 1);
    assert_int_equal(last->type, DIRECTOR_CHECK);
    assert_ok(set, director_answer_check(set->match, last->check->id, &refusal));
    stage_run(set, 0.3);
    assert_ok(set, director_set_cell(set->match, 1, 1, 0, DIRECTOR_CELL_BLOCKED));
    open_caller(&self, set->match);
    add_place_queries(&self, set->match);
    add_call(&self, "\"id\":4,", "level", "\"y\":1,\"width\":3,\"height\":1");
    assert_int_equal(expect_same_reply(&self, set->match, 1), 1);
    assert_contains(self.heard.bytes, "\"symbol\":\"h\"");
    assert_contains(self.heard.bytes, "\"symbol\":\"q\"");
    assert_contains(self.heard.bytes, "\"flags\":\"AAEA\"");
    close_caller(&self);
    stage_close(set);
}

TEST(a_long_batch_takes_several_jobs_and_keeps_its_order) {
    caller self;
    stage *set = open_room();
    open_caller(&self, set->match);
    for (int i = 0; i < 40; i++) {
        add_call(&self, "", "state", "");
        add_call(&self, "\"id\":\"a\",", "state", "");
        add_call(&self, "\"id\":\"b\",", "query", "\"topic\":\"none\"");
        add_call(&self, "\"id\":\"c\",", "matches", "");
    }
    assert_int_equal(expect_same_reply(&self, set->match, 2), 2);
    close_caller(&self);
    stage_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_example_gives_the_same_answers_later),
        cmocka_unit_test(changed_cells_and_the_hosts_checks_are_in_the_snapshot),
        cmocka_unit_test(a_long_batch_takes_several_jobs_and_keeps_its_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
