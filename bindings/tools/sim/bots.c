/* What a bot does in a step. Skill is its aim, its reactions and how well it keeps its distance. */
#include "bindings/tools/sim/game.h"

#define CALM_SECONDS 2.0 /* with nothing to fight, before a fight is over */
#define SHUN_SECONDS 30.0
#define STRAY_METRES 25.0

void dr_sim_report_bot(dr_sim *sim, const sim_bot *bot) {
    const sim_walker *walker = &bot->walker;
    dr_sim_note(sim,
                director_set_player(sim->match, sim_id(bot), walker->at.x, walker->at.y,
                                    walker->at.z, atan2(walker->heading_y, walker->heading_x)));
}

/* One of a bot's settings, as it has grown. */
#define GROWN(sim, bot, figure)     \
    (sim_traits(sim, bot)->figure * \
     dr_sim_grown(sim, bot, &sim_traits(sim, bot)->growth, sim_traits(sim, bot)->growth.figure))

sim_agent *dr_sim_find_enemy(dr_sim *sim, sim_bot *bot) {
    double range = bot->hidden ? 0 : GROWN(sim, bot, range), least = HUGE_VAL;
    sim_agent *nearest = NULL;
    SIM_EACH(sim_agent, agent, sim->state.agents) {
        if (!sim_is_target(agent))
            continue;
        double distance = dr_distance(bot->walker.at, agent->walker.at);
        if (distance < least && distance <= fmax(range, agent->kind->range) &&
            sim_sees(sim, bot->walker.at, agent->walker.at)) {
            least = distance;
            nearest = agent;
        }
    }
    return range > 0 ? nearest : NULL;
}

static void update_fighting(dr_sim *sim, sim_bot *bot, bool engaged) {
    double now = sim->state.time;
    if (engaged)
        bot->calm_at = now + CALM_SECONDS;
    if (bot->fighting == (now < bot->calm_at))
        return;
    bot->fighting = !bot->fighting;
    if (bot->fighting)
        bot->attack_at = fmax(bot->attack_at, now + 0.8 - 0.7 * sim_skill(sim, bot));
    dr_sim_happen(sim, bot->fighting ? "fight" : "calm", NULL, bot);
}

static bool has_ammo(dr_sim *sim, sim_bot *bot) {
    return !sim->settings->ammo.name || dr_sim_get_number(sim, bot, &sim->settings->ammo) >= 1;
}

static double weapon_range(dr_sim *sim, sim_bot *bot) {
    return has_ammo(sim, bot) ? GROWN(sim, bot, range) : sim_reach(sim);
}

static void strike(dr_sim *sim, sim_bot *bot, sim_agent *enemy) {
    const sim_bot_settings *traits = sim_traits(sim, bot);
    bool armed = has_ammo(sim, bot);
    if (armed && sim->settings->ammo.name)
        dr_sim_add(sim, bot, &sim->settings->ammo, -1);
    dr_sim_happen(sim, "attack", NULL, bot);
    double damage = (armed ? traits->damage : traits->melee) *
                    dr_sim_grown(sim, bot, &traits->growth, traits->growth.damage);
    dr_sim_shoot(sim, bot, enemy,
                 (sim_shot){bot->walker.at, damage, armed ? GROWN(sim, bot, splash) : 0});
}

static void attack(dr_sim *sim, sim_bot *bot, sim_agent *enemy, double dt) {
    double distance = dr_distance(bot->walker.at, enemy->walker.at);
    bot->attack_at = fmax(bot->attack_at, sim->state.time - dt);
    while (enemy->id && bot->attack_at < sim->state.time && distance <= weapon_range(sim, bot)) {
        bot->attack_at += 1 / fmin(GROWN(sim, bot, rate), SIM_FASTEST_RATE);
        strike(sim, bot, enemy);
    }
}

/* Whether the fight took up the bot's legs. */
static bool manoeuvre(dr_sim *sim, sim_bot *bot, const sim_agent *enemy, double stride) {
    double distance = dr_distance(bot->walker.at, enemy->walker.at);
    double range = weapon_range(sim, bot);
    if (distance > range && distance <= enemy->kind->range) {
        dr_sim_walk(sim, &bot->walker, enemy->walker.at, stride, SIM_LOCAL_SEARCH);
        return !bot->walker.lost;
    }
    if (distance > sim_traits(sim, bot)->caution)
        return false;
    if (distance < fmin(range / 2, 2 * sim_reach(sim)))
        dr_sim_retreat(sim, &bot->walker, enemy->walker.at, 0.6 * sim_skill(sim, bot) * stride);
    return distance <= range;
}

/* The standing bot nearest to a fallen one goes to help it up. */
static bool help_mate(dr_sim *sim, sim_bot *bot, double stride, double dt) {
    sim_bot *fallen = dr_sim_nearest_bot(sim, bot->walker.at, SIM_DOWN);
    if (!fallen || dr_sim_nearest_bot(sim, fallen->walker.at, SIM_STANDING) != bot)
        return false;
    if (dr_distance(bot->walker.at, fallen->walker.at) <= sim_reach(sim))
        fallen->helped_for += dt;
    else
        dr_sim_walk(sim, &bot->walker, fallen->walker.at, stride, SIM_LOCAL_SEARCH);
    return true;
}

