#include "tests/bench/footprint.h"

#include "bindings/c/handle.h"
#include "bindings/lua/binding.h"
#include "tests/bench/director_host.h"
#include "tests/bench/flat_level.h"
#include "tests/bench/require.h"

enum { MINUTE = 60 * FRAMES_A_SECOND };

typedef struct ledger {
    size_t bytes, peak_bytes, allocations;
} ledger;

static void *count_resize(void *user, void *block, size_t old_size, size_t new_size) {
    ledger *books = user;
    books->bytes += new_size - old_size;
    books->peak_bytes = books->bytes > books->peak_bytes ? books->bytes : books->peak_bytes;
    books->allocations += new_size > 0;
    if (new_size)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

/* Lua and the core share the host's allocator, so Lua's part is counted on its way there. */
typedef struct lua_tap {
    lua_Alloc resize;
    void *user;
    size_t allocations, bytes;
} lua_tap;

static void *tap_resize(void *user, void *block, size_t old_size, size_t new_size) {
    lua_tap *tap = user;
    tap->allocations += new_size > 0;
    tap->bytes += new_size;
    return tap->resize(tap->user, block, old_size, new_size);
}

static void tap_lua(director_match *match, lua_tap *tap) {
    *tap = (lua_tap){0};
    tap->resize = lua_getallocf(match->script->lua, &tap->user);
    lua_setallocf(match->script->lua, tap_resize, tap);
}

footprint measure_footprint(scene setting) {
    ledger books = {0};
    lua_tap tap;
    game world;
    director_host host;
    game_open(&world, setting);
    director_host_open(&host, &world, &(director_allocator){count_resize, &books});
    director_host_play(&host, &world, 30 * MINUTE);
    tap_lua(host.match, &tap);
    books.allocations = 0;
    director_host_play(&host, &world, 10 * MINUTE);
    footprint result = {books.peak_bytes, books.allocations - tap.allocations};
    director_destroy(host.match);
    game_close(&world);
    return result;
}

size_t measure_rule_garbage(director_level *level) {
    lua_tap tap;
    game world;
    director_host host;
    game_open(&world, (scene){level, REFERENCE_CROWD});
    director_host_open(&host, &world, NULL);
    /* These three write a table of their own to pass to an action. */
    static const char *const makers[] = {"music", "boss", "pressure"};
    for (size_t i = 0; i < DR_COUNT_OF(makers); i++)
        require(director_enable(host.match, makers[i], false) == DIRECTOR_OK, makers[i]);
    director_host_play(&host, &world, 3 * MINUTE);
    tap_lua(host.match, &tap);
    director_host_play(&host, &world, 2 * MINUTE);
    size_t bytes = tap.bytes;
    director_destroy(host.match);
    game_close(&world);
    return bytes;
}

double measure_bytes_a_cell(const director_level *level) {
    ledger books = {0};
    director_level *copy = flatten_level(level, &(director_allocator){count_resize, &books});
    const director_grid *grid = director_level_grid(copy);
    double bytes = (double)books.bytes / grid->width / grid->height;
    director_level_release(copy);
    return bytes;
}
