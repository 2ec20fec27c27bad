/* What the director's agents do in a step: their orders if they have any, or else their role. */
#include "bindings/tools/sim/game.h"

#define OVERTAKE_METRES 12.0
#define SEARCH_METRES 6.0 /* about where a bot was last seen */

static void hit(dr_sim *sim, sim_agent *agent, sim_bot *bot) {
    dr_sim_hurt(sim, bot, agent, agent->kind->damage * agent->scale.damage);
    if (dr_sim_holds(sim, bot, &agent->kind->effect))
        dr_sim_apply(sim, bot, &agent->kind->effect);
    dr_sim_happen(sim, "hit", dr_name(&sim->names, agent->kind_name), bot);
}

/* Attacks if it can, and says whether the bot is within its range. A skilled bot dodges. */
static bool try_attack(dr_sim *sim, sim_agent *agent, sim_bot *bot, double dt) {
    bool harmful = agent->kind->role == SIM_FIGHTER || agent->kind->role == SIM_HAZARD;
    if (!bot || !sim_agent_sees(sim, agent, bot, agent->kind->range))
        return false;
    agent->attack_at = fmax(agent->attack_at, sim->state.time - dt);
    while (harmful && agent->attack_at < sim->state.time) {
        agent->attack_at += 1 / agent->kind->rate;
        if (dr_random_unit(&sim->state.random) >= 0.5 * sim_skill(sim, bot))
            hit(sim, agent, bot);
    }
    return true;
}

/* Whether it is already within `radius` of the point. */
static bool approach(dr_sim *sim, sim_agent *agent, dr_point point, double radius, double dt) {
    if (dr_distance(agent->walker.at, point) <= radius)
        return true;
    return dr_sim_walk(sim, &agent->walker, point, sim_stride(sim, agent, dt), SIM_LOCAL_SEARCH) >
           0;
}

static void hunt(dr_sim *sim, sim_agent *agent, sim_bot *bot, double dt) {
    if (!bot || try_attack(sim, agent, bot, dt))
        return;
    double gap = dr_distance(agent->walker.at, bot->walker.at);
    double stride = fmin(sim_stride(sim, agent, dt), fmax(gap / 2, gap - agent->kind->range / 2));
    dr_sim_walk(sim, &agent->walker, bot->walker.at, stride, SIM_LOCAL_SEARCH);
}

static void guard(dr_sim *sim, sim_agent *agent, sim_bot *bot, double dt) {
    const sim_order *order = &agent->order;
    bool fighter = agent->kind->role == SIM_FIGHTER;
    if (fighter && bot && dr_distance(bot->walker.at, order->place) <= order->radius) {
        hunt(sim, agent, bot, dt);
        return;
    }
    try_attack(sim, agent, bot, dt);
    approach(sim, agent, order->place, order->radius * agent->pace / 2, dt);
}

static void flee(dr_sim *sim, sim_agent *agent, const sim_bot *bot, double dt) {
    const sim_order *order = &agent->order;
    dr_point danger = order->has_place || !bot ? order->place : bot->walker.at;
    if (dr_distance(agent->walker.at, danger) < order->radius)
        dr_sim_retreat(sim, &agent->walker, danger, sim_stride(sim, agent, dt));
}

static void follow_order(dr_sim *sim, sim_agent *agent, sim_bot *nearest, double dt) {
    sim_order *order = &agent->order;
    sim_bot *named = order->bot && order->bot <= sim->state.bots.count
                         ? &sim->state.bots.items[order->bot - 1]
                         : NULL;
    sim_bot *bot = named && named->condition == SIM_STANDING && !named->hidden ? named : nearest;
    if (order->name == SIM_MOVE) {
        dr_point place = named && !order->has_place ? named->walker.at : order->place;
        if (approach(sim, agent, place, order->radius, dt))
            try_attack(sim, agent, nearest, dt);
    } else if (order->name == SIM_GUARD) {
        guard(sim, agent, bot, dt);
    } else if (order->name == SIM_FLEE) {
        flee(sim, agent, bot, dt);
    } else if (order->name == SIM_ATTACK && order->has_place && !named) {
        if (!try_attack(sim, agent, nearest, dt))
            order->has_place =
                !approach(sim, agent, order->place, fmax(order->radius, sim_reach(sim)), dt);
    } else if (order->name == SIM_ATTACK) {
        hunt(sim, agent, bot, dt);
    }
}

/* A racer that was in front of a bot and is now behind it has been overtaken. */
static void watch_for_overtake(dr_sim *sim, sim_agent *agent, sim_bot *bot) {
    uint64_t bit = UINT64_C(1) << (bot - sim->state.bots.items);
    const sim_walker *racer = &agent->walker, *walker = &bot->walker;
    double lead = (racer->at.x - walker->at.x) * walker->heading_x +
                  (racer->at.y - walker->at.y) * walker->heading_y;
    bool same_way =
        racer->heading_x * walker->heading_x + racer->heading_y * walker->heading_y >= 0;
    if (!sim_agent_sees(sim, agent, bot, OVERTAKE_METRES * sim->settings->metre) || !same_way) {
        agent->beside &= ~bit;
        return;
    }
    if (fabs(lead) < sim_reach(sim))
        return;
    bool passed = (agent->beside & bit) && (lead > 0) != ((agent->ahead & bit) != 0);
    agent->beside |= bit;
    agent->ahead = lead > 0 ? agent->ahead | bit : agent->ahead & ~bit;
    if (!passed)
        return;
    const char *name = lead > 0 ? "overtaken" : "overtake";
    dr_sim_announce(sim, name, bot, agent);
}

