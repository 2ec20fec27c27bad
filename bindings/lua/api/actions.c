/* What rules do: spawn, boost, signal and the rest. */
#include "bindings/lua/api/objects.h"
#include "bindings/lua/api/spawn_options.h"
#include "bindings/lua/declaring.h"
#include "bindings/lua/sandbox/plain_data.h"
#include "core/base/geometry.h"

#include <inttypes.h>

enum { MAX_DATA_BYTES = 64 << 10, ACTION_WORK = 20 };

static director_key check_declared(lua_State *lua, int index, dr_category category,
                                   const char *function) {
    char what[64] = "";
    if (lua_type(lua, index) != LUA_TSTRING)
        dr_format(what, sizeof what, "%s: the %s", function, dr_category_names[category]);
    director_key name = dr_check_name(lua, index, *what ? what : function);
    dr_expect(lua, category, name, function);
    return name;
}

static director_key optional_name(lua_State *lua, int index, const char *what) {
    return lua_isnoneornil(lua, index) ? 0 : dr_check_name(lua, index, what);
}

static bool check_switch(lua_State *lua, int index, const char *function) {
    char got[80];
    if (!lua_isboolean(lua, index))
        dr_raise(lua, "%s needs true or false, got %s", function,
                 dr_describe_briefly(lua, index, got, sizeof got));
    return lua_toboolean(lua, index);
}

static director_agent_id check_agent(lua_State *lua, int index, const char *function) {
    char got[80];
    lua_Integer id = lua_type(lua, index) == LUA_TNUMBER ? lua_tointeger(lua, index) : 0;
    if (id < 1 || (uint64_t)id > dr_match_of(lua)->population.agents.issued)
        dr_raise(lua, "%s needs the id of an agent, got %s", function,
                 dr_describe_briefly(lua, index, got, sizeof got));
    return (director_agent_id)id;
}

static const char *asker(lua_State *lua) {
    director_key name = dr_script_of(lua)->call->actor->is.name;
    return name ? dr_match_name(dr_match_of(lua), name) : "console";
}

static int act(lua_State *lua, dr_action action) {
    dr_script *script = dr_script_of(lua);
    dr_sandbox_charge(lua, ACTION_WORK);
    if (script->match->actions.count == DR_MAX_ACTIONS)
        dr_raise(lua, "one call can take at most %d actions", DR_MAX_ACTIONS);
    action.owner = action.boost.owner = script->call->actor->is.name;
    *(dr_action *)dr_allocated(
        lua, DR_PUSH(dr_match_memory(script->match), script->match->actions)) = action;
    return 0;
}

static void read_player(const dr_option_reading *reading, const dr_option *option, void *field) {
    if (lua_isinteger(reading->lua, -1))
        *(director_player_id *)field = lua_tointeger(reading->lua, -1);
    else if (!dr_to_player_id(reading->lua, -1, field))
        dr_reject(reading, option->key, "a player or a player's id");
}

static void read_target(const dr_option_reading *reading, const dr_option *option, void *field) {
    dr_target *at = field;
    at->has_position = lua_type(reading->lua, -1) != LUA_TSTRING;
    if (at->has_position)
        at->position = dr_check_position(reading->lua, -1, "director.spawn: at");
    else
        dr_read_name(reading, option, &at->marker);
}

typedef struct spawn_options {
    dr_request request;
    dr_range count;
    dr_range expires;
    double facing;
    bool keep_given, scaled;
} spawn_options;

static void read_keep(const dr_option_reading *reading, const dr_option *option, void *field) {
    spawn_options *given = field;
    dr_read_typed(reading, option, &given->request.keep);
    given->keep_given = true;
}

/* Rules also build crowds one agent at a time. An agent is an individual, such as a boss, if it is
 * the only one of its kind, or has a tag or data. */
static bool joins_a_crowd(const dr_population *population, const dr_kind *kind,
                          const dr_request *request) {
    return !request->tag && !request->data &&
           (kind->alive || dr_requests_pending(&population->requests, request->kind));
}

/* Scaling never asks for more of a kind than its limit lets come. */
static uint32_t scale_request(const dr_population *population, const dr_kind *kind,
                              const dr_request *request, uint32_t count, dr_random *random) {
    double scale = dr_boosts_scale(&population->boosts), scaled = dr_scaled_count(count, scale);
    if (count == 1 && scale != 1 && joins_a_crowd(population, kind, request))
        scaled = floor(scale + dr_random_unit(random));
    return (uint32_t)fmin(scaled, fmax(count, fmin(kind->limit, DR_MAX_BATCH)));
}

