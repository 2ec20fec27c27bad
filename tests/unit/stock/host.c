#include "tests/unit/stock/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(const host *game, director_status status) {
    if (status != DIRECTOR_OK)
        fail_msg("%s", director_message(game->match));
}

static host *open_host(uint64_t seed) {
    host *game = calloc(1, sizeof *game);
    director_config config;
    director_config_init(&config, sizeof config);
    config.seed = seed;
    assert_int_equal(director_create(&config, &game->match), DIRECTOR_OK);
    check(game, director_set_player(game->match, 1, 0, 0, 0, 0));
    game->restless = true;
    return game;
}

host *host_example(const char *name, uint64_t seed) {
    host *game = open_host(seed);
    char path[1024];
    snprintf(path, sizeof path, "%s/examples/%s", SOURCE_DIR, name);
    check(game, director_load_path(game->match, path));
    return game;
}

host *host_script(const char *script) {
    host *game = open_host(1);
    char text[2048];
    snprintf(text, sizeof text, "local stock = require 'stock' %s", script);
    check(game, director_load_script(game->match, "rules.lua", text, strlen(text)));
    return game;
}

void host_close(host *game) {
    const director_value *state = NULL;
    check(game, director_query(game->match, "state", NULL, &state));
    const director_value *error = director_item(director_field(state, "errors"), 0);
    assert_string_equal(director_as_string(director_field(error, "message"), ""), "");
    director_destroy(game->match);
    free(game);
}

void host_level(host *game, const char *text, double x, double y) {
    director_level *level = NULL;
    assert_int_equal(director_level_from_text("level", text, strlen(text), NULL, &level, NULL, 0),
                     DIRECTOR_OK);
    check(game, director_set_level(game->match, level));
    director_level_release(level);
    game->x = x;
    game->y = y;
}

void host_fact(host *game, const char *name, double value) {
    check(game, director_set_fact(game->match, 1, name, director_number(value)));
}

void host_eval(host *game, const char *code) {
    check(game, director_eval(game->match, code, NULL));
}

director_agent_id host_adopt(host *game, const char *kind, double distance) {
    director_agent_id id = 0;
    check(game, director_adopt(game->match, kind, game->x + distance, game->y, 0, &id, NULL));
    return id;
}

static void note(host *game, const director_command *command) {
    for (size_t i = 0; command->type == DIRECTOR_DESPAWN && i < game->seen_count; i++)
        game->seen[i].gone |= game->seen[i].command.id == command->id;
    if (command->type != DIRECTOR_SPAWN && command->type != DIRECTOR_PHASE)
        return;
    assert_true(game->seen_count < MAX_SEEN);
    seen_command *seen = &game->seen[game->seen_count++];
    bool spawn = command->type == DIRECTOR_SPAWN;
    seen->command = *command;
    snprintf(seen->name, sizeof seen->name, "%s", spawn ? command->kind : command->to);
    if (!spawn)
        memcpy(game->phase, seen->name, sizeof game->phase);
    memcpy(seen->phase, game->phase, sizeof seen->phase);
    if (spawn && game->deadly && strcmp(command->kind, "walker") == 0)
        check(game, director_agent_killed(game->match, command->id, DIRECTOR_NOBODY));
}

void host_tick(host *game, double dt) {
    double sway = game->restless ? (int)(director_time(game->match) + 0.05) % 2 * 0.8 - 0.4 : 0;
    check(game, director_set_player(game->match, 1, game->x, game->y + sway, 0, 0));
    check(game, director_tick(game->match, dt));
    for (size_t i = 0; i < director_command_count(game->match); i++)
        note(game, director_command_at(game->match, i));
}

void host_run(host *game, double seconds) {
    for (int step = 0; step < seconds * 10 - 0.5; step++)
        host_tick(game, 0.1);
}

void host_enter(host *game, const char *phase) {
    char code[64];
    snprintf(code, sizeof code, "director.enter('%s')", phase);
    host_eval(game, code);
    host_run(game, 2);
}

size_t host_spawns(const host *game, const char *kind, const char *phase) {
    size_t count = 0;
    for (const seen_command *seen = game->seen; seen < game->seen + game->seen_count; seen++)
        count += seen->command.type == DIRECTOR_SPAWN && strcmp(seen->name, kind) == 0 &&
                 (!phase || strcmp(seen->phase, phase) == 0);
    return count;
}
