#include "bindings/tools/sim/game.h"

#define REVIVED_SHARE 0.3
enum { RESPAWN_TRIES = 24 };

sim_bot *dr_sim_nearest_bot(dr_sim *sim, dr_point point, sim_condition condition) {
    sim_bot *nearest = NULL;
    double least = HUGE_VAL;
    SIM_EACH(sim_bot, bot, sim->state.bots) {
        double distance = bot->condition == condition ? dr_distance(point, bot->walker.at) : least;
        if (distance < least) {
            least = distance;
            nearest = bot;
        }
    }
    return nearest;
}

void dr_sim_hurt(dr_sim *sim, sim_bot *bot, const sim_agent *by, double damage) {
    if (damage <= 0 || bot->condition != SIM_STANDING)
        return;
    const sim_growth *growth = &sim_traits(sim, bot)->growth;
    damage /= dr_sim_grown(sim, bot, growth, growth->toughness);
    sim->state.totals.damage += damage;
    dr_sim_add(sim, bot, &sim->settings->health, -damage);
    dr_sim_post(sim, sim->settings->names.damage, bot, by, damage);
    dr_sim_happen(sim, "damage", NULL, bot);
}

static void change_condition(dr_sim *sim, sim_bot *bot, sim_condition condition) {
    dr_sim_unhide(sim, bot);
    bot->condition = condition;
    bot->fell_at = sim->state.time;
    bot->helped_for = 0;
    dr_sim_set(sim, bot, &sim->settings->incapacitated, director_boolean(condition == SIM_DOWN));
    dr_sim_note(sim, director_set_alive(sim->match, sim_id(bot), condition != SIM_DEAD));
}

static void die(dr_sim *sim, sim_bot *bot) {
    change_condition(sim, bot, SIM_DEAD);
    sim->state.totals.deaths++;
    dr_sim_happen(sim, "death", NULL, bot);
    if (!dr_sim_nearest_bot(sim, bot->walker.at, SIM_STANDING) &&
        !dr_sim_nearest_bot(sim, bot->walker.at, SIM_DOWN)) {
        sim->state.totals.wipes++;
        dr_sim_happen(sim, "wipe", NULL, NULL);
    }
}

/* With nobody left to help it up, a bot does not lie waiting. */
static void fall(dr_sim *sim, sim_bot *bot) {
    bot->condition = SIM_DOWN;
    if (sim_traits(sim, bot)->bleed_out <= 0 ||
        !dr_sim_nearest_bot(sim, bot->walker.at, SIM_STANDING)) {
        die(sim, bot);
        return;
    }
    change_condition(sim, bot, SIM_DOWN);
    sim->state.totals.incapacitations++;
    dr_sim_post(sim, sim->settings->names.incapacitated, bot, NULL, 1);
    dr_sim_happen(sim, "incapacitated", NULL, bot);
}

static void revive(dr_sim *sim, sim_bot *bot) {
    const sim_declared_fact *health = &sim->settings->health;
    double missing = ceil(REVIVED_SHARE * dr_sim_ceiling(sim, bot, health)) -
                     dr_sim_get_number(sim, bot, health);
    change_condition(sim, bot, SIM_STANDING);
    dr_sim_add(sim, bot, health, fmax(0, missing));
    dr_sim_post(sim, "revived", bot, NULL, 1);
    dr_sim_happen(sim, "revived", NULL, bot);
}

void dr_sim_restore_health(dr_sim *sim, sim_bot *bot) {
    dr_sim_set(sim, bot, &sim->settings->health, sim->settings->health.initial);
    change_condition(sim, bot, SIM_STANDING);
}

static double distance_to_danger(const dr_sim *sim, dr_point point) {
    double least = HUGE_VAL;
    SIM_EACH(const sim_agent, agent, sim->state.agents) {
        if (agent->id && (agent->kind->role == SIM_FIGHTER || agent->kind->role == SIM_HAZARD))
            least = fmin(least, dr_distance(point, agent->walker.at));
    }
    return least;
}

/* A place that can be walked to from `usual`, and is `away` from danger or as far as was found. */
static dr_point safe_spot(dr_sim *sim, sim_bot *bot, dr_point usual, double away) {
    dr_point best = usual;
    for (int i = 0; i < RESPAWN_TRIES && distance_to_danger(sim, best) < away; i++) {
        sim_search search = {usual, dr_sim_spot_near(sim, &bot->random, usual, 2 * away),
                             SIM_LOCAL_SEARCH};
        if (distance_to_danger(sim, search.to) > distance_to_danger(sim, best) &&
            dr_sim_find_route(&sim->terrain, search, &bot->walker.route))
            best = search.to;
    }
    return best;
}

/* A bot comes back beside a team-mate, or else where the team last finished something. */
static void respawn(dr_sim *sim, sim_bot *bot) {
    const sim_declared_fact *ammo = &sim->settings->ammo;
    const sim_bot *mate = dr_sim_nearest_bot(sim, bot->walker.at, SIM_STANDING);
    dr_point usual = mate ? mate->walker.at : sim->state.quest.checkpoint;
    dr_sim_teleport(&bot->walker, safe_spot(sim, bot, usual, sim_traits(sim, bot)->respawn_away));
    bot->progress = mate ? mate->progress : 0;
    if (!mate)
        dr_sim_resume_quest(sim, bot->walker.at);
    dr_sim_report_bot(sim, bot);
    if (ammo->name && dr_sim_get_number(sim, bot, ammo) < director_as_number(&ammo->initial, 0))
        dr_sim_set(sim, bot, ammo, ammo->initial);
    dr_sim_restore_health(sim, bot);
    dr_sim_happen(sim, "respawn", NULL, bot);
}

void dr_sim_step_health(dr_sim *sim, sim_bot *bot) {
    const sim_bot_settings *traits = sim_traits(sim, bot);
    double since = sim->state.time - bot->fell_at;
    if (bot->condition == SIM_STANDING) {
        director_value health = dr_sim_get(sim, bot, &sim->settings->health);
        if (director_as_number(&health, 1) <= 0)
            fall(sim, bot);
    } else if (bot->condition == SIM_DEAD) {
        if (since >= traits->respawn)
            respawn(sim, bot);
    } else if (bot->helped_for > traits->revive) {
        revive(sim, bot);
    } else if (since >= traits->bleed_out ||
               !dr_sim_nearest_bot(sim, bot->walker.at, SIM_STANDING)) {
        die(sim, bot);
    }
}