static int actions_spawn(lua_State *lua) {
    static const dr_option options[] = {
        DR_OPTION(spawn_options, "count", count, DR_AS_WHOLE_RANGE, .most = DR_MAX_BATCH),
        DR_OPTION(spawn_options, "from", request.from, .read_native = dr_read_from),
        DR_OPTION(spawn_options, "at", request.at, .read_native = read_target),
        DR_OPTION(spawn_options, "spread", request.spread, DR_AS_NUMBER, .most = DR_LARGE),
        DR_OPTION(spawn_options, "near", request.near, .read_native = read_player),
        DR_OPTION(spawn_options, "force", request.force, DR_AS_FLAG),
        DR_OPTION(spawn_options, "queue", request.queue, .read_native = dr_read_name,
                  .category = DR_QUEUE_NAME),
        DR_OPTION(spawn_options, "tag", request.tag, .read_native = dr_read_name),
        DR_OPTION(spawn_options, "variant", request.variant, .read_native = dr_read_name),
        DR_OPTION(spawn_options, "data", request.data, .read_native = dr_read_request_data),
        DR_OPTION(spawn_options, "facing", facing, DR_AS_NUMBER, DR_BETWEEN(-DR_LARGE, DR_LARGE)),
        DR_OPTION(spawn_options, "formation", request.formation, .read_native = dr_read_formation),
        {"keep", .type = DR_AS_FLAG, .read_native = read_keep},
        DR_OPTION(spawn_options, "per_step", request.per_step, DR_AS_COUNT,
                  DR_BETWEEN(1, DR_MAX_BATCH)),
        DR_OPTION(spawn_options, "expires", expires, DR_AS_RANGE, .most = INFINITY),
        DR_OPTION(spawn_options, "scaled", scaled, DR_AS_FLAG),
        {0}};
    dr_script *script = dr_while_acting(lua, "director.spawn");
    dr_actor *actor = script->call->actor;
    spawn_options given = {{.kind = check_declared(lua, 1, DR_KIND_NAME, "director.spawn"),
                            .rule = actor->is.name,
                            .spread = -1,
                            .near = DIRECTOR_NOBODY,
                            .per_step = DR_MAX_BATCH},
                           .count = {1, 1},
                           .facing = NAN,
                           .expires = {NAN, NAN}};
    dr_request *request = &given.request;
    const dr_kind *kind = DR_FIND(script->match->population.kinds, request->kind);
    given.scaled = kind->hostile && kind->paced && request->rule;
    dr_read_options(&(dr_option_reading){lua, "director.spawn"}, 2, options, &given);
    dr_check_variant(lua, kind, request->variant);
    request->has_facing = !isnan(given.facing);
    request->facing = request->has_facing ? given.facing : 0;
    if (!given.keep_given)
        request->keep = request->at.marker && !kind->hostile;
    double expires = dr_random_between(&actor->random, given.expires);
    request->ends_with_phase = isnan(expires) && kind->paced;
    request->time_left = dr_nanoseconds(isnan(expires) ? 10 : expires);
    request->time_left += request->time_left == 0;
    uint32_t count = dr_random_whole(&actor->random, given.count);
    if (given.scaled)
        count = scale_request(&script->match->population, kind, request, count, &actor->random);
    request->formation.count = request->batch.owed = count;
    dr_sandbox_charge(lua, ACTION_WORK + script->match->population.requests.list.count / 4);
    if (request->batch.owed)
        dr_requests_add(&script->match->population.requests, &script->match->services, request,
                        &actor->placing);
    return 0;
}

static int cancel(lua_State *lua) {
    const dr_match *match = dr_while_acting(lua, "director.cancel")->match;
    director_key name = dr_check_filter(lua, 1, "director.cancel");
    if (!name)
        dr_raise(lua, "director.cancel needs a kind, a queue or { tag = NAME }");
    dr_sandbox_charge(lua, match->population.requests.list.count / 4);
    return act(lua, (dr_action){DR_ACTION_CANCEL, name, .id = match->population.requests.made});
}

static int despawn(lua_State *lua) {
    dr_while_acting(lua, "director.despawn");
    return act(lua, (dr_action){DR_ACTION_DESPAWN, .id = check_agent(lua, 1, "director.despawn")});
}

