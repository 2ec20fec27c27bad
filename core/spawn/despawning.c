#include "core/spawn/despawning.h"

#include "core/base/geometry.h"
#include "core/spawn/meeting.h"
#include "core/spawn/population.h"
#include "core/spawn/sharing.h"

#include <assert.h>
#include <string.h>

#define STUCK_CHECK DR_SECOND
#define SHARE_CHECK DR_SECOND
#define ROUTE_CHECK (5 * DR_SECOND)
#define FIRST_CHECK_BACKOFF (DR_SECOND / 2)
#define GRACE_AFTER_TELEPORT (DR_SECOND * 8 / 10)
#define SECONDS_TO_WALK_IN 60

static bool is_kept(const dr_agent *agent) {
    return agent->keep || agent->kind->keep;
}

/* `min` is the camera's reach, so nothing vanishes within it either. */
static bool is_out_of_sight(const dr_spawn_scope *scope, int32_t index) {
    const dr_agent *agent = &scope->population->agents.details[index];
    dr_point position = dr_agent_position(&scope->population->agents, index);
    dr_viewer viewers[DR_MAX_PLAYERS];
    dr_surroundings surroundings = dr_surroundings_of(scope, viewers);
    return dr_is_beyond_everyone(scope, position, scope->area->min) &&
           dr_figure_is_hidden(&surroundings, dr_figure_in(scope->space, &agent->kind->body,
                                                           agent->kind->size, position));
}

static bool may_vanish(const dr_spawn_scope *scope, int32_t index) {
    const dr_agent *agent = &scope->population->agents.details[index];
    return !is_kept(agent) && agent->born_at != dr_now(&scope->services) &&
           is_out_of_sight(scope, index);
}

/* The wait before the next check is set now, so that a refusal and silence need no handling. */
static bool ask_about_despawn(const dr_spawn_scope *scope, int32_t index, const char *reason) {
    const dr_services *services = &scope->services;
    const dr_checking *checking = &services->context->checking;
    dr_agents *agents = &scope->population->agents;
    dr_agent *agent = &agents->details[index];
    dr_open_check asked = {.asked = dr_agent_position(agents, index),
                           .agent = agents->ids[index],
                           .reason = dr_intern(&services->context->names, reason)};
    const dr_player *nearest =
        &scope->players->list.items[dr_nearest_living(scope->players, asked.asked)];
    int64_t id = asked.reason ? dr_host_ask(scope, agent->kind, asked, nearest->id, false) : 0;
    if (!id)
        return false;
    agent->checks_after = dr_now(services) + (checking->deferred ? checking->timeout : 0) +
                          (FIRST_CHECK_BACKOFF << agent->checks);
    agent->checks += agent->checks < DR_MAX_CHECK_DOUBLINGS;
    dr_open_check *check = dr_open_check_find(&scope->population->checks, id);
    if (!check || !check->accepted)
        return check != NULL;
    dr_open_check_take(&scope->population->checks, check);
    return dr_despawn(scope->population, services, index, reason);
}

bool dr_despawn_if_hidden(const dr_spawn_scope *scope, int32_t index, const char *reason) {
    if (!dr_host_is_asked(&scope->services))
        return may_vanish(scope, index) &&
               dr_despawn(scope->population, &scope->services, index, reason);
    return dr_now(&scope->services) >= scope->population->agents.details[index].checks_after &&
           dr_host_can_be_asked(scope) && may_vanish(scope, index) &&
           ask_about_despawn(scope, index, reason);
}

static bool reason_still_holds(const dr_spawn_scope *scope, int32_t index, const char *reason,
                               dr_point asked) {
    dr_point position = dr_agent_position(&scope->population->agents, index);
    if (strcmp(reason, "far") == 0)
        return dr_is_beyond_everyone(scope, position, scope->area->despawn);
    return strcmp(reason, "stuck") != 0 ||
           dr_distance(position, asked) <= scope->services.context->units_per_metre;
}

static void remove_accepted(const dr_spawn_scope *scope) {
    dr_host_checks *checks = &scope->population->checks;
    for (uint32_t i = checks->open.count; i > 0; i--) {
        if (!checks->open.items[i - 1].agent || !checks->open.items[i - 1].accepted)
            continue;
        dr_open_check check = dr_open_check_take(checks, &checks->open.items[i - 1]);
        int32_t index = dr_agents_find(&scope->population->agents, check.agent);
        const char *reason = dr_services_name(&scope->services, check.reason);
        if (index != DR_NO_AGENT && reason_still_holds(scope, index, reason, check.asked) &&
            may_vanish(scope, index))
            dr_despawn(scope->population, &scope->services, index, reason);
    }
}

/* What was put far away on purpose has time to walk in. An agent that a walking player leaves
 * behind has had the whole way from `radius` to `despawn`, so by default it needs no more. */
static dr_time grace_for(const dr_spawn_scope *scope, int32_t index) {
    double grace = scope->area->grace;
    if (scope->population->agents.details[index].born_at == dr_now(&scope->services) &&
        is_out_of_sight(scope, index))
        return dr_nanoseconds(fmax(grace, SECONDS_TO_WALK_IN));
    if (!isnan(grace))
        return dr_nanoseconds(grace);
    return scope->players->teleported ? GRACE_AFTER_TELEPORT : 0;
}

