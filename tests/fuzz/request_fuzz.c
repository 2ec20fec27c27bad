/* Feeds bytes to a service as a client's requests. Every answer must be one line of JSON, and a
 * line that is refused must leave the match as it was. The service is allowed no folder, and its
 * match has no files, so no input can have it read one. */
#include <director/json.h>
#include <director/service.h>

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static const char rules[] =
    "director.facts { player = { health = 100 }, world = { alarm = false } }\n"
    "local knobs = director.params { strength = { 5, min = 0, max = 50 } }\n"
    "director.tempo { { 'calm', duration = 0.2 }, { 'storm', duration = 5 } }\n"
    "director.area { min = 1, radius = 6, sight = 0 }\n"
    "director.kind('walker')\n"
    "director.queue('wanderers', { cap = 3, every = 0.1 })\n"
    "director.intensity_rule('hurt', { on = 'damage', run = function() return 5 end })\n"
    "director.behaviour_rule('alarm', { on = 'phase', run = function()\n"
    "  director.signal('music', { strength = knobs.strength }) end })\n";

static void require(bool condition) {
    if (!condition)
        abort();
}

/* `user` says whether the request itself was refused. A script that fails has still run. */
static void check_line(void *user, const char *line, size_t length) {
    director_json *json = NULL;
    require(length > 0 && memchr(line, '\n', length) == line + length - 1);
    director_status status = director_json_parse(line, length, NULL, &json, NULL, 0);
    require(status == DIRECTOR_OK || status == DIRECTOR_OVER_LIMIT);
    const director_value *error = director_field(director_json_root(json), "error");
    *(bool *)user = director_as_integer(director_field(error, "code"), 0) <= -32600;
    director_json_destroy(json);
}

static director_match *start_match(director_service *service) {
    const director_served *served = NULL;
    director_config config;
    director_config_init(&config, sizeof config);
    config.load_budget = 200000;
    config.step_budget = 100000;
    config.max_agents = 100;
    director_grid grid;
    director_grid_init(&grid, sizeof grid);
    grid.width = grid.height = 8;
    director_level_builder *builder = NULL;
    director_level *level = NULL;
    require(director_service_open(service, NULL, &config, &served) == DIRECTOR_OK);
    director_match *match = served->match;
    require(director_level_begin(&grid, &builder, NULL, 0) == DIRECTOR_OK &&
            director_level_finish(builder, &level, NULL, 0) == DIRECTOR_OK &&
            director_load_script(match, "main.lua", rules, sizeof rules - 1) == DIRECTOR_OK &&
            director_set_level(match, level) == DIRECTOR_OK &&
            director_set_player(match, 1, 0.5, 0.5, 0, 0) == DIRECTOR_OK &&
            director_tick(match, 0.5) == DIRECTOR_OK);
    director_level_release(level);
    return match;
}

static uint64_t hash_of(director_match *match) {
    uint64_t hash = 0;
    (void)director_hash(match, &hash);
    return hash;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    director_service *service = NULL;
    director_client *client = NULL;
    bool refused = false;
    require(director_service_create(NULL, &service) == DIRECTOR_OK);
    director_match *match = start_match(service);
    require(director_client_connect(service, NULL, check_line, &refused, &client) == DIRECTOR_OK);
    for (const char *at = (const char *)bytes; length > 0 && director_service_match(service, 0);) {
        const char *end = memchr(at, '\n', length);
        size_t piece = end ? (size_t)(end - at) + 1 : length;
        uint64_t before = hash_of(match);
        refused = false;
        director_client_receive(client, at, piece);
        director_client_receive(client, "\n", 1);
        require(!refused || hash_of(match) == before);
        at += piece;
        length -= piece;
    }
    director_service_destroy(service);
    return 0;
}
