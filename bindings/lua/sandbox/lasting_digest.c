/* Tables are read in Lua's own order, which differs between processes. So entries are summed, and
 * every choice of what to read depends only on how many there are and on their keys. What a save
 * leaves out is left out here too, so that a restore changes nothing. */
#include "bindings/lua/sandbox/lasting.h"

#include "bindings/lua/sandbox/views.h"
#include "core/base/digest.h"

enum {
    LEAST_ENTRIES = 16, /* of the entries to be read, for a table to be worth entering */
    MOST_LEFT_OUT = 4096,
    SLOTS_A_LEVEL = 4
};

typedef struct digester {
    lua_State *lua;
    int64_t most, left; /* entries that reading everything may take, and may still take */
    int depth;          /* 0 in the table of roots */
    const void *path[DR_MAX_NESTING + 2];
} digester;

/* A traversal of the table that is under its key and value on the stack. */
typedef struct table_walk {
    int value_type, left_out;
} table_walk;

static bool is_scalar(int type) {
    return type == LUA_TNUMBER || type == LUA_TSTRING || type == LUA_TBOOLEAN;
}

static uint64_t digest_scalar(lua_State *lua, int index, int type, uint64_t digest) {
    if (type == LUA_TSTRING) {
        size_t length;
        const char *text = lua_tolstring(lua, index, &length);
        return dr_digest_text(digest + 1, text, length);
    }
    if (type == LUA_TBOOLEAN)
        return dr_digest_word(digest + 2, (uint64_t)lua_toboolean(lua, index));
    return lua_isinteger(lua, index)
               ? dr_digest_word(digest + 3, (uint64_t)lua_tointeger(lua, index))
               : dr_digest_number(digest + 4, lua_tonumber(lua, index));
}

static uint64_t digest_key(lua_State *lua) {
    return digest_scalar(lua, -2, lua_type(lua, -2), 0);
}

/* For the value on top. */
static bool is_saved(const digester *self, int type) {
    if (type != LUA_TTABLE)
        return is_scalar(type);
    const void *table = lua_topointer(self->lua, -1);
    for (int i = 1; i <= self->depth; i++)
        if (self->path[i] == table)
            return false;
    return self->depth <= DR_MAX_NESTING && !dr_is_view(self->lua, -1);
}

/* As lua_next, for the entries that are saved. It also ends if too many are not. */
static bool next_saved(const digester *self, table_walk *walk) {
    for (; lua_next(self->lua, -2); lua_pop(self->lua, 1)) {
        walk->value_type = lua_type(self->lua, -1);
        if (self->depth == 0 ||
            (is_scalar(lua_type(self->lua, -2)) && is_saved(self, walk->value_type)))
            return true;
        if (++walk->left_out > MOST_LEFT_OUT) {
            lua_pop(self->lua, 2);
            return false;
        }
    }
    return false;
}

static void enter_top(digester *self) {
    self->path[++self->depth] = lua_topointer(self->lua, -1);
}

static uint64_t digest_entry(uint64_t key, uint64_t value) {
    return dr_mix(dr_digest_word(key, value));
}

static bool has_item(lua_State *lua, lua_Integer index) {
    bool has = lua_rawgeti(lua, -1, index) != LUA_TNIL;
    lua_pop(lua, 1);
    return has;
}

/* Whether the table on top is a list of more than `most` items. It looks at a few of them, so that
 * no time goes into reading a list that is too long to be read to its end. */
static bool is_list_longer_than(lua_State *lua, int64_t most) {
    if (!has_item(lua, most + 1))
        return false;
    for (lua_Integer index = most; index > 0; index /= 2)
        if (!has_item(lua, index))
            return false;
    return true;
}

/* All of the table on top, or nothing of use once `left` is negative. An empty one gives 0. */
static uint64_t digest_all(digester *self) {
    lua_State *lua = self->lua;
    uint64_t sum = 0;
    table_walk walk = {0};
    if (is_list_longer_than(lua, self->most)) {
        self->left = -1;
        return 0;
    }
    for (lua_pushnil(lua); next_saved(self, &walk); lua_pop(lua, 1)) {
        uint64_t value = 0;
        self->left -= self->depth > 0;
        if (walk.value_type != LUA_TTABLE) {
            value = digest_scalar(lua, -1, walk.value_type, 0);
        } else if (self->left >= 0) {
            enter_top(self);
            value = digest_all(self);
            self->depth--;
        }
        if (self->left < 0) {
            lua_pop(lua, 2);
            break;
        }
        if (value || self->depth > 0)
            sum += digest_entry(digest_key(lua), value);
    }
    if (walk.left_out > MOST_LEFT_OUT)
        self->left = -1;
    return sum;
}