static sim_agent *find_item(dr_sim *sim, sim_bot *bot) {
    double least = sim_traits(sim, bot)->notice;
    sim_agent *nearest = NULL;
    SIM_EACH(sim_agent, agent, sim->state.agents) {
        if (!agent->id || agent->kind->role != SIM_ITEM || agent->order.name != SIM_NO_ORDER ||
            agent->shunned_until > sim->state.time)
            continue;
        /* It keeps to an item that it set out for, even when the way there leads off. */
        double distance =
            agent->id == bot->errand ? 0 : dr_distance(bot->walker.at, agent->walker.at);
        if (distance <= least && dr_sim_holds(sim, bot, &agent->kind->effect)) {
            least = distance;
            nearest = agent;
        }
    }
    return nearest;
}

static void pick_up(dr_sim *sim, sim_bot *bot, sim_agent *item) {
    sim->state.totals.pickups++;
    dr_sim_post(sim, "pickup", bot, item, 1);
    dr_sim_note(sim, director_agent_removed(sim->match, item->id));
    dr_sim_forget_agent(sim, item);
    dr_sim_apply(sim, bot, &item->kind->effect);
    dr_sim_happen(sim, "pickup", dr_name(&sim->names, item->kind_name), bot);
}

static bool fetch_item(dr_sim *sim, sim_bot *bot, double stride) {
    sim_agent *item = find_item(sim, bot);
    bot->errand = item ? item->id : 0;
    if (!item)
        return false;
    dr_sim_walk(sim, &bot->walker, item->walker.at, stride, SIM_LOCAL_SEARCH / 4);
    if (dr_distance(bot->walker.at, item->walker.at) <= sim_reach(sim)) {
        pick_up(sim, bot, item);
    } else if (bot->walker.lost) {
        item->shunned_until = sim->state.time + SHUN_SECONDS;
        dr_sim_teleport(&bot->walker, bot->walker.at);
    }
    return true;
}

static void update_mood(dr_sim *sim, sim_bot *bot) {
    const sim_bot_settings *traits = sim_traits(sim, bot);
    if (sim->state.time < bot->mood_until)
        return;
    double draw = dr_random_unit(&bot->random);
    bot->mood_until = sim->state.time + dr_random_between(&bot->random, (dr_range){10, 20});
    bot->mood = draw < traits->rush                   ? SIM_RUSHING
                : draw < traits->rush + traits->stray ? SIM_STRAYING
                                                      : SIM_STEADY;
    if (bot->mood == SIM_STRAYING)
        bot->whim = dr_sim_spot_near(sim, &bot->random, bot->walker.at,
                                     STRAY_METRES * sim->settings->metre);
}

static bool has_left_a_mate_behind(dr_sim *sim, const sim_bot *bot) {
    double limit = dr_sim_distance_left(sim, bot) + sim_traits(sim, bot)->together;
    SIM_EACH(const sim_bot, mate, sim->state.bots) {
        bool coming = mate->condition != SIM_DEAD && mate->mood == SIM_STEADY &&
                      !mate->walker.lost && sim_traits(sim, mate)->speed > 0;
        if (mate != bot && coming && dr_sim_distance_left(sim, mate) > limit)
            return true;
    }
    return false;
}

static void move(dr_sim *sim, sim_bot *bot, const sim_agent *enemy, double dt) {
    double stride = GROWN(sim, bot, speed) * dt * (sim->state.time < bot->slow_until ? 0.5 : 1);
    if (sim->state.time < bot->wait_until)
        return;
    if (bot->mood == SIM_RUSHING) {
        dr_sim_unhide(sim, bot);
        dr_sim_follow_trail(sim, bot, stride);
        return;
    }
    if (dr_sim_take_cover(sim, bot, stride) || help_mate(sim, bot, stride, dt) ||
        fetch_item(sim, bot, stride) || (enemy && manoeuvre(sim, bot, enemy, stride)))
        return;
    if (bot->mood == SIM_STRAYING)
        dr_sim_walk(sim, &bot->walker, bot->whim, stride, SIM_LOCAL_SEARCH);
    else if (!has_left_a_mate_behind(sim, bot))
        dr_sim_follow_trail(sim, bot, stride);
}

void dr_sim_step_bot(dr_sim *sim, sim_bot *bot, double dt) {
    dr_sim_step_health(sim, bot);
    sim_agent *enemy = bot->condition == SIM_STANDING ? dr_sim_find_enemy(sim, bot) : NULL;
    update_fighting(sim, bot, enemy != NULL);
    if (bot->condition != SIM_STANDING)
        return;
    update_mood(sim, bot);
    if (enemy)
        attack(sim, bot, enemy, dt);
    move(sim, bot, enemy && enemy->id ? enemy : NULL, dt);
    dr_sim_report_bot(sim, bot);
    dr_sim_notice_landmarks(sim, bot);
}
