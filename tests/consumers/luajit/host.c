/* A host with a LuaJIT of its own. Each side must run on its own virtual machine. */
#include <director/director.h>

#include <luajit-2.1/lauxlib.h>
#include <luajit-2.1/lualib.h>

#include <stdio.h>
#include <string.h>

static bool host_runs_luajit(lua_State *host) {
    return luaL_dostring(host, "return jit.version") == 0 &&
           strstr(lua_tostring(host, -1), "LuaJIT");
}

/* Integer division and bitwise operators are syntax errors in LuaJIT. */
static bool director_runs_its_own_lua(director_match *match) {
    const director_value *result;
    return director_eval(match, "7 // 2 | 4", &result) == DIRECTOR_OK &&
           director_as_integer(director_item(director_field(result, "values"), 0), 0) == 7;
}

static void note_advice(void *advised, const director_log_entry *entry) {
    puts(entry->message);
    *(bool *)advised = strstr(entry->message, "DIRECTOR_LUA_SOURCE_DIR") != NULL;
}

int main(int count, char **arguments) {
    bool expect_refusal = count > 1 && strcmp(arguments[1], "--expect-wrong-lua") == 0;
    lua_State *host = luaL_newstate();
    luaL_openlibs(host);

    bool advised = false;
    director_config config;
    director_config_init(&config, sizeof config);
    config.log = note_advice;
    config.log_user = &advised;
    director_match *match;
    director_status status = director_create(&config, &match);
    bool passed = expect_refusal ? status == DIRECTOR_WRONG_LUA && advised
                                 : status == DIRECTOR_OK && director_runs_its_own_lua(match);
    passed = passed && host_runs_luajit(host);

    director_destroy(match);
    lua_close(host);
    printf("%s: %s\n", arguments[0], passed ? "passed" : "FAILED");
    return passed ? 0 : 1;
}
