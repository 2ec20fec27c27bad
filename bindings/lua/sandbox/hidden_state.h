/* Finds state that scripts keep where no save can see it: file-level locals, and tables reached
 * from them, from globals or from modules. These run inside Lua and may raise errors. */
#ifndef DR_HIDDEN_STATE_H
#define DR_HIDDEN_STATE_H

#include "bindings/lua/sandbox/sandbox.h"

/* Remembers all that can be reached from the globals, the loaded modules and the functions in the
 * list at `functions`, but for the tables that are keys of the table at `exempt`. */
void dr_hidden_state_remember(lua_State *lua, int functions, int exempt);

/* Told once of each local or table that differs from what was remembered, in an order that is the
 * same on every run. `name` is as the script has it ("count", "seen.walker"); the place is that of
 * a function that uses it. */
typedef void (*dr_hidden_state_report)(void *user, const char *file, int line, const char *name);
void dr_hidden_state_compare(lua_State *lua, dr_hidden_state_report report, void *user);

#endif
