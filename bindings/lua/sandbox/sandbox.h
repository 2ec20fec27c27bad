/* A Lua state in which scripts can neither hang, crash nor differ from run to run.
 * It knows nothing of the director's API, which is added on top. */
#ifndef DR_SANDBOX_H
#define DR_SANDBOX_H

#include "bindings/lua/sandbox/chunks.h"
#include "core/base/random.h"

#include <lauxlib.h>
#include <lua.h>

#if LUA_VERSION_NUM != 504
#error "Director needs Lua 5.4, and the lua.h on the include path is another version's"
#endif

typedef struct dr_sandbox dr_sandbox;

/* What the sandbox asks of its owner. A hook may raise a Lua error. */
typedef struct dr_sandbox_hooks {
    void *user;
    /* One line of print, without its newline. */
    void (*print)(void *user, lua_State *lua, const char *text, size_t length);
    /* The stream that math.random draws from now. */
    dr_random *(*random)(void *user, lua_State *lua);
    /* For require: the source of a module, or false. Sets the path that messages name. */
    bool (*find_module)(void *user, const char *name, const char **path, const char **text,
                        size_t *length);
    /* Whether a path is the built-in library's, whose errors are blamed on the calling script. */
    bool (*is_library)(void *user, const char *path);
    /* Told of each DR_FAULT_MEMORY, outside of Lua. May be NULL. */
    void (*exhausted)(void *user);
} dr_sandbox_hooks;

typedef enum dr_fault_cause {
    DR_FAULT_ERROR,  /* the script's own mistake */
    DR_FAULT_BUDGET, /* out of work; happens at the same point on every run */
    /* The heap is full, the allocator refused, or the backstop on processor time fired. The point
     * may differ from run to run. */
    DR_FAULT_MEMORY
} dr_fault_cause;

typedef struct dr_fault {
    dr_fault_cause cause;
    char file[256]; /* the innermost script outside the library; "" if unknown */
    int line;
    char message[768]; /* without file and line */
    char traceback[1024];
} dr_fault;

/* DIRECTOR_OK, DIRECTOR_OUT_OF_MEMORY or DIRECTOR_WRONG_LUA. No script passes `heap_limit`,
 * and its last eighth is given out only after a memory fault. */
director_status dr_sandbox_open(dr_memory *memory, size_t heap_limit, const dr_sandbox_hooks *hooks,
                                dr_sandbox **sandbox);
void dr_sandbox_close(dr_sandbox *sandbox);
/* From now on it allocates and frees through `memory`, which must have the same allocator. */
void dr_sandbox_move(dr_sandbox *sandbox, dr_memory *memory);
/* Where dr_sandbox_compile looks first. NULL for nowhere. */
void dr_sandbox_use_chunks(dr_sandbox *sandbox, dr_chunks *chunks);
lua_State *dr_sandbox_lua(dr_sandbox *sandbox);
/* The hooks' `user`, from inside any C function. Costs a load or two. */
void *dr_sandbox_user(lua_State *lua);
size_t dr_sandbox_heap(const dr_sandbox *sandbox);

/* ---- Entering Lua. On failure dr_sandbox_fault says why and nothing is left on the stack. ---- */

/* Calls the function below `arguments` values on the stack with a budget of work, of which it
 * reports the part `used`. This is the path of every rule call, so it is kept short. Outside of Lua
 * only, where the stack has room for 16 values that need no allocation to push. */
bool dr_sandbox_call(dr_sandbox *sandbox, int arguments, int results, int64_t budget,
                     int64_t *used);
/* Makes each later call a sixth cheaper, by leaving the message handler at index 1 for good. Call
 * it once, while the stack is empty, and never pop that value. */
void dr_sandbox_pin_handler(dr_sandbox *sandbox);
/* Runs C code that may raise Lua errors or call scripts, which share the budget. `user` is its
 * first argument, as light userdata. Outside of Lua only. */
bool dr_sandbox_protect(dr_sandbox *sandbox, lua_CFunction function, void *user, int64_t budget);
/* The same for the owner's own work, such as saving, which runs no script and must not fail because
 * scripts have filled the heap. It has no budget, and may pass the heap's limit. */
bool dr_sandbox_protect_privileged(dr_sandbox *sandbox, lua_CFunction function, void *user);
const dr_fault *dr_sandbox_fault(const dr_sandbox *sandbox);
/* A full collection. It cannot fail. */
void dr_sandbox_collect(dr_sandbox *sandbox);

/* ---- Heap accounting. Accounts are numbered from 1 up to but not including `count`. ---- */

/* Call it once. False when out of memory. */
bool dr_sandbox_open_accounts(dr_sandbox *sandbox, int count);
/* dr_sandbox_call for one result, with its allocations charged to an account. The handler is
 * pinned. */
bool dr_sandbox_call_for(dr_sandbox *sandbox, int account, int arguments, int64_t budget,
                         int64_t *used);
/* The account's bytes that have not been collected. */
size_t dr_sandbox_held(const dr_sandbox *sandbox, int account);

/* ---- For C functions inside Lua. These raise errors. ---- */

/* Counts work done in C, in instructions, against the running budget. Making a long string is
 * counted by itself: push one with lua_pushlstring, since lua_pushstring may find it in a cache. */
void dr_sandbox_charge(lua_State *lua, int64_t work);
/* The same, before work whose time is not the script's doing, so the backstop does not time it. */
void dr_sandbox_charge_untimed(lua_State *lua, int64_t work);
/* Ends the running call with an error that no pcall of the script's can stop. */
int dr_sandbox_abort(lua_State *lua, const char *message);
/* Pushes the compiled script. It accepts a BOM and a #! line, and names the cause when the text is
 * UTF-16 or bytecode or has smart quotes or non-breaking spaces in its code. Its first upvalue is
 * the globals. Gives false with the message on the stack instead of raising a syntax error. */
bool dr_sandbox_compile(lua_State *lua, const char *path, const char *text, size_t length);
/* Lets a message that begins "path:line: " be placed there. Compiling a script does it too. */
void dr_fault_learn_path(lua_State *lua, const char *path);
/* Pushes the table that scripts see as their globals. Reading an undefined global gives nil while
 * loading, and once sealed is an error that offers the nearest spelling. */
void dr_sandbox_push_globals(lua_State *lua);
/* Pops a value into a global, sealed or not. */
void dr_sandbox_set_global(lua_State *lua, const char *name);
/* Whether a script assigned the global whose name is at that absolute index. */
bool dr_sandbox_script_set_global(lua_State *lua, int name);
/* Replaces the table on top with a view of it that scripts can read, call and walk with pairs but
 * never change. `name` is for messages, which offer the nearest spelling of a missing field. */
void dr_sandbox_make_read_only(lua_State *lua, const char *name);
/* Ends loading: from now on assigning a global is an error. */
void dr_sandbox_seal(lua_State *lua);
/* Pushes a list of a table's keys in the order that pairs gives them, and returns its length. */
int dr_sandbox_push_keys(lua_State *lua, int table);
/* The innermost running line outside the library; "" and 0 if there is none. It raises nothing. */
void dr_sandbox_where(lua_State *lua, char *file, size_t capacity, int *line);

#endif
