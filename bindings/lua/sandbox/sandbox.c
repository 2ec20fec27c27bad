#include "bindings/lua/sandbox/backstop.h"
#include "bindings/lua/sandbox/budget.h"
#include "bindings/lua/sandbox/fault.h"
#include "bindings/lua/sandbox/globals.h"
#include "bindings/lua/sandbox/heap.h"
#include "bindings/lua/sandbox/libraries.h"

#include <assert.h>

/* Small steps, because the longest pause matters more to a game than the total. */
enum { COLLECTOR_PAUSE = 200, COLLECTOR_SPEED = 24, COLLECTOR_STEP_LOG2 = 8 };
enum { HOST_STACK_SLOTS = 24 };

/* A host's LuaJIT or Lua 5.1 can take over the functions whose names it shares with 5.4. The first
 * test uses only those, and allocates nothing: without integers, these two numbers are equal. */
static bool is_lua_54(lua_State *lua) {
    lua_Integer large = (lua_Integer)1 << 53;
    lua_pushinteger(lua, large);
    lua_pushinteger(lua, large + 1);
    bool has_integers = !lua_rawequal(lua, -1, -2);
    lua_settop(lua, 0);
    return has_integers && lua_version(lua) == LUA_VERSION_NUM;
}

/* Lua makes the metatable of large buffers on first use, and keeps it half made if memory runs out
 * just then. */
static void prepare_buffers(lua_State *lua) {
    luaL_Buffer buffer;
    luaL_buffinitsize(lua, &buffer, 2 * (size_t)LUAL_BUFFERSIZE);
    luaL_pushresult(&buffer);
}

