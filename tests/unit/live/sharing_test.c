/* How director::live shares out the game's thread and libuv's pool. .ci/stages/22-threads runs this
 * under ThreadSanitizer. */
#include "tests/unit/support/testing.h"

#include "core/base/buffer.h"

#include <director/live.h>

#ifndef _WIN32
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

enum { MATCHES = 24 };

#define PHASE(name)                                                            \
    "print('loading') director.tempo { { '" name "', duration = math.huge } }" \
    "director.area { min = 1, sight = 2 } director.kind('k') director.queue('q', { every = 1 })"
#define ROOM "..........\n..........\n"

typedef struct server {
    char folder[64], file[80], level[80];
    pthread_t thread;
    test_heap heap;
    director_service *service;
    director_live *live;
    int reloads, asked_reloads, prints, chores, frames, refusals, level_reads;
} server;

static void expect_own_thread(const server *self) {
    if (!pthread_equal(pthread_self(), self->thread))
        abort();
}

static void *resize_on_own_thread(void *user, void *block, size_t old_size, size_t new_size) {
    server *self = user;
    expect_own_thread(self);
    return test_allocator(&self->heap).resize(&self->heap, block, old_size, new_size);
}

static void count_print(void *user, const director_log_entry *entry) {
    expect_own_thread(user);
    ((server *)user)->prints += entry->severity == DIRECTOR_LOG_PRINT;
}

static void count_reload(void *user, const director_reload *reload) {
    ((server *)user)->reloads += reload->ok && !reload->level_changed;
    ((server *)user)->refusals += !reload->ok;
}

static director_status do_chore(void *user, director_call *call) {
    ((server *)user)->chores++;
    uv_sleep((unsigned)director_as_integer(director_call_param(call, "for"), 1));
    return DIRECTOR_OK;
}