/* The name is at `index` and the data after it. */
static int actions_send(lua_State *lua, int index, dr_command command, const char *what) {
    dr_script *script = dr_script_of(lua);
    size_t length = 0;
    const char *name =
        lua_type(lua, index) == LUA_TSTRING ? lua_tolstring(lua, index, &length) : NULL;
    if (dr_name_fault(name, length))
        dr_raise(lua, "%s: the name %s", what,
                 name ? dr_name_fault(name, length) : "must be a string");
    lua_settop(lua, index + 1);
    dr_buffer_truncate(&script->scratch, 0);
    if (lua_isnil(lua, -1))
        dr_put_value(&script->scratch, NULL, &(director_value){DIRECTOR_TABLE});
    else
        dr_lua_encode(lua, index + 1, "data", MAX_DATA_BYTES, false, &script->scratch);
    dr_sandbox_charge(lua, ACTION_WORK);
    command.rule = script->call->actor->is.name;
    if (!dr_commands_add_message(&script->match->commands, script->match->clock.now, command, name,
                                 &script->scratch)) {
        DR_NOTICE(&script->match->problems, "dropped", 1,
                  "a signal or order from \"%s\" was dropped, since the step was full", asker(lua));
        dr_warn(&script->match->problems, script->call->actor->is.place,
                "a step holds at most %d signals and orders, and 1 MB of them; more were dropped",
                DR_MAX_MESSAGES);
    }
    return 0;
}

static int send_signal(lua_State *lua) {
    dr_while_acting(lua, "director.signal");
    return actions_send(lua, 1, (dr_command){DIRECTOR_SIGNAL}, "director.signal");
}

static int order(lua_State *lua) {
    const dr_agents *agents = &dr_while_acting(lua, "director.order")->match->population.agents;
    director_agent_id id = check_agent(lua, 1, "director.order");
    int32_t index = dr_agents_find(agents, id);
    if (index == DR_NO_AGENT) {
        dr_match *match = dr_match_of(lua);
        DR_NOTICE(&match->problems, "ignored_order", 1,
                  "\"%s\" gave an order to an agent that was gone", asker(lua));
        return 0;
    }
    const dr_agent *agent = &agents->details[index];
    return actions_send(
        lua, 2, (dr_command){DIRECTOR_ORDER, agent->slot, .id = id, .kind = agent->kind->is.name},
        "director.order");
}

typedef struct boost_options {
    dr_boost boost;
    dr_range seconds;
} boost_options;

#define EITHER_BOOST                                                             \
    DR_OPTION(boost_options, "seconds", seconds, DR_AS_RANGE, .most = INFINITY), \
        DR_OPTION(boost_options, "name", boost.name, .read_native = dr_read_name)

static int add_boost(lua_State *lua, const char *function, const dr_option *options,
                     dr_boost boost) {
    dr_time now = dr_while_acting(lua, function)->match->clock.now;
    boost_options given = {boost, {NAN, NAN}};
    given.boost.queue = check_declared(lua, 1, DR_QUEUE_NAME, function);
    dr_option_reading reading = dr_reading_of(lua, "%s", function);
    dr_read_options(&reading, 2, options, &given);
    double seconds = dr_random_between(&dr_script_of(lua)->call->actor->random, given.seconds);
    given.boost.made_at = now;
    given.boost.ends_with_phase = isnan(seconds);
    given.boost.ends_at = seconds < DR_LARGE ? now + dr_nanoseconds(seconds) : DR_NEVER;
    return act(lua, (dr_action){DR_ACTION_BOOST, .boost = given.boost});
}

static int boost(lua_State *lua) {
    static const dr_option options[] = {
        DR_OPTION(boost_options, "cap", boost.cap, DR_AS_NUMBER, DR_BETWEEN(-DR_LARGE, DR_LARGE)),
        DR_OPTION(boost_options, "batch", boost.batch.low, DR_AS_NUMBER,
                  DR_BETWEEN(-DR_MAX_BATCH, DR_MAX_BATCH)),
        DR_OPTION(boost_options, "rate", boost.rate, DR_AS_NUMBER, .most = 1000),
        EITHER_BOOST,
        {0}};
    return add_boost(lua, "director.boost", options, (dr_boost){.rate = 1});
}

static int override(lua_State *lua) {
    static const dr_option options[] = {
        DR_OPTION(boost_options, "cap", boost.cap, DR_AS_NUMBER, .most = INFINITY),
        DR_OPTION(boost_options, "every", boost.every, DR_AS_RANGE, .most = INFINITY),
        DR_OPTION(boost_options, "batch", boost.batch, DR_AS_WHOLE_RANGE, .most = DR_MAX_BATCH),
        EITHER_BOOST,
        {0}};
    dr_boost nothing = {
        .replaces = true, .cap = NAN, .rate = 1, .batch = {NAN, NAN}, .every = {NAN, NAN}};
    return add_boost(lua, "director.override", options, nothing);
}

