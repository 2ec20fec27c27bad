#include "bindings/lua/sandbox/heap.h"

#include "bindings/lua/sandbox/budget.h"

enum {
    /* Lua shares short strings, so whether one is allocated depends on the collector. */
    SMALLEST_CHARGED_STRING = 256,
    STRING_OVERHEAD = 64,
    /* A string's header is two words and 8 bytes. Work is counted as if words had 64 bits. */
    NARROW_HEADER_SAVING = 2 * (8 - sizeof(void *)),
    MAX_TIGHT_COLLECTIONS = 3,
    /* Sorting the keys of a full heap, or reading one in, takes a few times its size. */
    PRIVILEGED_FACTOR = 6
};

void dr_heap_set_ceiling(dr_heap *heap) {
    size_t usual = heap->limit - heap->limit / 8;
    size_t halfway = heap->bytes / 2 + heap->limit / 2;
    heap->ceiling = halfway > heap->limit ? heap->limit : halfway > usual ? halfway : usual;
}

static size_t free_bytes(const dr_heap *heap) {
    return heap->ceiling > heap->bytes ? heap->ceiling - heap->bytes : 0;
}

/* Lua answers a refusal with a full collection and asks again. Granting a request that only just
 * fits would bring on the next collection at once. */
static bool has_room(dr_sandbox *sandbox, size_t growth, bool collected) {
    const dr_heap *heap = &sandbox->heap;
    if (heap->privileged)
        return heap->bytes / PRIVILEGED_FACTOR + growth / PRIVILEGED_FACTOR <= heap->limit;
    if (growth > free_bytes(heap))
        return false;
    size_t spare = free_bytes(heap) - growth;
    if (!collected || spare >= heap->limit / 8)
        return true;
    if (spare < heap->limit / 256 || sandbox->call.tight_collections == MAX_TIGHT_COLLECTIONS)
        return false;
    sandbox->call.tight_collections++;
    return true;
}

/* From 5.4.6 Lua neither collects nor asks again when its stack cannot grow, so a refusal would
 * count garbage against the script. The stack may pass the ceiling instead. The next request for
 * any other block then brings on the collection, or else the end of the call does. */
static bool has_room_for_stack(dr_sandbox *sandbox, size_t size, size_t growth) {
    if (has_room(sandbox, growth, false))
        return true;
    if (size > sandbox->heap.ceiling)
        return false;
    sandbox->call.overdrawn = true;
    return true;
}

/* Lua carries on as it was if its stack cannot shrink, and raises an error if it cannot grow. */
static void note_refusal(dr_call_meter *call, size_t size, bool is_stack, bool grows) {
    if (is_stack && !grows)
        return;
    call->refused = size;
    call->refused_for_good |= is_stack;
}

/* An allocator cannot raise errors, so it leaves that to the next instruction. */
static void charge_string(dr_sandbox *sandbox, size_t size) {
    dr_call_meter *call = &sandbox->call;
    size_t length = size - STRING_OVERHEAD;
    if (length > call->longest_string)
        call->longest_string = length;
    if (length > sandbox->heap.longest_string)
        sandbox->heap.longest_string = length;
    call->remaining -= (int64_t)(size / DR_BYTES_PER_WORK);
    if (sandbox->lua && (call->remaining < 0 || length > DR_MAX_STRING))
        dr_budget_interrupt(sandbox->lua);
}

static void debit(dr_heap *heap, uint16_t account, size_t size) {
    heap->bytes -= size;
    if (account)
        heap->held[account] -= size;
}

static void credit(dr_heap *heap, char *block, size_t size) {
    heap->bytes += size;
    if (heap->account)
        heap->held[heap->account] += size;
    memcpy(block + size - sizeof heap->account, &heap->account, sizeof heap->account);
}

void *dr_heap_resize(void *user, void *block, size_t old_size, size_t new_size) {
    dr_sandbox *sandbox = user;
    bool is_string = !block && old_size == LUA_TSTRING;
    /* A new state makes itself first and its stack second. Scripts have no coroutines. */
    bool is_stack = block ? block == sandbox->heap.stack : sandbox->heap.stack_is_next;
    uint16_t account = 0;
    if (block)
        memcpy(&account, (char *)block + old_size, sizeof account);
    size_t before = block ? old_size + sizeof account : 0, after = new_size + sizeof account;
    if (new_size == 0) {
        if (is_stack)
            sandbox->heap.stack = NULL;
        dr_free(sandbox->memory, block, before);
        debit(&sandbox->heap, account, before);
        return NULL;
    }
    bool again = new_size == sandbox->call.refused;
    bool fits = after > new_size &&
                (after <= before || (is_stack ? has_room_for_stack(sandbox, after, after - before)
                                              : has_room(sandbox, after - before, again)));
    void *moved = fits ? dr_resize(sandbox->memory, block, before, after) : NULL;
    if (!moved) {
        note_refusal(&sandbox->call, new_size, is_stack, new_size > old_size);
        return NULL;
    }
    if (again && !sandbox->call.refused_for_good)
        sandbox->call.refused = 0;
    if (is_stack)
        sandbox->heap.stack = moved;
    sandbox->heap.stack_is_next = !block && old_size == LUA_TTHREAD;
    debit(&sandbox->heap, account, before);
    credit(&sandbox->heap, moved, after);
    if (is_string && new_size + NARROW_HEADER_SAVING >= SMALLEST_CHARGED_STRING)
        charge_string(sandbox, new_size + NARROW_HEADER_SAVING);
    return moved;
}

bool dr_sandbox_open_accounts(dr_sandbox *sandbox, int count) {
    dr_heap *heap = &sandbox->heap;
    count = count > UINT16_MAX ? UINT16_MAX : count;
    heap->held = dr_allocate(sandbox->memory, (size_t)count * sizeof *heap->held);
    heap->account_count = heap->held ? (uint32_t)count : 0;
    return heap->held != NULL;
}

size_t dr_sandbox_held(const dr_sandbox *sandbox, int account) {
    return (uint32_t)account < sandbox->heap.account_count ? sandbox->heap.held[account] : 0;
}

bool dr_sandbox_protect_privileged(dr_sandbox *sandbox, lua_CFunction function, void *user) {
    sandbox->heap.privileged = true;
    bool succeeded = dr_sandbox_protect(sandbox, function, user, INT64_C(1) << 60);
    sandbox->heap.privileged = false;
    if (sandbox->heap.bytes > sandbox->heap.ceiling)
        lua_gc(sandbox->lua, LUA_GCCOLLECT);
    return succeeded;
}

int dr_heap_refuse_string(lua_State *lua) {
    return dr_sandbox_abort(lua, "string too long (the limit is 2 MB)");
}

void dr_heap_expect_string(lua_State *lua, size_t length) {
    dr_sandbox *sandbox = dr_sandbox_of(lua);
    if (length > DR_MAX_STRING)
        dr_heap_refuse_string(lua);
    bool tight = 2 * length > free_bytes(&sandbox->heap);
    if (tight && length > LUAL_BUFFERSIZE &&
        sandbox->call.tight_collections < MAX_TIGHT_COLLECTIONS) {
        lua_gc(lua, LUA_GCCOLLECT);
        if (2 * length + sandbox->heap.limit / 8 > free_bytes(&sandbox->heap))
            sandbox->call.tight_collections++;
    }
}
