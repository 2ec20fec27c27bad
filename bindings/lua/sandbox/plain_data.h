/* Lua values to and from plain data. All of these run inside Lua, count their work, may raise
 * errors, and run no script: metamethods are ignored. Keys go in the order of pairs. */
#ifndef DR_PLAIN_DATA_H
#define DR_PLAIN_DATA_H

#include "bindings/lua/sandbox/sandbox.h"

/* Appends the value at `index` in the codec's form. A table with keys 1 to n is a list; an empty
 * one is a table. A function, a cycle, or more than 32 levels or `limit` bytes is an error that
 * names the path to it, starting from `what`. When `lenient`, what is not plain becomes a string
 * such as "<function>" instead. */
void dr_lua_encode(lua_State *lua, int index, const char *what, size_t limit, bool lenient,
                   dr_buffer *out);
/* Pushes a value that passes dr_value_fault or came from dr_decode. */
void dr_lua_push(lua_State *lua, const director_value *value);
/* Appends the value as a person would write it in Lua, over several lines if it is long. Userdata
 * is shown by its __tostring if that is a C function. */
void dr_lua_describe(lua_State *lua, int index, dr_buffer *out);

#endif
