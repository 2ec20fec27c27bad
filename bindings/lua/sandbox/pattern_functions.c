/* string.find, match, gmatch and gsub, on the counted matcher. */
#include "bindings/lua/sandbox/budget.h"
#include "bindings/lua/sandbox/heap.h"
#include "bindings/lua/sandbox/libraries.h"
#include "bindings/lua/sandbox/pattern.h"

enum { SUBJECT = 1, PATTERN, REPLACEMENT, WORK_PER_CAPTURE = 4 };

typedef struct span {
    const char *start, *end;
} span;

static void prepare(lua_State *lua, dr_matcher *matcher, int subject, int pattern) {
    size_t subject_length, pattern_length;
    matcher->lua = lua;
    matcher->subject = luaL_checklstring(lua, subject, &subject_length);
    matcher->subject_end = matcher->subject + subject_length;
    matcher->pattern = luaL_checklstring(lua, pattern, &pattern_length);
    matcher->pattern_end = matcher->pattern + pattern_length;
    matcher->capture_count = 0;
}

static bool take_anchor(dr_matcher *matcher) {
    bool anchored = *matcher->pattern == '^';
    matcher->pattern += anchored;
    return anchored;
}

/* The offset that argument 3 names, which may lie past the end. */
static lua_Integer starting_offset(const dr_matcher *matcher) {
    lua_Integer position = luaL_optinteger(matcher->lua, 3, 1);
    lua_Integer length = matcher->subject_end - matcher->subject;
    if (position > 0)
        return position - 1;
    return position == 0 || position < -length ? 0 : length + position;
}

/* The first match from an offset that does not end at `previous_end`; all NULL if there is none. */
static span search_from(dr_matcher *matcher, lua_Integer offset, bool anchored,
                        const char *previous_end) {
    for (; offset <= matcher->subject_end - matcher->subject; offset++) {
        const char *end = dr_pattern_match(matcher, matcher->subject + offset);
        if (end && end != previous_end)
            return (span){matcher->subject + offset, end};
        if (anchored)
            break;
    }
    return (span){NULL, NULL};
}

static span search_plainly(const dr_matcher *matcher, lua_Integer offset) {
    size_t length = (size_t)(matcher->pattern_end - matcher->pattern);
    lua_Integer last = matcher->subject_end - matcher->subject - (lua_Integer)length;
    while (offset <= last) {
        const char *from = matcher->subject + offset;
        size_t room = (size_t)(last - offset) + 1;
        const char *at = length ? memchr(from, *matcher->pattern, room) : from;
        dr_charge_bytes(matcher->lua,
                        DR_BYTES_PER_WORK + (at ? (size_t)(at - from) + length : room));
        if (!at)
            break;
        if (memcmp(at, matcher->pattern, length) == 0)
            return (span){at, at + length};
        offset = at - matcher->subject + 1;
    }
    return (span){NULL, NULL};
}

/* A pattern without captures has the whole match as its first. */
static void push_capture(const dr_matcher *matcher, int index, span whole) {
    lua_State *lua = matcher->lua;
    dr_sandbox_charge(lua, WORK_PER_CAPTURE);
    if (index >= matcher->capture_count) {
        lua_pushlstring(lua, whole.start, (size_t)(whole.end - whole.start));
        return;
    }
    dr_capture capture = matcher->captures[index];
    if (matcher->unclosed >> index & 1)
        luaL_error(lua, "unfinished capture");
    else if (capture.length == DR_POSITION_CAPTURE)
        lua_pushinteger(lua, (lua_Integer)capture.start + 1);
    else
        lua_pushlstring(lua, matcher->subject + capture.start, (size_t)capture.length);
}

static int push_captures(const dr_matcher *matcher, span whole) {
    int count = matcher->capture_count ? matcher->capture_count : 1;
    luaL_checkstack(matcher->lua, count + 1, "too many captures");
    for (int i = 0; i < count; i++)
        push_capture(matcher, i, whole);
    return count;
}

static bool is_plain(const dr_matcher *matcher) {
    dr_charge_bytes(matcher->lua, (size_t)(matcher->pattern_end - matcher->pattern));
    for (const char *at = matcher->pattern; at < matcher->pattern_end; at += strlen(at) + 1)
        if (strpbrk(at, "^$*+?.([%-"))
            return false;
    return true;
}

static int string_find(lua_State *lua) {
    dr_matcher matcher;
    prepare(lua, &matcher, SUBJECT, PATTERN);
    lua_Integer offset = starting_offset(&matcher);
    span found = lua_toboolean(lua, 4) || is_plain(&matcher)
                     ? search_plainly(&matcher, offset)
                     : search_from(&matcher, offset, take_anchor(&matcher), NULL);
    if (!found.start) {
        lua_pushnil(lua);
        return 1;
    }
    lua_pushinteger(lua, found.start - matcher.subject + 1);
    lua_pushinteger(lua, found.end - matcher.subject);
    return 2 + (matcher.capture_count ? push_captures(&matcher, found) : 0);
}

static int string_match(lua_State *lua) {
    dr_matcher matcher;
    prepare(lua, &matcher, SUBJECT, PATTERN);
    lua_Integer offset = starting_offset(&matcher);
    span found = search_from(&matcher, offset, take_anchor(&matcher), NULL);
    if (found.start)
        return push_captures(&matcher, found);
    lua_pushnil(lua);
    return 1;
}