static void save_text(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void save_rules(const server *self, const char *text) {
    save_text(self->file, text);
}

static bool read_level_file(void *user, const char *path, const void **bytes, size_t *length) {
    static char text[256];
    FILE *file = fopen(path, "r");
    expect_own_thread(user);
    ((server *)user)->level_reads++;
    *bytes = text;
    *length = file ? fread(text, 1, sizeof text, file) : 0;
    return file && fclose(file) == 0;
}

static void open_server(server *self, int matches, bool has_allocator) {
    *self = (server){"sharing-XXXXXX", .thread = pthread_self()};
    assert_non_null(mkdtemp(self->folder));
    assert_int_equal(uv_os_setenv("DIRECTOR_TOKENS", self->folder), 0);
    dr_format(self->file, sizeof self->file, "%s/main.lua", self->folder);
    dr_format(self->level, sizeof self->level, "%s/level.txt", self->folder);
    save_text(self->level, ROOM);
    save_rules(self, PHASE("first"));
    director_service_config config;
    director_service_config_init(&config, sizeof config);
    config.allocator = (director_allocator){has_allocator ? resize_on_own_thread : NULL, self};
    config.log = count_print;
    config.reloaded = count_reload;
    config.log_user = config.reloaded_user = self;
    director_source source;
    director_source_init(&source, sizeof source);
    source.rules = self->folder;
    director_level_options options;
    director_level_options_init(&options, sizeof options);
    options.read = read_level_file;
    options.read_user = self;
    source.level_options = &options;
    source.level = self->level;
    assert_int_equal(director_service_create(&config, &self->service), DIRECTOR_OK);
    assert_int_equal(
        director_service_add_method(self->service, "chore", "for?:integer", do_chore, self), 0);
    for (int i = 0; i < matches; i++)
        assert_int_equal(director_service_open(self->service, &source, NULL, NULL), DIRECTOR_OK);
    assert_int_equal(director_live_serve(self->service, NULL, &self->live, NULL, 0), DIRECTOR_OK);
}

static void close_server(server *self) {
    director_live_stop(self->live);
    director_service_destroy(self->service);
    assert_int_equal(self->heap.bytes, 0);
    assert_int_equal(unlink(self->file) | unlink(self->level) | rmdir(self->folder), 0);
}

/* Every match plays a step while the pool works. Gives how many are in the phase. */
static int frame(server *self, const char *phase) {
    int count = 0, before = self->reloads;
    assert_in_range(++self->frames, 0, 60000);
    director_live_poll(self->live);
    assert_in_range(self->reloads - before, 0, 3 + self->asked_reloads);
    const director_served *served;
    for (size_t i = 0; (served = director_service_match(self->service, i)) != NULL; i++) {
        assert_int_equal(director_set_player(served->match, 1, self->frames % 9, 0, 0, 0), 0);
        assert_int_equal(director_tick(served->match, 0.1), DIRECTOR_OK);
        count += strcmp(director_phase(served->match), phase) == 0;
    }
    uv_sleep(1);
    return count;
}

static void send_text(int client, const char *text) {
    assert_int_equal(write(client, text, strlen(text)), strlen(text));
}

static void send_calls(int client, const char *method, const char *params, int count, bool batch) {
    dr_memory memory = dr_memory_from(NULL);
    dr_buffer text = {&memory};
    dr_buffer_add(&text, batch ? "[" : "");
    for (int i = 1; i <= count; i++)
        dr_buffer_format(&text,
                         "{\"jsonrpc\":\"2.0\",\"id\":%d,\"method\":\"%s\",\"params\":{%s}}%s", i,
                         method, params,
                         !batch      ? "\n"
                         : i < count ? ","
                                     : "]\n");
    send_text(client, text.bytes);
    dr_buffer_release(&text);
}

/* Gives the start of the next line. */
static const char *await_line(server *self, int client) {
    static char line[256];
    size_t length = 0;
    for (char next = 0; next != '\n';) {
        if (recv(client, &next, 1, MSG_DONTWAIT) != 1)
            frame(self, "");
        else if (length < sizeof line - 1)
            line[length++] = next;
    }
    line[length] = '\0';
    return line;
}

static int connect_client(server *self) {
    char path[256], token[128] = "", params[160];
    struct sockaddr_in address;
    int port = director_live_port(self->live), client = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(uv_ip4_addr("127.0.0.1", port, &address), 0);
    assert_int_equal(director_live_token_path(port, path, sizeof path), 0);
    FILE *file = fopen(path, "r");
    assert_true(file && fgets(token, sizeof token, file) && fclose(file) == 0);
    assert_int_equal(connect(client, (struct sockaddr *)&address, sizeof address), 0);
    dr_format(params, sizeof params, "\"token\":\"%s\"", token);
    send_calls(client, "auth", params, 1, false);
    assert_contains(await_line(self, client), "\"result\"");
    return client;
}

static void expect_a_save_to_reach_every_match(bool has_allocator) {
    server self;
    open_server(&self, MATCHES, has_allocator);
    int client = connect_client(&self);
    save_rules(&self, PHASE("second"));
    while (frame(&self, "second") < MATCHES) {
        send_calls(client, "query", "\"topic\":\"area\",\"argument\":{\"radius\":3}", 1, false);
        assert_contains(await_line(&self, client), "\"rows\"");
    }
    assert_int_equal(self.reloads, MATCHES);
    assert_int_equal(self.prints, 2 * MATCHES);
    close(client);
    close_server(&self);
}

TEST(a_save_reaches_a_few_matches_in_each_poll) {
    expect_a_save_to_reach_every_match(false);
}

TEST(the_pool_never_calls_the_hosts_allocator) {
    expect_a_save_to_reach_every_match(true);
}

TEST(a_second_save_and_closed_matches_overtake_the_first_save) {
    server self;
    open_server(&self, MATCHES, false);
    save_rules(&self, PHASE("second"));
    while (frame(&self, "second") == 0)
        continue;
    for (int id = 2; id <= MATCHES / 2 + 1; id++)
        assert_int_equal(director_service_close(self.service, id), DIRECTOR_OK);
    save_rules(&self, PHASE("third"));
    while (frame(&self, "third") < MATCHES / 2)
        continue;
    close_server(&self);
}

static int matches_of_height(const server *self, uint32_t height) {
    int count = 0;
    const director_served *served;
    for (size_t i = 0; (served = director_service_match(self->service, i)) != NULL; i++)
        count += (uint32_t)director_level_grid(director_get_level(served->match))->height == height;
    return count;
}

TEST(a_saved_level_is_read_once_for_all_of_its_matches) {
    server self;
    open_server(&self, MATCHES, false);
    self.level_reads = 0;
    save_text(self.level, ROOM ROOM);
    while (matches_of_height(&self, 4) < MATCHES)
        frame(&self, "");
    save_text(self.level, "{ \"this is longer than the level was, and is not a level\" ");
    while (self.refusals < MATCHES)
        frame(&self, "");
    save_text(self.level, ROOM ROOM ROOM);
    while (matches_of_height(&self, 6) < MATCHES)
        frame(&self, "");
    assert_in_range(self.level_reads, 3, 6);
    close_server(&self);
}

typedef struct gate {
    uv_sem_t reached, opened;
} gate;

static bool read_when_let(void *user, const char *path, const void **bytes, size_t *length) {
    gate *self = user;
    (void)path;
    uv_sem_post(&self->reached);
    uv_sem_wait(&self->opened);
    uv_sem_post(&self->opened);
    *bytes = ROOM;
    *length = strlen(ROOM);
    return true;
}

/* On the game's thread, the reading would wait for ever. */
TEST(matches_play_and_clients_are_answered_while_a_level_is_read) {
    server self;
    gate reading;
    assert_int_equal(uv_sem_init(&reading.reached, 0) | uv_sem_init(&reading.opened, 1), 0);
    open_server(&self, 1, false);
    director_level_options options;
    director_level_options_init(&options, sizeof options);
    options.read = read_when_let;
    options.read_user = &reading;
    options.thread_safe = true;
    const director_source source = {sizeof source, self.folder, self.level, false, &options};
    assert_int_equal(director_service_open(self.service, &source, NULL, NULL), DIRECTOR_OK);
    uv_sem_wait(&reading.reached);
    uv_sem_wait(&reading.opened);
    int asking = connect_client(&self), other = connect_client(&self);
    send_calls(asking, "reload", "\"match\":2", 1, false);
    while (uv_sem_trywait(&reading.reached) != 0)
        frame(&self, "");
    send_calls(other, "eval", "\"match\":2,\"code\":\"director.kind('j')\"", 1, false);
    assert_contains(await_line(&self, other), "\"result\"");
    uv_sem_post(&reading.opened);
    assert_contains(await_line(&self, asking), "\"ok\":true");
    close(asking);
    close(other);
    close_server(&self);
    uv_sem_destroy(&reading.reached);
    uv_sem_destroy(&reading.opened);
}

TEST(clients_reload_tweak_and_open_while_a_save_rolls_out) {
    server self;
    char source[256];
    open_server(&self, 6, false);
    self.asked_reloads = 1;
    dr_format(source, sizeof source, "\"rules\":\"%s\",\"level\":\"%s\"", self.folder, self.level);
    const char *const calls[][2] = {{"reload", ""},
                                    {"eval", "\"code\":\"director.kind('j')\""},
                                    {"set", "\"name\":\"area.radius\",\"value\":9"},
                                    {"open", source}};
    int clients[DR_COUNT_OF(calls)];
    for (size_t i = 0; i < DR_COUNT_OF(calls); i++)
        clients[i] = connect_client(&self);
    save_rules(&self, PHASE("second"));
    while (frame(&self, "second") == 0)
        continue;
    for (size_t i = 0; i < DR_COUNT_OF(calls); i++)
        send_calls(clients[i], calls[i][0], calls[i][1], 1, false);
    for (size_t i = 0; i < DR_COUNT_OF(calls); i++) {
        assert_contains(await_line(&self, clients[i]), "\"result\"");
        close(clients[i]);
    }
    while (frame(&self, "second") < 7)
        continue;
    close_server(&self);
}

/* A host may free a match's allocator as soon as it has closed that match. */
TEST(a_saved_level_is_not_shared_between_allocators) {
    server self;
    test_heap heaps[2] = {{0}};
    director_match *matches[2];
    const director_served *served[2];
    open_server(&self, 0, false);
    for (int i = 0; i < 2; i++) {
        director_level_options options;
        director_level_options_init(&options, sizeof options);
        options.allocator = test_allocator(&heaps[i]);
        director_source source;
        director_source_init(&source, sizeof source);
        source.level = self.level;
        source.level_options = &options;
        assert_int_equal(director_create(NULL, &matches[i]), DIRECTOR_OK);
        assert_int_equal(director_service_attach(self.service, matches[i], &source, &served[i]), 0);
    }
    director_live_poll(self.live);
    save_text(self.level, ROOM ROOM);
    while (!director_get_level(matches[0]) || !director_get_level(matches[1]))
        frame(&self, "");
    for (int i = 0; i < 2; i++) {
        assert_int_equal(director_service_close(self.service, served[i]->id), DIRECTOR_OK);
        director_destroy(matches[i]);
        assert_int_equal(heaps[i].bytes, 0);
    }
    close_server(&self);
}

TEST(it_can_be_stopped_with_work_on_the_pool) {
    server self;
    open_server(&self, MATCHES, false);
    int client = connect_client(&self);
    save_rules(&self, PHASE("second"));
    while (frame(&self, "second") == 0)
        continue;
    send_calls(client, "query", "\"topic\":\"spots\"", 4, true);
    director_live_poll(self.live);
    close_server(&self);
    close(client);
}

TEST(answers_keep_their_order_whichever_thread_writes_them) {
    server self;
    open_server(&self, 1, false);
    int client = connect_client(&self);
    send_calls(client, "state", "", 2, false);
    send_calls(client, "matches", "", 1, false);
    assert_int_equal(shutdown(client, SHUT_WR), 0);
    assert_contains(await_line(&self, client), "\"id\":1,\"result\":{\"time\"");
    assert_contains(await_line(&self, client), "\"id\":2,\"result\":{\"time\"");
    assert_contains(await_line(&self, client), "\"id\":1,\"result\":{\"matches\"");
    close(client);
    close_server(&self);
}

/* Gives how many of a greedy client's chores came before another's requests were answered. */
static int chores_before_answers(const char *params, int chores, bool batch, int requests) {
    server self;
    open_server(&self, 1, false);
    int greedy = connect_client(&self), modest = connect_client(&self);
    send_calls(greedy, "chore", params, chores, batch);
    for (int i = 0; i < requests; i++) {
        send_calls(modest, "matches", "", 1, false);
        assert_contains(await_line(&self, modest), "\"result\"");
    }
    int done = self.chores;
    close(greedy);
    while (self.chores < chores) /* it has gone, but its requests stand */
        frame(&self, "");
    close(modest);
    close_server(&self);
    return done;
}

TEST(a_greedy_client_takes_turns_with_the_others) {
    assert_in_range(chores_before_answers("", 100, false, 1), 0, 20);
    assert_in_range(chores_before_answers("", 200, true, 1), 0, 100);
}

TEST(a_client_rests_after_a_slow_request) {
    assert_in_range(chores_before_answers("\"for\":400", 3, false, 3), 0, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_reaches_a_few_matches_in_each_poll),
        cmocka_unit_test(the_pool_never_calls_the_hosts_allocator),
        cmocka_unit_test(a_second_save_and_closed_matches_overtake_the_first_save),
        cmocka_unit_test(a_saved_level_is_read_once_for_all_of_its_matches),
        cmocka_unit_test(matches_play_and_clients_are_answered_while_a_level_is_read),
        cmocka_unit_test(clients_reload_tweak_and_open_while_a_save_rolls_out),
        cmocka_unit_test(a_saved_level_is_not_shared_between_allocators),
        cmocka_unit_test(it_can_be_stopped_with_work_on_the_pool),
        cmocka_unit_test(answers_keep_their_order_whichever_thread_writes_them),
        cmocka_unit_test(a_greedy_client_takes_turns_with_the_others),
        cmocka_unit_test(a_client_rests_after_a_slow_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else
TEST(the_thread_and_the_pool_are_shared_out) {
    skip_because("it needs POSIX threads and sockets");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_thread_and_the_pool_are_shared_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#endif
