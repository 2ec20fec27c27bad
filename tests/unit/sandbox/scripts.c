#include "tests/unit/sandbox/scripts.h"

#include "bindings/lua/sandbox/libraries.h"

static void append(char *text, size_t capacity, const char *separator, const char *more) {
    size_t used = strlen(text);
    dr_format(text + used, capacity - used, "%s%s", used ? separator : "", more);
}

static void print_line(void *user, lua_State *lua, const char *text, size_t length) {
    (void)lua;
    (void)length;
    rig *test = user;
    append(test->printed, sizeof test->printed, "\n", text);
}

static dr_random *stream(void *user, lua_State *lua) {
    (void)lua;
    return &((rig *)user)->random;
}

static bool find_module(void *user, const char *name, const char **path, const char **text,
                        size_t *length) {
    rig *test = user;
    for (const char *const *module = test->modules; module && *module; module += 2) {
        if (strcmp(module[0], name) != 0)
            continue;
        dr_format(test->module_path, sizeof test->module_path, "%s.lua", name);
        *path = test->module_path;
        *text = module[1];
        *length = strlen(module[1]);
        return true;
    }
    return false;
}

static bool is_library(void *user, const char *path) {
    (void)user;
    return strncmp(path, "std.", 4) == 0;
}

director_status rig_try_open(rig *test) {
    director_allocator allocator = test_allocator(&test->heap);
    dr_sandbox_hooks hooks = {test, print_line, stream, find_module, is_library};
    test->memory = dr_memory_from(&allocator);
    return dr_sandbox_open(&test->memory, HEAP_LIMIT, &hooks, &test->sandbox);
}

static int seal(lua_State *lua) {
    dr_sandbox_seal(lua);
    return 0;
}

void rig_open(rig *test) {
    assert_int_equal(rig_try_open(test), DIRECTOR_OK);
    rig_define(test, "seal", seal);
}

void rig_close(rig *test) {
    dr_sandbox_close(test->sandbox);
    assert_int_equal(test->heap.bytes, 0);
}

static int define(lua_State *lua) {
    const luaL_Reg *function = lua_touserdata(lua, 1);
    lua_pushcfunction(lua, function->func);
    dr_sandbox_set_global(lua, function->name);
    return 0;
}

void rig_define(rig *test, const char *name, lua_CFunction function) {
    assert_true(dr_sandbox_protect(test->sandbox, define, &(luaL_Reg){name, function}, BUDGET));
}

rig *rig_of(lua_State *lua) {
    return dr_sandbox_user(lua);
}

static int compile_and_call(lua_State *lua) {
    rig *test = rig_of(lua);
    const char *path = test->path ? test->path : "rules.lua";
    if (!dr_sandbox_compile(lua, path, lua_touserdata(lua, 1), (size_t)lua_tointeger(lua, 2)))
        return lua_error(lua);
    lua_call(lua, 0, LUA_MULTRET);
    for (int i = 3; i <= lua_gettop(lua); i++) {
        append(test->result, sizeof test->result, " ", dr_push_text(lua, i, NULL));
        lua_pop(lua, 1);
    }
    return 0;
}

const dr_fault *rig_fault(const rig *test) {
    return dr_sandbox_fault(test->sandbox);
}

bool rig_run_bytes(rig *test, const char *code, size_t length) {
    lua_State *lua = dr_sandbox_lua(test->sandbox);
    const dr_fault *fault = rig_fault(test);
    test->result[0] = '\0';
    lua_pushcfunction(lua, compile_and_call);
    lua_pushlightuserdata(lua, (void *)code);
    lua_pushinteger(lua, (lua_Integer)length);
    bool ran =
        dr_sandbox_call(test->sandbox, 2, 0, test->budget ? test->budget : BUDGET, &test->used);
    if (!ran)
        dr_format(test->result, sizeof test->result, "%s:%d: %s", fault->file, fault->line,
                  fault->message);
    assert_int_equal(lua_gettop(lua), 0);
    return ran;
}

const char *rig_run(rig *test, const char *code) {
    rig_run_bytes(test, code, strlen(code));
    return test->result;
}

const char *run_alone(const char *code) {
    static rig test;
    test = (rig){0};
    rig_open(&test);
    rig_run(&test, code);
    rig_close(&test);
    return test.result;
}
