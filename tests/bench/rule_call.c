/* Ours is a step with the rules less a step without them, so it includes all that the engine does
 * for a rule: gates, budgets, the sandbox, the answer and the record for `why`. */
#include "tests/bench/rule_call.h"

#include "tests/bench/game.h"
#include "tests/bench/require.h"
#include "tests/bench/timing.h"

#include <lauxlib.h>
#include <lua.h>
#include <math.h>

#define RULE "function(player) if player.health <= 50 then return 2 end end"
enum { RULES = 32, STEPS = 20, CALLS = RULES * PLAYERS * STEPS, SAMPLES = 501 };

/* The rule gives points to half of the players. */
static double health_of(int player) {
    return player % 2 ? 100 : 25;
}

static director_match *open_match(int rules) {
    char script[512];
    int length = snprintf(script, sizeof script,
                          "director.intensity { combine = 'sum', scale = 1e-5, decay = 0 }\n"
                          "director.tempo { { 'only', duration = math.huge } }\n"
                          "for i = 1, %d do director.intensity_rule('rule_' .. i, " RULE ") end",
                          rules);
    director_match *match;
    require(director_create(NULL, &match) == DIRECTOR_OK, "cannot create a match");
    director_status status = director_load_script(match, "rule.lua", script, (size_t)length);
    require(status == DIRECTOR_OK, director_message(match));
    for (int i = 0; i < PLAYERS; i++) {
        director_set_player(match, i, i, 0, 0, 0);
        director_set_fact(match, i, "health", director_number(health_of(i)));
    }
    return match;
}

static double time_steps(director_match *match) {
    double started = running_nanoseconds();
    for (int i = 0; i < STEPS; i++)
        director_tick(match, 0.1);
    return running_nanoseconds() - started;
}

/* The function is at index 1, and the players follow it. */
static lua_State *open_bare_lua(void) {
    lua_State *lua = luaL_newstate();
    require(lua && !luaL_dostring(lua, "return " RULE), "cannot start Lua");
    for (int i = 0; i < PLAYERS; i++) {
        lua_newtable(lua);
        lua_pushnumber(lua, health_of(i));
        lua_setfield(lua, -2, "health");
    }
    return lua;
}

static double time_bare_calls(lua_State *lua, double *points) {
    double started = running_nanoseconds();
    for (int i = 0; i < CALLS; i++) {
        lua_pushvalue(lua, 1);
        lua_pushvalue(lua, 2 + i / RULES % PLAYERS);
        require(lua_pcall(lua, 1, 1, 0) == LUA_OK, "the bare call failed");
        *points += lua_tonumber(lua, -1);
        lua_pop(lua, 1);
    }
    return running_nanoseconds() - started;
}

rule_call_figures measure_rule_call(void) {
    director_match *with = open_match(RULES), *without = open_match(0);
    lua_State *lua = open_bare_lua();
    double ours[SAMPLES], bare[SAMPLES], bare_points = 0, our_points = 0;
    for (int i = 0; i < SAMPLES; i++) {
        ours[i] = time_steps(with);
        ours[i] -= time_steps(without);
        bare[i] = time_bare_calls(lua, &bare_points);
    }
    for (int i = 0; i < PLAYERS; i++)
        our_points += director_player_intensity(with, i) / 1e-5 / 0.1;
    require(fabs(our_points / bare_points - 1) < 1e-6, "the rule and the bare call disagree");
    lua_close(lua);
    director_destroy(with);
    director_destroy(without);
    return (rule_call_figures){quantile(ours, SAMPLES, 0.5) / CALLS,
                               quantile(bare, SAMPLES, 0.5) / CALLS};
}
