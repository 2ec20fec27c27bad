#include "bindings/lua/sandbox/heap.h"

#include "bindings/lua/sandbox/budget.h"

enum {
    /* Lua shares short strings, so whether one is allocated depends on the collector. */
    SMALLEST_CHARGED_STRING = 256,
    STRING_OVERHEAD = 64,
    MAX_TIGHT_COLLECTIONS = 3
};

void dr_heap_set_ceiling(dr_heap *heap) {
    size_t usual = heap->limit - heap->limit / 8;
    size_t halfway = heap->bytes + (heap->limit - heap->bytes) / 2;
    heap->ceiling = halfway > usual ? halfway : usual;
}

/* Lua answers a refusal with a full collection and asks again. Granting a request that only just
 * fits would bring on the next collection at once. */
static bool has_room(dr_sandbox *sandbox, size_t growth, bool collected) {
    const dr_heap *heap = &sandbox->heap;
    if (growth > heap->ceiling - heap->bytes)
        return false;
    size_t spare = heap->ceiling - heap->bytes - growth;
    if (!collected || spare >= heap->limit / 8)
        return true;
    if (spare < heap->limit / 256 || sandbox->call.tight_collections == MAX_TIGHT_COLLECTIONS)
        return false;
    sandbox->call.tight_collections++;
    return true;
}

/* An allocator cannot raise errors, so it leaves that to the next instruction. */
static void charge_string(dr_sandbox *sandbox, size_t size) {
    dr_call *call = &sandbox->call;
    size_t length = size - STRING_OVERHEAD;
    if (length > call->longest_string)
        call->longest_string = length;
    if (length > sandbox->heap.longest_string)
        sandbox->heap.longest_string = length;
    call->remaining -= (int64_t)(size / DR_BYTES_PER_WORK);
    if (sandbox->lua && (call->remaining < 0 || length > DR_MAX_STRING))
        dr_budget_interrupt(sandbox->lua);
}

void *dr_heap_resize(void *user, void *block, size_t old_size, size_t new_size) {
    dr_sandbox *sandbox = user;
    bool is_string = !block && old_size == LUA_TSTRING;
    if (!block)
        old_size = 0;
    if (new_size == 0) {
        dr_free(sandbox->memory, block, old_size);
        sandbox->heap.bytes -= old_size;
        return NULL;
    }
    bool again = new_size == sandbox->call.refused;
    bool fits = new_size <= old_size || has_room(sandbox, new_size - old_size, again);
    void *moved = fits ? dr_resize(sandbox->memory, block, old_size, new_size) : NULL;
    if (!moved) {
        sandbox->call.refused = new_size;
        return NULL;
    }
    if (again)
        sandbox->call.refused = 0;
    sandbox->heap.bytes += new_size - old_size;
    if (is_string && new_size >= SMALLEST_CHARGED_STRING)
        charge_string(sandbox, new_size);
    return moved;
}

int dr_heap_refuse_string(lua_State *lua) {
    return dr_sandbox_abort(lua, "string too long (the limit is 2 MB)");
}

void dr_heap_expect_string(lua_State *lua, size_t length) {
    dr_sandbox *sandbox = dr_sandbox_of(lua);
    if (length > DR_MAX_STRING)
        dr_heap_refuse_string(lua);
    bool tight = 2 * length > sandbox->heap.ceiling - sandbox->heap.bytes;
    if (tight && length > LUAL_BUFFERSIZE &&
        sandbox->call.tight_collections < MAX_TIGHT_COLLECTIONS) {
        lua_gc(lua, LUA_GCCOLLECT);
        if (2 * length + sandbox->heap.limit / 8 > sandbox->heap.ceiling - sandbox->heap.bytes)
            sandbox->call.tight_collections++;
    }
}