static uint64_t digest_part(digester *self, int64_t allowed, uint64_t turn);

/* For the value on top, which is saved. */
static uint64_t digest_part_of_value(digester *self, int type, int64_t allowed, uint64_t turn) {
    if (type != LUA_TTABLE)
        return digest_scalar(self->lua, -1, type, 0);
    enter_top(self);
    uint64_t digest = digest_part(self, allowed, turn);
    self->depth--;
    return digest;
}

/* Unlike `#`, it depends only on what the table holds, even if that has holes. */
static lua_Integer list_length(lua_State *lua) {
    lua_Integer present = 0, absent = 1;
    for (; absent < INT32_MAX && has_item(lua, absent); absent *= 2)
        present = absent;
    while (absent - present > 1) {
        lua_Integer middle = present + (absent - present) / 2;
        *(has_item(lua, middle) ? &present : &absent) = middle;
    }
    return present;
}

/* Of a table that is too large to read: its length as a list, its last items, where a log grows,
 * and some others in turn. */
static uint64_t digest_ends(digester *self, int64_t allowed, uint64_t turn) {
    lua_Integer length = list_length(self->lua), items = allowed / LEAST_ENTRIES;
    uint64_t digest = dr_digest_word(0, (uint64_t)length);
    for (lua_Integer i = 0; i < items && i < length; i++) {
        uint64_t in_turn = (turn * (uint64_t)(items / 2) + (uint64_t)i / 2) % (uint64_t)length;
        int type = lua_rawgeti(self->lua, -1, i % 2 ? 1 + (lua_Integer)in_turn : length - i / 2);
        if (is_saved(self, type))
            digest =
                dr_digest_word(digest, digest_part_of_value(self, type, LEAST_ENTRIES - 1, turn));
        lua_pop(self->lua, 1);
    }
    return digest;
}

/* For the table on top, which has not been entered. */
static bool has_entries(digester *self) {
    table_walk walk = {0};
    enter_top(self);
    lua_pushnil(self->lua);
    bool has = next_saved(self, &walk);
    lua_pop(self->lua, has ? 2 : 0);
    self->depth--;
    return has;
}

/* The tables inside the one on top share what is allowed, and take turns if they are many. */
static uint64_t digest_inner_tables(digester *self, int64_t tables, int64_t allowed,
                                    uint64_t turn) {
    lua_State *lua = self->lua;
    uint64_t sum = 0, period = (uint64_t)((tables * LEAST_ENTRIES - 1) / allowed + 1);
    int64_t share = period == 1 ? allowed / tables : LEAST_ENTRIES;
    table_walk walk = {0};
    for (lua_pushnil(lua); next_saved(self, &walk); lua_pop(lua, 1)) {
        if (walk.value_type != LUA_TTABLE || !has_entries(self))
            continue;
        uint64_t key = digest_key(lua);
        if (dr_mix(key) % period == turn % period)
            sum += digest_entry(key, digest_part_of_value(self, LUA_TTABLE, share, turn / period));
    }
    return sum;
}

/* About `allowed` entries of the table on top and those inside it. */
static uint64_t digest_part(digester *self, int64_t allowed, uint64_t turn) {
    lua_State *lua = self->lua;
    int64_t left = allowed, tables = 0;
    uint64_t sum = 0;
    table_walk walk = {0};
    if (allowed >= LEAST_ENTRIES && is_list_longer_than(lua, allowed))
        return digest_ends(self, allowed, turn);
    for (lua_pushnil(lua); next_saved(self, &walk); lua_pop(lua, 1)) {
        left -= self->depth > 0;
        if (left < 0) {
            lua_pop(lua, 2);
            break;
        }
        if (walk.value_type == LUA_TTABLE)
            tables += has_entries(self);
        else
            sum += digest_entry(digest_key(lua), digest_scalar(lua, -1, walk.value_type, 0));
    }
    if (left < 0 || walk.left_out > MOST_LEFT_OUT)
        return digest_ends(self, allowed, turn);
    return tables && left > 0 ? sum + digest_inner_tables(self, tables, left, turn) : sum;
}

bool dr_lasting_digest(lua_State *lua, int64_t most, uint64_t turn, dr_state_digest *digest) {
    digester self = {lua, most, most};
    if (!lua_checkstack(lua, SLOTS_A_LEVEL * (DR_MAX_NESTING + 4)))
        return false;
    digest->value = digest_all(&self);
    digest->is_whole = self.left >= 0;
    if (!digest->is_whole)
        digest->value = digest_part(&self, most, turn);
    return true;
}
