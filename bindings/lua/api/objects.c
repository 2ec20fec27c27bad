#include "bindings/lua/api/objects.h"

void dr_offer_keys(lua_State *lua, int table, dr_spelling *spelling) {
    int count = dr_sandbox_push_keys(lua, table);
    dr_sandbox_charge(lua, 20 * (int64_t)count);
    for (int i = 1; i <= count; i++) {
        if (lua_rawgeti(lua, -1, i) == LUA_TSTRING)
            dr_spelling_offer(spelling, lua_tostring(lua, -1));
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
}

static int refuse_assignment(lua_State *lua) {
    return dr_raise(lua,
                    "%s.%.60s cannot be assigned; keep your own values in ctx.state, "
                    "player.state or director.state",
                    lua_tostring(lua, lua_upvalueindex(1)),
                    lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "?");
}

static int give_name(lua_State *lua) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    return 1;
}

void dr_push_locked_metatable(lua_State *lua, const char *name) {
    lua_createtable(lua, 0, 4);
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_pushstring(lua, name);
    lua_pushcclosure(lua, refuse_assignment, 1);
    lua_setfield(lua, -2, "__newindex");
    lua_pushstring(lua, name);
    lua_pushcclosure(lua, give_name, 1);
    lua_setfield(lua, -2, "__tostring");
}

void dr_push_members(lua_State *lua, const dr_object_class *class_of) {
    lua_newtable(lua);
    for (int i = 0; class_of->fields && class_of->fields[i]; i++) {
        lua_pushinteger(lua, i);
        lua_setfield(lua, -2, class_of->fields[i]);
    }
    if (class_of->methods)
        luaL_setfuncs(lua, class_of->methods, 0);
}

static int index_object(lua_State *lua) {
    const dr_object_class *class_of = *(const dr_object_class **)lua_touserdata(lua, 1);
    lua_pushvalue(lua, 2);
    int type = lua_rawget(lua, lua_upvalueindex(1));
    if (type == LUA_TNUMBER)
        return class_of->get(lua, (int)lua_tointeger(lua, -1));
    if (type == LUA_TFUNCTION)
        return 1;
    dr_spelling spelling = {.wrong = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "?"};
    lua_pushvalue(lua, lua_upvalueindex(1));
    dr_offer_keys(lua, lua_gettop(lua), &spelling);
    return dr_raise(lua, "%s has no %s \"%.60s\"%s", class_of->name, class_of->member,
                    spelling.wrong, dr_spelling_hint(&spelling));
}

void dr_push_object(lua_State *lua, const dr_object_class *class_of) {
    *(const dr_object_class **)lua_newuserdatauv(lua, sizeof(void *), 1) = class_of;
    dr_push_locked_metatable(lua, class_of->name);
    dr_push_members(lua, class_of);
    lua_pushvalue(lua, -1);
    lua_setiuservalue(lua, -4, 1);
    lua_pushcclosure(lua, index_object, 1);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
}