/* For an agent that is far in this step. A grace time starts afresh unless it was in the last. */
static bool is_spared(const dr_spawn_scope *scope, int32_t index) {
    dr_agent *agent = &scope->population->agents.details[index];
    dr_time now = dr_now(&scope->services);
    if (!agent->far_at || agent->far_at + scope->services.clock->step < now) {
        dr_time grace = grace_for(scope, index);
        if (grace == 0)
            return false;
        agent->spared_until = now + grace;
    }
    agent->far_at = now;
    return now < agent->spared_until;
}

/* Most agents are near the same player as in the last step, so the others are seldom checked. */
static void remove_left_behind(const dr_spawn_scope *scope) {
    const dr_agents *agents = &scope->population->agents;
    const dr_players *players = scope->players;
    dr_point living[DR_MAX_PLAYERS];
    for (uint32_t i = 0; i < DR_MAX_PLAYERS; i++)
        living[i] = i < players->list.count && players->list.items[i].alive
                        ? players->list.items[i].position
                        : (dr_point){HUGE_VAL};
    double despawn = scope->area->despawn;
    /* Removal never moves the arrays, so the loop need not load these pointers again. */
    const double *x = agents->x, *y = agents->y, *z = agents->z;
    uint8_t *near_player = agents->near_player;
    for (ptrdiff_t i = (ptrdiff_t)agents->count - 1; i >= 0; i--) {
        dr_point position = {x[i], y[i], z[i]};
        if (dr_distance_squared(living[near_player[i]], position) <= despawn * despawn ||
            is_kept(&agents->details[i]))
            continue;
        if (!dr_is_beyond_everyone(scope, position, despawn))
            near_player[i] = (uint8_t)dr_nearest_living(players, position);
        else if (!is_spared(scope, (int32_t)i))
            dr_despawn_if_hidden(scope, (int32_t)i, "far");
    }
}

static void recycle_stuck(const dr_spawn_scope *scope) {
    dr_agents *agents = &scope->population->agents;
    double stride = scope->services.context->units_per_metre;
    for (int32_t i = (int32_t)agents->count - 1; i >= 0; i--) {
        dr_agent *agent = &agents->details[i];
        if (isinf(agent->kind->stuck) || is_kept(agent))
            continue;
        if (dr_distance_squared(dr_agent_position(agents, i), agent->rested) > stride * stride) {
            agent->rested = dr_agent_position(agents, i);
            agent->moved_at = dr_now(&scope->services);
        } else if (dr_now(&scope->services) - agent->moved_at >=
                   dr_nanoseconds(agent->kind->stuck)) {
            dr_despawn_if_hidden(scope, i, "stuck");
        }
    }
}

static bool must_reach(const dr_agent *agent) {
    return agent->kind->hostile && !isinf(agent->kind->unreachable) && !agent->pinned &&
           !is_kept(agent);
}

/* Where there are heights each agent takes a search of its own, so they are spread over the steps.
 */
static bool is_due_for_route_check(const dr_spawn_scope *scope, director_agent_id id) {
    enum { TURNS = 50 };
    dr_clock clock = *scope->services.clock;
    clock.now += scope->space->has_heights ? (dr_time)(id % TURNS) * (ROUTE_CHECK / TURNS) : 0;
    return dr_clock_starts_period(&clock, ROUTE_CHECK);
}

static void recycle_cut_off(const dr_spawn_scope *scope) {
    dr_agents *agents = &scope->population->agents;
    bool *reached = agents->scratch;
    for (uint32_t i = 0; i < agents->count; i++)
        reached[i] =
            !is_due_for_route_check(scope, agents->ids[i]) || !must_reach(&agents->details[i]);
    dr_viewer viewers[DR_MAX_PLAYERS];
    dr_surroundings surroundings = dr_surroundings_of(scope, viewers);
    for (uint32_t i = 0; i < surroundings.viewer_count && memchr(reached, 0, agents->count); i++)
        scope->space->type->mark_reached(scope->space, viewers[i].position, &surroundings.agents,
                                         reached);
    for (int32_t i = (int32_t)agents->count - 1; i >= 0; i--) {
        dr_agent *agent = &agents->details[i];
        if ((reached[i] && agent->cut_off_at == DR_NEVER) ||
            !is_due_for_route_check(scope, agents->ids[i]))
            continue;
        if (reached[i])
            agent->cut_off_at = DR_NEVER;
        else if (agent->cut_off_at == DR_NEVER)
            agent->cut_off_at = dr_now(&scope->services);
        else if (dr_now(&scope->services) - agent->cut_off_at >=
                 dr_nanoseconds(agent->kind->unreachable))
            dr_despawn_if_hidden(scope, i, "unreachable");
    }
}

void dr_despawning_step(const dr_spawn_scope *scope) {
    assert(scope->players->living > 0);
    dr_meeting_step(scope);
    remove_accepted(scope);
    remove_left_behind(scope);
    if (dr_clock_starts_period(scope->services.clock, STUCK_CHECK))
        recycle_stuck(scope);
    if (scope->players->living > 1 && dr_clock_starts_period(scope->services.clock, SHARE_CHECK))
        dr_share_out(scope);
    if (scope->population->agents.hostile && scope->space->level &&
        (scope->space->has_heights || dr_clock_starts_period(scope->services.clock, ROUTE_CHECK)))
        recycle_cut_off(scope);
}
