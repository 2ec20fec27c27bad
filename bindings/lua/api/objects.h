/* The read-only objects that rules are handed: ctx, players, the event and so on. They are made
 * once, so calling a rule makes no garbage. */
#ifndef DR_OBJECTS_H
#define DR_OBJECTS_H

#include "bindings/lua/binding.h"

typedef struct dr_object_class {
    const char *name;          /* "ctx" */
    const char *member;        /* what an unknown one is called: "field" */
    const char *const *fields; /* ends with NULL; may be NULL */
    const luaL_Reg *methods;   /* may be NULL */
    /* Pushes the field with that index in `fields`. The object is at index 1. */
    int (*get)(lua_State *lua, int field);
} dr_object_class;

/* Its first user value is its table of names, each giving a method or a field's index. */
void dr_push_object(lua_State *lua, const dr_object_class *class_of);
/* Pushes a new table of names for a class. */
void dr_push_members(lua_State *lua, const dr_object_class *class_of);
/* Offers every string key of a table. */
void dr_offer_keys(lua_State *lua, int table, dr_spelling *spelling);
/* Pushes a metatable that is hidden from scripts and refuses assignment, naming the object. */
void dr_push_locked_metatable(lua_State *lua, const char *name);

/* ---- context.c ---- */

void dr_open_context(lua_State *lua);
/* Checks `seconds` at index 3, and totals the event named at index 2. */
dr_tally dr_check_window(lua_State *lua, const dr_history *history);

/* ---- player.c ---- */

/* Makes the objects follow the match's players, and copies changed facts into them. */
void dr_refresh_players(lua_State *lua);
/* Pushes the object for the world's facts, and gives a reference to the table behind it. */
int dr_push_world(lua_State *lua);
/* Nil for NULL. */
void dr_push_player(lua_State *lua, const dr_player *player);
/* False if the value is not a player. It raises nothing. */
bool dr_to_player_id(lua_State *lua, int index, director_player_id *id);
int dr_unknown_fact(lua_State *lua, const char *name, dr_spelling *spelling);

/* ---- questions.c ---- */

/* A kind or a queue, or {tag = NAME}; 0 for nil. */
director_key dr_check_filter(lua_State *lua, int index, const char *function);
double dr_check_radius(lua_State *lua, int index, const char *function);

/* If the value at that absolute index is a player, the world, ctx or the params, replaces it with a
 * table of what it holds now. */
void dr_open_up_object(lua_State *lua, int object);

#endif
