#include "bindings/lua/sandbox/backstop.h"

#include "bindings/lua/sandbox/budget.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <time.h>
#endif

enum {
    NANOSECONDS_PER_WORK = 1000,
    MAX_OVERTIME = 250 * 1000 * 1000,
    /* A full collection or a slow log hook is one slow spell, and no reason to stop. */
    MIN_SLOW_SPELLS = 4,
    INTERVALS_PER_CHECK = 16,
    LONG_STRING = 16 << 10
};

static int64_t thread_nanoseconds(void) {
#ifdef _WIN32
    FILETIME created, ended, kernel, user;
    if (!GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user))
        return 0;
    return (int64_t)((uint64_t)user.dwHighDateTime << 32 | user.dwLowDateTime) * 100;
#else
    struct timespec now;
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) != 0)
        return 0;
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
#endif
}

void dr_backstop_check(lua_State *lua) {
    dr_sandbox *sandbox = dr_sandbox_of(lua);
    dr_backstop last = sandbox->backstop;
    dr_backstop *next = &sandbox->backstop;
    *next = (dr_backstop){thread_nanoseconds(), sandbox->call.remaining};
    if (!sandbox->call.timed) {
        sandbox->call.timed = true;
        return;
    }
    int64_t late =
        next->time - last.time - (last.remaining - next->remaining) * NANOSECONDS_PER_WORK;
    if (last.overtime + late <= 0)
        return;
    next->overtime = last.overtime + late;
    next->slow_spells = last.slow_spells + (late > 0);
    if (next->overtime > MAX_OVERTIME && next->slow_spells >= MIN_SLOW_SPELLS)
        dr_stop(lua, DR_FAULT_MEMORY,
                "took far too long for its budget of instructions (huge strings or tables?)");
}

void dr_backstop_interval(lua_State *lua) {
    dr_sandbox *sandbox = dr_sandbox_of(lua);
    if (++sandbox->call.intervals % INTERVALS_PER_CHECK == 0 ||
        sandbox->heap.longest_string > LONG_STRING)
        dr_backstop_check(lua);
}
