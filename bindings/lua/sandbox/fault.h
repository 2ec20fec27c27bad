/* Turns a failure into the sandbox's dr_fault: a place, a message and a traceback. */
#ifndef DR_FAULT_H
#define DR_FAULT_H

#include "bindings/lua/sandbox/state.h"

/* The message handler of every call. It runs no script. */
int dr_fault_handler(lua_State *lua);
/* For a failure at the running line. It allocates nothing. */
void dr_fault_describe(lua_State *lua, dr_fault_cause cause, const char *message);
void dr_fault_describe_memory(dr_sandbox *sandbox);
/* The whole path of a frame or function whose "S" fields are filled. */
const char *dr_frame_path(const lua_Debug *frame);

#endif