static int release(lua_State *lua) {
    dr_while_acting(lua, "director.release");
    dr_boost like = {.queue = check_declared(lua, 1, DR_QUEUE_NAME, "director.release")};
    like.name = optional_name(lua, 2, "director.release: the name");
    return act(lua, (dr_action){DR_ACTION_RELEASE, .boost = like});
}

static int actions_scale(lua_State *lua) {
    static const dr_option factor = {"the factor", .type = DR_AS_NUMBER,
                                     DR_BETWEEN(DR_LEAST_SCALE, DR_MOST_SCALE)};
    bool sets = !lua_isnone(lua, 1);
    const dr_match *match =
        (sets ? dr_while_acting : dr_while_playing)(lua, "director.scale")->match;
    if (!sets) {
        lua_pushnumber(lua, dr_boosts_scale(&match->population.boosts));
        return 1;
    }
    dr_boost scale = {.made_at = match->clock.now, .ends_at = DR_NEVER};
    lua_settop(lua, 1);
    dr_read_typed(&(dr_option_reading){lua, "director.scale"}, &factor, &scale.rate);
    return act(lua, (dr_action){DR_ACTION_BOOST, .boost = scale});
}

static const dr_queue *check_budgeted(lua_State *lua, int index, const char *function) {
    const dr_queue *queue = DR_FIND(dr_match_of(lua)->population.queues,
                                    check_declared(lua, index, DR_QUEUE_NAME, function));
    if (!queue->budget.given)
        dr_raise(lua, "%s: queue \"%s\" has no budget", function, lua_tostring(lua, index));
    return queue;
}

static double check_credits(lua_State *lua, int index, const char *function, double least) {
    double amount = 0;
    lua_pushvalue(lua, index);
    dr_option_reading reading = dr_reading_of(lua, "%s", function);
    dr_read_typed(
        &reading,
        &(dr_option){"the amount", .type = DR_AS_NUMBER, DR_BETWEEN(least, DR_MAX_AMOUNT)},
        &amount);
    lua_pop(lua, 1);
    return amount;
}

/* With the grants that this call has made, which take effect when it succeeds. */
static double credits_of(lua_State *lua, const dr_queue *queue) {
    const dr_match *match = dr_match_of(lua);
    double credits = queue->credits;
    dr_sandbox_charge(lua, match->actions.count / 4);
    for (uint32_t i = 0; i < match->actions.count; i++)
        if (match->actions.items[i].type == DR_ACTION_GRANT &&
            match->actions.items[i].name == queue->actor.is.name)
            credits = dr_credits_after(queue, credits, match->actions.items[i].credits);
    return credits;
}

static void grant_credits(lua_State *lua, const dr_queue *queue, double amount) {
    act(lua, (dr_action){DR_ACTION_GRANT, queue->actor.is.name, .credits = amount});
}

static int actions_credits(lua_State *lua) {
    bool adds = !lua_isnoneornil(lua, 2);
    (adds ? dr_while_acting : dr_while_playing)(lua, "director.credits");
    const dr_queue *queue = check_budgeted(lua, 1, "director.credits");
    if (adds)
        grant_credits(lua, queue, check_credits(lua, 2, "director.credits", -DR_MAX_AMOUNT));
    lua_pushnumber(lua, credits_of(lua, queue));
    return 1;
}

static int move_credits(lua_State *lua) {
    const char *function = "director.move_credits";
    dr_while_acting(lua, function);
    const dr_queue *from = check_budgeted(lua, 1, function), *to = check_budgeted(lua, 2, function);
    double wanted = lua_isnoneornil(lua, 3) ? INFINITY : check_credits(lua, 3, function, 0);
    double held = credits_of(lua, to), room = fmax(dr_credits_after(to, held, INFINITY) - held, 0);
    double moved = fmin(fmin(wanted, credits_of(lua, from)), room);
    grant_credits(lua, from, -moved);
    grant_credits(lua, to, moved);
    lua_pushnumber(lua, moved);
    return 1;
}

static void read_agent(const dr_option_reading *reading, const dr_option *option, void *field) {
    (void)option;
    *(director_agent_id *)field = check_agent(reading->lua, -1, "director.post: agent");
}