/* Its upvalues are the subject, the pattern, the offset, and whether a match ended there. */
static int gmatch_step(lua_State *lua) {
    dr_matcher matcher;
    prepare(lua, &matcher, lua_upvalueindex(SUBJECT), lua_upvalueindex(PATTERN));
    lua_Integer offset = lua_tointeger(lua, lua_upvalueindex(3));
    bool matched = lua_toboolean(lua, lua_upvalueindex(4));
    span found = search_from(&matcher, offset, false, matched ? matcher.subject + offset : NULL);
    if (!found.start)
        return 0;
    lua_pushinteger(lua, found.end - matcher.subject);
    lua_replace(lua, lua_upvalueindex(3));
    lua_pushboolean(lua, true);
    lua_replace(lua, lua_upvalueindex(4));
    return push_captures(&matcher, found);
}

static int string_gmatch(lua_State *lua) {
    dr_matcher matcher;
    prepare(lua, &matcher, SUBJECT, PATTERN);
    lua_Integer offset = starting_offset(&matcher);
    lua_settop(lua, PATTERN);
    lua_pushinteger(lua, offset);
    lua_pushboolean(lua, false);
    lua_pushcclosure(lua, gmatch_step, 4);
    return 1;
}

static void pay_to_add(lua_State *lua, const luaL_Buffer *out, size_t length) {
    dr_charge_bytes(lua, DR_BYTES_PER_WORK + length);
    dr_heap_expect_string(lua, luaL_bufflen(out) + length);
}

static void add_span(lua_State *lua, luaL_Buffer *out, span added) {
    pay_to_add(lua, out, (size_t)(added.end - added.start));
    luaL_addlstring(out, added.start, (size_t)(added.end - added.start));
}

static void add_top(lua_State *lua, luaL_Buffer *out) {
    size_t length;
    dr_push_text(lua, -1, &length);
    lua_replace(lua, -2);
    pay_to_add(lua, out, length);
    luaL_addvalue(out);
}

static void add_template(const dr_matcher *matcher, luaL_Buffer *out, span whole) {
    lua_State *lua = matcher->lua;
    size_t length;
    const char *at = lua_tolstring(lua, REPLACEMENT, &length), *end = at + length;
    for (const char *mark; (mark = memchr(at, '%', (size_t)(end - at))); at = mark + 2) {
        int index = mark[1] - '1';
        add_span(lua, out, (span){at, mark + (mark[1] == '%')});
        if (mark[1] == '0') {
            add_span(lua, out, whole);
        } else if (index >= 0 && index < 9) {
            if (index > 0 && index >= matcher->capture_count)
                luaL_error(lua, "invalid capture index %%%d in replacement string", index + 1);
            push_capture(matcher, index, whole);
            add_top(lua, out);
        } else if (mark[1] != '%') {
            luaL_error(lua, "invalid use of '%%' in replacement string");
        }
    }
    add_span(lua, out, (span){at, end});
}

static void add_replacement(const dr_matcher *matcher, luaL_Buffer *out, span whole) {
    lua_State *lua = matcher->lua;
    if (lua_isstring(lua, REPLACEMENT)) {
        add_template(matcher, out, whole);
        return;
    }
    if (lua_istable(lua, REPLACEMENT)) {
        push_capture(matcher, 0, whole);
        lua_gettable(lua, REPLACEMENT);
    } else {
        lua_pushvalue(lua, REPLACEMENT);
        lua_call(lua, push_captures(matcher, whole), 1);
    }
    if (lua_isstring(lua, -1)) {
        add_top(lua, out);
    } else if (lua_toboolean(lua, -1)) {
        luaL_error(lua, "invalid replacement value (a %s)", luaL_typename(lua, -1));
    } else {
        lua_pop(lua, 1);
        add_span(lua, out, whole);
    }
}

static int string_gsub(lua_State *lua) {
    dr_matcher matcher;
    prepare(lua, &matcher, SUBJECT, PATTERN);
    lua_Integer limit = luaL_optinteger(lua, 4, LUA_MAXINTEGER), count = 0;
    luaL_argexpected(lua,
                     lua_isstring(lua, REPLACEMENT) || lua_istable(lua, REPLACEMENT) ||
                         lua_isfunction(lua, REPLACEMENT),
                     REPLACEMENT, "string/function/table");
    bool anchored = take_anchor(&matcher);
    const char *rest = matcher.subject;
    luaL_Buffer out;
    luaL_buffinit(lua, &out);
    for (; count < limit && !(anchored && count > 0); count++) {
        span found = search_from(&matcher, rest - matcher.subject, anchored, count ? rest : NULL);
        if (!found.start)
            break;
        add_span(lua, &out, (span){rest, found.start});
        add_replacement(&matcher, &out, found);
        rest = found.end;
    }
    add_span(lua, &out, (span){rest, matcher.subject_end});
    luaL_pushresult(&out);
    lua_pushinteger(lua, count);
    return 2;
}

const luaL_Reg dr_pattern_functions[] = {{"find", string_find},
                                         {"gmatch", string_gmatch},
                                         {"gsub", string_gsub},
                                         {"match", string_match},
                                         {NULL, NULL}};
