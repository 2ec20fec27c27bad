#include "tests/unit/sim/example_games.h"

#include "bindings/c/files.h"
#include "tests/unit/support/sampler.h"

#include <director/levels.h>

#include <stdlib.h>
#include <string.h>

typedef struct search {
    example *found;
    size_t count;
} search;

static director_status refuse_script(void *user, const char *name) {
    const char *dot = strrchr(name, '.');
    (void)user;
    return dot && strcmp(dot, ".lua") == 0 ? DIRECTOR_BUSY : DIRECTOR_OK;
}

/* A host's folder keeps its rules a level down. */
static director_status consider(void *user, const char *name) {
    static const char *const below[] = {"", "/rules"};
    search *self = user;
    for (size_t i = 0; i < DR_COUNT_OF(below) && name[0] != '.'; i++) {
        assert_true(self->count < MAX_EXAMPLES);
        example *next = &self->found[self->count];
        dr_format(next->path, sizeof next->path, SOURCE_DIR "/examples/%s%s", name, below[i]);
        if (dr_list_folder(next->path, refuse_script, NULL, NULL, 0) == DIRECTOR_BUSY) {
            self->count++;
            break;
        }
    }
    return DIRECTOR_OK;
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const example *)a)->path, ((const example *)b)->path);
}

static void read_example(example *source) {
    char message[1024] = "";
    director_match *match = NULL;
    assert_int_equal(director_rules_create(NULL, &source->rules), DIRECTOR_OK);
    assert_int_equal(director_rules_read(source->rules, source->path), DIRECTOR_OK);
    assert_int_equal(director_create(NULL, &match), DIRECTOR_OK);
    if (director_load(match, source->rules) != DIRECTOR_OK ||
        director_level_read_declared(match, source->path, NULL, NULL, &source->level, message,
                                     sizeof message) != DIRECTOR_OK)
        fail_msg("%s: %s%s", source->path, director_message(match), message);
    director_destroy(match);
}

size_t find_examples(example found[MAX_EXAMPLES]) {
    search self = {found};
    assert_int_equal(dr_list_folder(SOURCE_DIR "/examples", consider, &self, NULL, 0), DIRECTOR_OK);
    assert_true(self.count >= 3);
    qsort(found, self.count, sizeof *found, by_path);
    for (size_t i = 0; i < self.count; i++)
        read_example(&found[i]);
    return self.count;
}

void release_examples(example *found, size_t count) {
    for (size_t i = 0; i < count; i++) {
        director_rules_destroy(found[i].rules);
        director_level_release(found[i].level);
    }
}

example_game open_example(const example *source, uint64_t seed, test_heap *heap) {
    char message[1024] = "";
    example_game game = {0};
    director_config config;
    director_config_init(&config, sizeof config);
    dr_sim_config bots = dr_sim_defaults();
    config.seed = bots.seed = seed;
    if (heap)
        config.allocator = test_allocator(heap);
    assert_int_equal(director_create(&config, &game.match), DIRECTOR_OK);
    assert_int_equal(director_load(game.match, source->rules), DIRECTOR_OK);
    assert_int_equal(director_set_level(game.match, source->level), DIRECTOR_OK);
    if (dr_sim_create(game.match, &bots, &game.sim, message, sizeof message) != DIRECTOR_OK)
        fail_msg("%s: %s", source->path, message);
    return game;
}

void close_example(example_game game) {
    dr_sim_destroy(game.sim);
    director_destroy(game.match);
}

uint64_t play_example(example_game game, uint64_t ticks) {
    uint64_t commands = 0;
    for (; ticks > 0; ticks--) {
        if (dr_sim_tick(game.sim) != DIRECTOR_OK)
            fail_msg("%s", dr_sim_message(game.sim));
        commands = hash_commands(commands, game.match);
    }
    return commands;
}

uint64_t setting(const char *variable, uint64_t fallback) {
    const char *text = getenv(variable);
    return text ? strtoull(text, NULL, 10) : fallback;
}