static void race(dr_sim *sim, sim_agent *agent, double dt) {
    uint32_t stops = sim->circuit.count;
    dr_point stop = stops ? sim->circuit.items[agent->leg % stops].at : sim->state.quest.goal;
    uint32_t budget = agent->walker.lost ? SIM_LOCAL_SEARCH : SIM_WIDE_SEARCH;
    dr_sim_walk(sim, &agent->walker, stop, sim_stride(sim, agent, dt), budget);
    if (stops && dr_distance(agent->walker.at, stop) <= sim_reach(sim)) {
        agent->leg = (agent->leg + 1) % stops;
        agent->walker.replan_at = 0;
    }
    SIM_EACH(sim_bot, bot, sim->state.bots) {
        if (bot->condition == SIM_STANDING)
            watch_for_overtake(sim, agent, bot);
    }
}

/* The first bot defends the goal, so a leak's effect is on it. */
static void leak(dr_sim *sim, sim_agent *agent) {
    sim_bot *defender = &sim->state.bots.items[0];
    sim->state.leaks++;
    if (dr_sim_holds(sim, defender, &agent->kind->effect))
        dr_sim_apply(sim, defender, &agent->kind->effect);
    dr_sim_announce(sim, "leak", defender, agent);
    dr_sim_note(sim, director_agent_removed(sim->match, agent->id));
    dr_sim_forget_agent(sim, agent);
}

/* With no such marker, it makes for where the team last was. */
static void march(dr_sim *sim, sim_agent *agent, double dt) {
    const sim_names *goals = &agent->kind->goal;
    if (agent->leg >= goals->count) {
        leak(sim, agent);
        return;
    }
    const director_marker *marker =
        dr_sim_nearest_marker(sim, goals->items[agent->leg], agent->walker.at);
    dr_point goal = marker ? dr_sim_nearest_open(&sim->terrain, sim_place_of(marker))
                           : sim->state.quest.checkpoint;
    uint32_t budget = agent->walker.lost ? SIM_LOCAL_SEARCH : SIM_WIDE_SEARCH;
    dr_sim_walk(sim, &agent->walker, goal, sim_stride(sim, agent, dt), budget);
    if (dr_distance(agent->walker.at, goal) <= sim_reach(sim)) {
        agent->leg++;
        agent->walker.replan_at = 0;
    }
}

static void search_as_ordered(dr_sim *sim, sim_agent *agent, double dt) {
    const sim_order *order = &agent->order;
    bool follows = !order->has_place && order->bot && order->bot <= sim->state.bots.count;
    dr_point place = follows ? sim->state.bots.items[order->bot - 1].walker.at : order->place;
    dr_sim_search(sim, agent, place, order->radius, dt);
}

/* A fighter with no order, or with one to search. */
static void stalk(dr_sim *sim, sim_agent *agent, sim_bot *nearest, double dt) {
    sim_bot *quarry = dr_sim_perceive(sim, agent, nearest, dt);
    if (quarry)
        hunt(sim, agent, quarry, dt);
    else if (agent->alert && isfinite(agent->kind->memory))
        dr_sim_search(sim, agent, agent->last_seen, SEARCH_METRES * sim->settings->metre, dt);
    else if (agent->order.name == SIM_SEARCH)
        search_as_ordered(sim, agent, dt);
}

static void act(dr_sim *sim, sim_agent *agent, double dt) {
    sim_bot *bot = dr_sim_nearest_exposed(sim, agent->walker.at);
    uint32_t role = agent->kind->role, order = agent->order.name;
    if (role == SIM_FIGHTER && (order == SIM_NO_ORDER || order == SIM_SEARCH))
        stalk(sim, agent, bot, dt);
    else if (order == SIM_SEARCH)
        search_as_ordered(sim, agent, dt);
    else if (order != SIM_NO_ORDER)
        follow_order(sim, agent, bot, dt);
    else if (role == SIM_RACER)
        race(sim, agent, dt);
    else if (role == SIM_MARCHER)
        march(sim, agent, dt);
    else if (role == SIM_HAZARD)
        try_attack(sim, agent, bot, dt);
}

static void report_facts(dr_sim *sim, sim_agent *agent) {
    const sim_settings *settings = sim->settings;
    double health = fmin(agent->kind->health * agent->scale.health, DR_LARGE) - agent->wounds;
    if (settings->agents_have_health && health != agent->told_health) {
        agent->told_health = health;
        dr_sim_note(sim, director_set_agent_fact(sim->match, agent->id, settings->names.health,
                                                 director_number(health)));
    }
    if (settings->agents_have_alerted && agent->alert != agent->told_alert) {
        agent->told_alert = agent->alert;
        dr_sim_note(sim, director_set_agent_fact(sim->match, agent->id, settings->names.alerted,
                                                 director_boolean(agent->alert)));
    }
}

static void step_agent(dr_sim *sim, sim_agent *agent, double dt) {
    if (sim->state.time - agent->born_at >= agent->kind->lifetime) {
        dr_sim_note(sim, director_agent_removed(sim->match, agent->id));
        dr_sim_forget_agent(sim, agent);
        return;
    }
    dr_point before = agent->walker.at, *at = &agent->walker.at;
    act(sim, agent, dt);
    if (!agent->id)
        return;
    report_facts(sim, agent);
    if (at->x != before.x || at->y != before.y || at->z != before.z)
        dr_sim_note(sim, director_move_agent(sim->match, agent->id, at->x, at->y, at->z));
}

void dr_sim_step_agents(dr_sim *sim, double dt) {
    uint32_t kept = 0;
    SIM_EACH(sim_agent, agent, sim->state.agents) {
        if (agent->id)
            step_agent(sim, agent, dt);
        if (agent->id)
            sim->state.agents.items[kept++] = *agent;
        else
            dr_sim_forget_agent(sim, agent);
    }
    sim->state.agents.count = kept;
}
