/* The reference match on plain_lua/director.lua. The one source file is compiled for Lua 5.4, and
 * again for LuaJIT as a module that is loaded apart, since the two share their symbols' names. */
#ifndef BENCH_LUA_HOST_H
#define BENCH_LUA_HOST_H

#include "tests/bench/game.h"

extern const contender lua_director;

#endif
