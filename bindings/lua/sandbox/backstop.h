/* The last resort against work that Lua does inside one instruction, where nothing can count it:
 * comparing long strings kept from an earlier call, copying thousands of varargs, following long
 * chains of __index or of colliding keys. It stops a call whose work keeps taking about a hundred
 * times longer than it should. The clock is the thread's processor time, so neither a busy machine
 * nor a debugger sets it off. */
#ifndef DR_BACKSTOP_H
#define DR_BACKSTOP_H

#include "bindings/lua/sandbox/state.h"

void dr_backstop_check(lua_State *lua);
/* Checks at some of the hook's intervals: short calls never read the clock. */
void dr_backstop_interval(lua_State *lua);

#endif