static int set_up_state(lua_State *lua) {
    for (int which = 0; which < DR_REGISTRY_TABLES; which++) {
        lua_newtable(lua);
        dr_sandbox_of(lua)->registry_tables[which] = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    dr_open_libraries(lua);
    prepare_buffers(lua);
    lua_gc(lua, LUA_GCINC, COLLECTOR_PAUSE, COLLECTOR_SPEED, COLLECTOR_STEP_LOG2);
    return 0;
}

static director_status start(dr_sandbox *sandbox) {
    lua_State *lua = lua_newstate(dr_heap_resize, sandbox);
    if (!lua)
        return sandbox->call.refused ? DIRECTOR_OUT_OF_MEMORY : DIRECTOR_WRONG_LUA;
    if (!is_lua_54(lua)) {
        lua_close(lua);
        return DIRECTOR_WRONG_LUA;
    }
    sandbox->lua = lua;
    *(dr_sandbox **)lua_getextraspace(lua) = sandbox;
    bool ready = lua_checkstack(lua, HOST_STACK_SLOTS) &&
                 dr_sandbox_protect(sandbox, set_up_state, NULL, INT32_MAX);
    return ready ? DIRECTOR_OK : DIRECTOR_OUT_OF_MEMORY;
}

director_status dr_sandbox_open(dr_memory *memory, size_t heap_limit, const dr_sandbox_hooks *hooks,
                                dr_sandbox **sandbox) {
    dr_sandbox *made = dr_allocate(memory, sizeof *made);
    *sandbox = NULL;
    if (!made)
        return DIRECTOR_OUT_OF_MEMORY;
    made->memory = memory;
    made->hooks = *hooks;
    made->heap.limit = heap_limit;
    dr_heap_set_ceiling(&made->heap);
    director_status status = start(made);
    if (status == DIRECTOR_OK)
        *sandbox = made;
    else
        dr_sandbox_close(made);
    return status;
}

void dr_sandbox_close(dr_sandbox *sandbox) {
    if (!sandbox)
        return;
    if (sandbox->lua)
        lua_close(sandbox->lua);
    assert(sandbox->heap.bytes == 0);
    dr_free(sandbox->memory, sandbox->heap.held, sandbox->heap.account_count * sizeof(size_t));
    dr_free(sandbox->memory, sandbox, sizeof *sandbox);
}

void dr_sandbox_move(dr_sandbox *sandbox, dr_memory *memory) {
    sandbox->memory = memory;
}

void dr_sandbox_use_chunks(dr_sandbox *sandbox, dr_chunks *chunks) {
    sandbox->chunks = chunks;
}

lua_State *dr_sandbox_lua(dr_sandbox *sandbox) {
    return sandbox->lua;
}

void *dr_sandbox_user(lua_State *lua) {
    return dr_sandbox_of(lua)->hooks.user;
}

size_t dr_sandbox_heap(const dr_sandbox *sandbox) {
    return sandbox->heap.bytes;
}

const dr_fault *dr_sandbox_fault(const dr_sandbox *sandbox) {
    return &sandbox->fault;
}

void dr_sandbox_collect(dr_sandbox *sandbox) {
    dr_end_traversals(sandbox, false);
    lua_gc(sandbox->lua, LUA_GCCOLLECT);
    dr_heap_set_ceiling(&sandbox->heap);
}

/* Pops the `values` that the call left, with any error on top. Lua skips the message handler when
 * memory runs out. */
static void finish_fault(dr_sandbox *sandbox, int values) {
    lua_State *lua = sandbox->lua;
    const dr_call_meter *call = &sandbox->call;
    if (call->refused && !call->stopped)
        dr_fault_describe_memory(sandbox);
    else if (!call->described)
        dr_fault_describe(lua, DR_FAULT_ERROR,
                          lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "error");
    lua_pop(lua, values);
    if (sandbox->fault.cause != DR_FAULT_MEMORY)
        return;
    dr_sandbox_collect(sandbox);
    if (sandbox->hooks.exhausted)
        sandbox->hooks.exhausted(sandbox->hooks.user);
}

void dr_sandbox_pin_handler(dr_sandbox *sandbox) {
    assert(lua_gettop(sandbox->lua) == 0);
    lua_pushcfunction(sandbox->lua, dr_fault_handler);
    sandbox->handler_pinned = true;
}

/* Each interval is paid for as it begins, and setting the hook restarts its count. */
static void begin_call(dr_sandbox *sandbox, int64_t budget) {
    sandbox->call = (dr_call_meter){.budget = budget,
                                    .remaining = budget - DR_HOOK_INTERVAL,
                                    .check_at = budget - dr_backstop_spacing(sandbox)};
    lua_sethook(sandbox->lua, dr_budget_hook, LUA_MASKCOUNT, DR_HOOK_INTERVAL);
}

static int64_t work_used(const dr_call_meter *call) {
    int64_t spent = call->remaining < 0 ? call->budget : call->budget - call->remaining;
    return spent < DR_HOOK_INTERVAL ? DR_HOOK_INTERVAL : spent;
}

static bool tidy_after_call(dr_sandbox *sandbox, int status, int results) {
    bool succeeded = status == LUA_OK && !sandbox->call.stopped;
    if (sandbox->call.traversed)
        dr_end_traversals(sandbox, true);
    if (sandbox->call.overdrawn)
        lua_gc(sandbox->lua, LUA_GCCOLLECT); /* which also shrinks the stack */
    if (!succeeded)
        finish_fault(sandbox, status == LUA_OK ? results : 1);
    return succeeded;
}

/* `handler` is the message handler's index. */
static inline bool call_with(dr_sandbox *sandbox, int handler, int arguments, int results,
                             int64_t budget, int64_t *used) {
    assert(lua_tocfunction(sandbox->lua, handler) == dr_fault_handler);
    assert(lua_gettop(sandbox->lua) > handler + arguments);
    begin_call(sandbox, budget);
    int status = lua_pcall(sandbox->lua, arguments, results, handler);
    const dr_call_meter *call = &sandbox->call;
    if (used)
        *used = work_used(call);
    return (status == LUA_OK && !(call->stopped | call->traversed | call->overdrawn)) ||
           tidy_after_call(sandbox, status, results);
}

static bool call_unpinned(dr_sandbox *sandbox, int arguments, int results, int64_t budget,
                          int64_t *used) {
    int handler = lua_gettop(sandbox->lua) - arguments;
    lua_pushcfunction(sandbox->lua, dr_fault_handler);
    lua_insert(sandbox->lua, handler);
    bool succeeded = call_with(sandbox, handler, arguments, results, budget, used);
    lua_remove(sandbox->lua, handler);
    return succeeded;
}

bool dr_sandbox_call(dr_sandbox *sandbox, int arguments, int results, int64_t budget,
                     int64_t *used) {
    return sandbox->handler_pinned ? call_with(sandbox, 1, arguments, results, budget, used)
                                   : call_unpinned(sandbox, arguments, results, budget, used);
}

bool dr_sandbox_call_for(dr_sandbox *sandbox, int account, int arguments, int64_t budget,
                         int64_t *used) {
    assert(sandbox->handler_pinned);
    sandbox->heap.account = (uint32_t)account < sandbox->heap.account_count ? (uint16_t)account : 0;
    bool succeeded = call_with(sandbox, 1, arguments, 1, budget, used);
    sandbox->heap.account = 0;
    return succeeded;
}

bool dr_sandbox_protect(dr_sandbox *sandbox, lua_CFunction function, void *user, int64_t budget) {
    lua_pushcfunction(sandbox->lua, function);
    lua_pushlightuserdata(sandbox->lua, user);
    return dr_sandbox_call(sandbox, 1, 0, budget, NULL);
}
