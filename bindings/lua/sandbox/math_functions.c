#include "bindings/lua/sandbox/libraries.h"

static dr_random *current_stream(lua_State *lua) {
    const dr_sandbox_hooks *hooks = &dr_sandbox_of(lua)->hooks;
    dr_random *stream = hooks->random ? hooks->random(hooks->user, lua) : NULL;
    if (!stream)
        luaL_error(lua, "random numbers are not available here");
    return stream;
}

static int math_random(lua_State *lua) {
    int count = lua_gettop(lua);
    if (count == 0) {
        lua_pushnumber(lua, dr_random_unit(current_stream(lua)));
        return 1;
    }
    if (count > 2)
        return luaL_error(lua, "wrong number of arguments");
    lua_Integer low = count == 2 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer high = luaL_checkinteger(lua, count);
    bool any_integer = count == 1 && high == 0;
    luaL_argcheck(lua, any_integer || low <= high, count, "interval is empty");
    uint64_t choices = (uint64_t)high - (uint64_t)low + 1; /* 0 stands for 2^64 */
    dr_random *stream = current_stream(lua);
    uint64_t drawn = choices ? dr_random_below(stream, choices) : dr_random_bits(stream);
    lua_pushinteger(lua, luaL_intop(+, low, drawn));
    return 1;
}

const luaL_Reg dr_math_functions[] = {{"random", math_random}, {NULL, NULL}};
