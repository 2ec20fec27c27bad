/* The values that have no parts, in the codec's form. */
#ifndef DR_SCALARS_H
#define DR_SCALARS_H

#include "bindings/lua/sandbox/sandbox.h"

/* Appends nil, a boolean, a number or a string, and charges for it. False for anything else. */
bool dr_put_scalar(lua_State *lua, int index, dr_buffer *out);

#endif
