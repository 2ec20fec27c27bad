/* The Lua heap: its cap, and the work that making long strings costs. */
#ifndef DR_HEAP_H
#define DR_HEAP_H

#include "bindings/lua/sandbox/state.h"

/* A lua_Alloc whose user is the sandbox. */
void *dr_heap_resize(void *user, void *block, size_t old_size, size_t new_size);
/* Call it when the heap holds no garbage. */
void dr_heap_set_ceiling(dr_heap *heap);
/* Before a luaL_Buffer grows to `length`: stops the call if no string may be that long, and
 * collects if there is no room, which Lua does not do for buffers. */
void dr_heap_expect_string(lua_State *lua, size_t length);
int dr_heap_refuse_string(lua_State *lua);

#endif
