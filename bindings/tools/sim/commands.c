#include "bindings/tools/sim/game.h"

#include <string.h>

#define GUARD_METRES 8.0
#define FLEE_METRES 25.0
#define SEARCH_METRES 10.0

const sim_kind *dr_sim_find_kind(const dr_sim *sim, director_key name) {
    for (size_t i = 0; i < sim->settings->kind_count; i++) {
        if (sim->settings->kinds[i].name == name)
            return &sim->settings->kinds[i];
    }
    return &sim->settings->unknown_kind;
}

void dr_sim_forget_agent(dr_sim *sim, sim_agent *agent) {
    agent->id = 0;
    DR_RELEASE(&sim->memory, agent->walker.route);
}

static sim_agent *find_agent(dr_sim *sim, director_agent_id id) {
    SIM_EACH(sim_agent, agent, sim->state.agents) {
        if (agent->id == id)
            return agent;
    }
    return NULL;
}

/* A spawn's data can hold anything. What is not a usable multiplier counts as 1. */
static double multiplier(const director_command *command, const char *key) {
    double number = director_as_number(director_field(command->data, key), 1);
    return number >= 0 && number <= 1e9 ? number : 1;
}

static void spawn(dr_sim *sim, const director_command *command) {
    sim_agent *agent = DR_PUSH(&sim->memory, sim->state.agents);
    if (!agent) {
        dr_sim_note(sim, director_agent_failed(sim->match, command->id));
        return;
    }
    agent->id = command->id;
    agent->kind_name = dr_intern(&sim->names, command->kind);
    agent->kind = dr_sim_find_kind(sim, agent->kind_name);
    agent->walker.kind = agent->kind_name;
    agent->walker.at = (dr_point){command->x, command->y, command->z};
    agent->pace = dr_random_unit(&sim->state.random);
    agent->scale = (sim_scale){multiplier(command, "health"), multiplier(command, "damage"),
                               multiplier(command, "speed")};
    agent->born_at = sim->state.time;
    if (agent->kind->role == SIM_RACER)
        agent->leg = dr_sim_join_circuit(sim, agent->walker.at);
}

/* A script can put anything in an order. What is not a usable number counts as missing. */
static double order_number(const director_command *command, const char *key, double fallback) {
    double number = director_as_number(director_field(command->data, key), NAN);
    return fabs(number) < 1e9 ? number : fallback;
}

static sim_order_name order_named(dr_sim *sim, const char *name) {
    for (size_t i = 0; i < sim->settings->order_count; i++) {
        if (strcmp(sim->settings->orders[i].name, name) == 0)
            return sim->settings->orders[i].order;
    }
    for (sim_order_name order = SIM_MOVE; dr_sim_order_names[order]; order++) {
        if (strcmp(dr_sim_order_names[order], name) == 0)
            return order;
    }
    char message[400];
    dr_format(
        message, sizeof message,
        "the simulator ignored the order \"%s\"; say what it means in director.sim's `orders`",
        name);
    dr_sim_note(sim, director_add_notice(sim->match, "ignored_order", message));
    return SIM_NO_ORDER;
}

static void take_order(dr_sim *sim, sim_agent *agent, const director_command *command) {
    sim_order order = {order_named(sim, command->name)};
    if (order.name == SIM_NO_ORDER)
        return;
    double metres = order.name == SIM_GUARD    ? GUARD_METRES
                    : order.name == SIM_FLEE   ? FLEE_METRES
                    : order.name == SIM_SEARCH ? SEARCH_METRES
                                               : 0;
    const sim_bot *bot = sim_find_bot(
        sim, director_as_integer(director_field(command->data, "player"), DIRECTOR_NOBODY));
    dr_point at = agent->walker.at;
    order.bot = bot ? (uint32_t)(bot - sim->state.bots.items) + 1 : 0;
    order.radius = fmax(0, order_number(command, "radius", metres * sim->settings->metre));
    order.has_place = !isnan(order_number(command, "x", NAN) + order_number(command, "y", NAN));
    order.place = dr_sim_nearest_open(&sim->terrain, (dr_point){order_number(command, "x", at.x),
                                                                order_number(command, "y", at.y),
                                                                order_number(command, "z", at.z)});
    agent->order = order;
    agent->whim_until = agent->alert ? agent->whim_until : 0;
    agent->walker.replan_at = 0;
}

void dr_sim_obey(dr_sim *sim, const director_command *command) {
    sim_agent *agent = NULL;
    if (command->type == DIRECTOR_SPAWN)
        spawn(sim, command);
    else if (command->type == DIRECTOR_PHASE)
        dr_sim_happen(sim, "enter", command->to, NULL);
    else if (command->type == DIRECTOR_SIGNAL)
        dr_sim_happen(sim, "signal", command->name, NULL);
    else if (command->type == DIRECTOR_DESPAWN && (agent = find_agent(sim, command->id)))
        dr_sim_forget_agent(sim, agent);
    else if (command->type == DIRECTOR_ORDER && (agent = find_agent(sim, command->id)))
        take_order(sim, agent, command);
}