#define COORDINATE(axis) \
    DR_OPTION(dr_event, #axis, position.axis, DR_AS_NUMBER, DR_BETWEEN(-DR_LARGE, DR_LARGE))

static int actions_post(lua_State *lua) {
    static const dr_option options[] = {
        DR_OPTION(dr_event, "player", player, .read_native = read_player),
        DR_OPTION(dr_event, "agent", agent, .read_native = read_agent),
        DR_OPTION(dr_event, "amount", amount, DR_AS_NUMBER,
                  DR_BETWEEN(-DR_MAX_AMOUNT, DR_MAX_AMOUNT)),
        COORDINATE(x),
        COORDINATE(y),
        COORDINATE(z),
        {0}};
    dr_script *script = dr_while_acting(lua, "director.post");
    dr_event event = {dr_check_name(lua, 1, "director.post: the event's name"),
                      .player = DIRECTOR_NOBODY, .amount = 1, .position = {NAN, NAN, 0}};
    dr_read_options(&(dr_option_reading){lua, "director.post"}, 2, options, &event);
    event.has_position = dr_point_is_valid(event.position);
    if (isnan(event.position.x) != isnan(event.position.y))
        dr_raise(lua, "director.post needs both x and y, or neither");
    dr_sandbox_charge(lua, ACTION_WORK);
    if (script->match->events.from_rules == DR_MAX_RULE_EVENTS) {
        DR_NOTICE(&script->match->problems, "dropped", 1,
                  "the event \"%s\" was dropped, since rules had posted %d in the step",
                  dr_match_name(script->match, event.name), DR_MAX_RULE_EVENTS);
        dr_warn(&script->match->problems, script->call->actor->is.place,
                "rules can post at most %d events in a step; more were dropped",
                DR_MAX_RULE_EVENTS);
        return 0;
    }
    script->match->events.from_rules++;
    dr_match_post(script->match, event);
    return 0;
}

static int actions_enter(lua_State *lua) {
    dr_while_acting(lua, "director.enter");
    return act(
        lua, (dr_action){DR_ACTION_ENTER, check_declared(lua, 1, DR_PHASE_NAME, "director.enter")});
}

static int hold(lua_State *lua) {
    dr_while_acting(lua, "director.hold");
    bool on = check_switch(lua, 1, "director.hold");
    return act(lua, (dr_action){DR_ACTION_HOLD, optional_name(lua, 2, "director.hold: the name"),
                                .on = on});
}

/* Its upvalue is the rule's name. The files' last switch of it counts. */
static int switch_at_start(lua_State *lua) {
    director_key name = dr_check_name(lua, lua_upvalueindex(1), "director.enable: the rule");
    dr_rule *rule = DR_FIND(dr_match_of(lua)->rules, name);
    const dr_script *script = dr_script_of(lua);
    for (uint32_t i = 0; rule && i < script->file_changes.count; i++)
        if (script->file_changes.items[i].is_switch &&
            script->file_changes.items[i].is.name == name)
            rule->starts_enabled = script->file_changes.items[i].value_hash;
    return 0;
}

/* In a file it sets how the rule starts, as its own `enabled` would. */
static int enable_in_file(lua_State *lua) {
    dr_script *script = dr_script_of(lua);
    dr_named named = dr_name_here(lua, 1, "director.enable");
    dr_rule *rule = DR_FIND(script->match->rules, named.name);
    bool on = check_switch(lua, 2, "director.enable");
    if (!rule && dr_may_redeclare(script))
        return dr_raise(lua, "director.enable: no rule \"%s\" has been declared before this line",
                        lua_tostring(lua, 1));
    dr_count_declaration(script);
    dr_note_file_change(lua, named, true, on);
    if (rule) {
        rule->starts_enabled = on;
        return 0;
    }
    dr_expect(lua, DR_RULE_NAME, named.name, "director.enable");
    lua_settop(lua, 1);
    lua_pushcclosure(lua, switch_at_start, 1);
    dr_defer(lua);
    return 0;
}

static int actions_enable(lua_State *lua) {
    if (dr_script_of(lua)->mode == DR_LOADING)
        return enable_in_file(lua);
    dr_while_acting(lua, "director.enable");
    director_key rule = check_declared(lua, 1, DR_RULE_NAME, "director.enable");
    return act(lua,
               (dr_action){DR_ACTION_ENABLE, rule, .on = check_switch(lua, 2, "director.enable")});
}

void dr_open_actions(lua_State *lua) {
    static const luaL_Reg functions[] = {{"spawn", actions_spawn},
                                         {"cancel", cancel},
                                         {"despawn", despawn},
                                         {"order", order},
                                         {"boost", boost},
                                         {"override", override},
                                         {"release", release},
                                         {"scale", actions_scale},
                                         {"credits", actions_credits},
                                         {"move_credits", move_credits},
                                         {"signal", send_signal},
                                         {"post", actions_post},
                                         {"enter", actions_enter},
                                         {"hold", hold},
                                         {"enable", actions_enable},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
