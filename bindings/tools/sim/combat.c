/* The damage that bots and towers deal. */
#include "bindings/tools/sim/game.h"

double dr_sim_grown(dr_sim *sim, sim_bot *bot, const sim_growth *growth, double share) {
    if (share == 0)
        return 1;
    double gained = growth->per.name ? dr_sim_get_number(sim, bot, &growth->per) -
                                           director_as_number(&growth->per.initial, 0)
                                     : sim->state.time / 60;
    return 1 + share * fmax(0, gained);
}

static void alert_to(dr_sim *sim, sim_agent *enemy, dr_point from) {
    enemy->alert = true;
    enemy->last_seen = from;
    enemy->seen_at = sim->state.time;
}

static void wound(dr_sim *sim, sim_bot *bot, sim_agent *enemy, const sim_shot *shot) {
    alert_to(sim, enemy, shot->from);
    enemy->wounds += shot->damage;
    enemy->slow_until = fmax(enemy->slow_until, sim->state.time + shot->slow);
    if (enemy->wounds < enemy->kind->health * enemy->scale.health)
        return;
    sim->state.totals.kills++;
    dr_sim_note(sim, director_agent_killed(sim->match, enemy->id, sim_id(bot)));
    dr_sim_forget_agent(sim, enemy);
    dr_sim_happen(sim, "kill", dr_name(&sim->names, enemy->kind_name), bot);
}

void dr_sim_shoot(dr_sim *sim, sim_bot *bot, sim_agent *target, sim_shot shot) {
    dr_point centre = target->walker.at;
    alert_to(sim, target, shot.from);
    if (dr_random_unit(&bot->random) >= 0.45 + 0.5 * sim_skill(sim, bot))
        return;
    wound(sim, bot, target, &shot);
    if (shot.splash <= 0)
        return;
    SIM_EACH(sim_agent, other, sim->state.agents) {
        if (other != target && sim_is_target(other) &&
            dr_distance(centre, other->walker.at) <= shot.splash &&
            sim_sees(sim, centre, other->walker.at))
            wound(sim, bot, other, &shot);
    }
}

/* The oldest is usually the furthest along. */
static sim_agent *oldest_in_range(dr_sim *sim, dr_point from, double range) {
    SIM_EACH(sim_agent, agent, sim->state.agents) {
        if (sim_is_target(agent) && dr_distance(from, agent->walker.at) <= range)
            return agent;
    }
    return NULL;
}

/* Towers fire on the beat of the clock, so they need no state. They belong to the first bot. */
static void fire_towers(dr_sim *sim, const sim_tower *tower, double dt) {
    sim_bot *owner = &sim->state.bots.items[0];
    const sim_growth *growth = &tower->growth;
    double rate =
        fmin(tower->rate * dr_sim_grown(sim, owner, growth, growth->rate), SIM_FASTEST_RATE);
    double range = tower->range * dr_sim_grown(sim, owner, growth, growth->range);
    double now = sim->state.time + 1e-6;
    int shots = (int)(floor(now * rate) - floor((now - dt) * rate));
    double left = tower->built.name ? dr_sim_get_number(sim, owner, &tower->built) : tower->count;
    sim_shot shot = {.damage = tower->damage * dr_sim_grown(sim, owner, growth, growth->damage),
                     .splash = tower->splash * dr_sim_grown(sim, owner, growth, growth->splash),
                     .slow = tower->slow};
    const director_marker *marker = NULL;
    for (size_t i = 0;
         shots > 0 && left-- >= 1 && (marker = dr_sim_next_marker(sim, tower->markers, &i)); i++) {
        sim_agent *target = NULL;
        shot.from = sim_place_of(marker);
        for (int n = 0; n < shots && (target = oldest_in_range(sim, shot.from, range)); n++)
            dr_sim_shoot(sim, owner, target, shot);
    }
}

void dr_sim_step_towers(dr_sim *sim, double dt) {
    for (size_t i = 0; i < sim->settings->tower_count; i++)
        fire_towers(sim, &sim->settings->towers[i], dt);
}
