#include "bindings/lua/binding.h"

#include "bindings/lua/sandbox/plain_data.h"

#include <math.h>
#include <string.h>

enum { MAX_PLAIN_BYTES = 256 << 10 };

void *dr_allocated(lua_State *lua, void *block) {
    if (!block)
        dr_sandbox_abort(lua, "not enough memory");
    return block;
}

const char *dr_keep_text(lua_State *lua, const char *text, size_t length) {
    dr_sandbox_charge(lua, (int64_t)length);
    return dr_allocated(lua, dr_arena_copy(&dr_match_of(lua)->declarations, text, length));
}

dr_place dr_here(lua_State *lua) {
    const dr_loading *loading = dr_script_of(lua)->loading;
    if (loading && loading->blamed.file)
        return loading->blamed;
    char file[256];
    int line;
    dr_sandbox_where(lua, file, sizeof file, &line);
    return (dr_place){dr_keep_text(lua, file, strlen(file)), line};
}

void dr_push_string(lua_State *lua, const char *text) {
    lua_pushlstring(lua, text, strlen(text));
}

void dr_push_name(lua_State *lua, director_key name) {
    if (name)
        lua_pushstring(lua, dr_match_name(dr_match_of(lua), name));
    else
        lua_pushnil(lua);
}

DR_PRINTF(3, 0)
static void push_message(lua_State *lua, dr_place place, const char *format, va_list arguments) {
    char message[1024] = "";
    if (place.file && *place.file)
        dr_format(message, sizeof message, "%s:%d: ", place.file, place.line);
    size_t used = strlen(message);
    dr_format_list(message + used, sizeof message - used, format, arguments);
    dr_push_string(lua, message);
}

int dr_raise(lua_State *lua, const char *format, ...) {
    char file[256];
    int line;
    dr_sandbox_where(lua, file, sizeof file, &line);
    const dr_loading *loading = dr_script_of(lua)->loading;
    va_list arguments;
    va_start(arguments, format);
    push_message(lua, loading && loading->blamed.file ? loading->blamed : (dr_place){file, line},
                 format, arguments);
    va_end(arguments);
    return lua_error(lua);
}

int dr_raise_at(lua_State *lua, dr_place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    push_message(lua, place, format, arguments);
    va_end(arguments);
    return lua_error(lua);
}

const char *dr_describe_briefly(lua_State *lua, int index, char *text, size_t capacity) {
    switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
        return "nil";
    case LUA_TBOOLEAN:
        return lua_toboolean(lua, index) ? "true" : "false";
    case LUA_TNUMBER:
        if (isnan(lua_tonumber(lua, index)))
            return "NaN";
        dr_format(text, capacity, "%.14g", lua_tonumber(lua, index));
        return text;
    case LUA_TSTRING:
        dr_format(text, capacity, "a string (\"%.40s\")", lua_tostring(lua, index));
        return text;
    case LUA_TTABLE:
        return "a table";
    case LUA_TFUNCTION:
        return "a function";
    default:
        return "one of the director's objects";
    }
}

/* Names are never freed. So one rule leaves room for the others, rules for a reload, and a reload
 * for the host. What is new depends on the handle's past, which a replay does not share. */
static director_key make_name(lua_State *lua, const char *name, const char *what) {
    enum { FOR_ONE_RULE = 2048, FOR_ALL_RULES = 32768, FOR_LOADING = 49152 };
    dr_script *script = dr_script_of(lua);
    dr_context *context = script->match->context;
    dr_actor *actor = script->call ? script->call->actor : NULL;
    if (context->names.by_key.count >= (actor ? FOR_ALL_RULES : FOR_LOADING) ||
        (actor && actor->names_made == FOR_ONE_RULE)) {
        char message[400];
        dr_format(message, sizeof message,
                  "%s: too many different names have been made up; put what varies in an amount or "
                  "in lasting state, not in a name",
                  what);
        context->backstops++;
        dr_sandbox_abort(lua, message);
    }
    director_key key = dr_intern(&context->names, name);
    dr_allocated(lua, key ? script : NULL);
    if (actor)
        actor->names_made++;
    return key;
}

director_key dr_check_name(lua_State *lua, int index, const char *what) {
    char got[80];
    if (lua_type(lua, index) != LUA_TSTRING)
        dr_raise(lua, "%s must be a string, got %s", what,
                 dr_describe_briefly(lua, index, got, sizeof got));
    size_t length;
    const char *name = lua_tolstring(lua, index, &length);
    if (dr_name_fault(name, length))
        dr_raise(lua, "%s %s", what, dr_name_fault(name, length));
    director_key key = dr_find_name(&dr_match_of(lua)->context->names, name);
    return key ? key : make_name(lua, name, what);
}

const director_value *dr_plain_value(lua_State *lua, int index, const char *what) {
    dr_script *script = dr_script_of(lua);
    dr_buffer_truncate(&script->scratch, 0);
    dr_arena_reset(&script->scratch_values);
    dr_lua_encode(lua, index, what, MAX_PLAIN_BYTES, false, &script->scratch);
    const director_value *value =
        dr_decode(&script->scratch_values, script->scratch.bytes, script->scratch.length);
    dr_allocated(lua, value && !script->scratch.failed ? script : NULL);
    return value;
}

dr_script *dr_while_loading(lua_State *lua, const char *function) {
    dr_script *script = dr_script_of(lua);
    if (script->mode == DR_TYPING) {
        script->wants_definition = true;
        dr_sandbox_abort(lua, "a definition");
    }
    if (script->mode != DR_LOADING)
        dr_raise(lua,
                 "%s declares something, so it belongs at the top of a file, not inside a rule",
                 function);
    return script;
}

dr_script *dr_while_playing(lua_State *lua, const char *function) {
    dr_script *script = dr_script_of(lua);
    if (script->mode == DR_LOADING)
        dr_raise(lua,
                 "%s cannot be used while the rules load; use it inside a rule, such as one with "
                 "on = \"start\"",
                 function);
    return script;
}

dr_script *dr_while_acting(lua_State *lua, const char *function) {
    dr_script *script = dr_while_playing(lua, function);
    if (script->mode == DR_EXPLAINING)
        dr_raise(lua, "%s cannot be used in explain or inspect, which must change nothing",
                 function);
    return script;
}
