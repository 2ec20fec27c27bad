/* A sandbox with the least that an owner must give it, for running snippets of Lua. */
#ifndef SCRIPTS_H
#define SCRIPTS_H

#include "bindings/lua/sandbox/sandbox.h"
#include "tests/unit/support/testing.h"

enum { HEAP_LIMIT = 8 << 20, BUDGET = 1000000 };

typedef struct rig {
    test_heap heap;
    dr_memory memory;
    dr_sandbox *sandbox;
    dr_random random;
    const char *const *modules; /* name, source, name, source, NULL; "std." is the library */
    const char *path;           /* default "rules.lua" */
    int64_t budget, used;       /* default BUDGET */
    char module_path[128];
    char printed[512];
    char result[2048]; /* the results as tostring has them, or "file:line: message" */
} rig;

director_status rig_try_open(rig *test);
void rig_open(rig *test);
/* Checks that nothing has leaked. */
void rig_close(rig *test);
void rig_define(rig *test, const char *name, lua_CFunction function);
bool rig_run_bytes(rig *test, const char *code, size_t length);
/* Gives test->result. */
const char *rig_run(rig *test, const char *code);
const dr_fault *rig_fault(const rig *test);
rig *rig_of(lua_State *lua);

/* In a sandbox of its own, which also has seal(). */
const char *run_alone(const char *code);
#define assert_gives(code, expected) assert_string_equal(run_alone(code), expected)
#define assert_fails(code, part) assert_contains(run_alone(code), part)

#endif
