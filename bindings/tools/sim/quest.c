/* The team has one goal at a time and one trail to it, so the map is searched once for each goal.
 */
#include "bindings/tools/sim/game.h"

#define WANDER_METRES 25.0
#define SETTLING_SECONDS 0.5 /* for the director to put out a level's items */
#define REPLAN_SECONDS 10.0
enum { SHORTCUT_WAYPOINTS = 16 };

/* NULL while the team wanders. */
static const sim_objective *current_objective(const dr_sim *sim) {
    const sim_quest *quest = &sim->state.quest;
    bool valid = quest->marker >= 0 && quest->objective < sim->settings->objective_count;
    return valid ? &sim->settings->objectives[quest->objective] : NULL;
}

static void plan_trail(dr_sim *sim, dr_point from) {
    sim_quest *quest = &sim->state.quest;
    sim_terrain *terrain = &sim->terrain;
    bool wandering = quest->marker < 0;
    quest->trail.count = 0;
    quest->cut_off = false;
    quest->replan_at = sim->state.time + REPLAN_SECONDS;
    SIM_EACH(sim_bot, bot, sim->state.bots) {
        bot->progress = 0;
    }
    if (!terrain->level)
        return;
    sim_search search = {from, quest->goal, wandering ? SIM_LOCAL_SEARCH : SIM_WIDE_SEARCH,
                         sim->settings->opens_doors};
    if (dr_sim_find_route(terrain, search, &quest->trail) || quest->trail.count == 0)
        return;
    /* A marker in a wall, as a switch or a seam of ore is, is worked from beside it. */
    dr_point end = sim_waypoint(&quest->trail, quest->trail.count - 1);
    quest->cut_off = !wandering && dr_distance(end, quest->goal) > sim_reach(sim);
    if (!quest->cut_off)
        quest->goal = end;
}

void dr_sim_resume_quest(dr_sim *sim, dr_point from) {
    sim->state.quest.checkpoint = from;
    sim->state.quest.has_goal = false;
}

void dr_sim_begin_quest(dr_sim *sim) {
    sim_quest *quest = &sim->state.quest;
    quest->objective = quest->done = quest->visited.count = quest->trail.count = 0;
    quest->achieved = false;
    quest->set_out_at = sim->state.time + SETTLING_SECONDS;
    dr_sim_resume_quest(sim, dr_sim_start(sim));
    SIM_EACH(sim_agent, agent, sim->state.agents) {
        dr_sim_forget_agent(sim, agent);
    }
    SIM_EACH(sim_bot, bot, sim->state.bots) {
        dr_sim_teleport(&bot->walker, quest->checkpoint);
        bot->mood = SIM_STEADY;
        dr_sim_report_bot(sim, bot);
    }
}

static void end_round(dr_sim *sim) {
    sim->state.quest.achieved = false;
    sim->state.totals.rounds++;
    dr_sim_happen(sim, "round", NULL, NULL);
    if (sim->settings->after != SIM_RESTART)
        return;
    dr_sim_note(sim, director_set_level(sim->match, sim->terrain.level));
    dr_sim_begin_quest(sim);
}

/* The marker to go to next, or -1 if no objective that is left has one. */
static int32_t next_marker(dr_sim *sim) {
    sim_quest *quest = &sim->state.quest;
    size_t exit = 0;
    if (sim->settings->default_objectives && !dr_sim_next_marker(sim, "exit", &exit))
        return -1;
    for (; quest->objective < sim->settings->objective_count; quest->objective++) {
        const sim_objective *objective = &sim->settings->objectives[quest->objective];
        sim_bot *leader = &sim->state.bots.items[0];
        bool wanted =
            quest->done < objective->count && dr_sim_holds(sim, leader, &objective->effect);
        int32_t marker = wanted ? dr_sim_choose_marker(sim, objective) : -1;
        if (marker >= 0)
            return marker;
        quest->done = quest->visited.count = 0;
    }
    return -1;
}

/* Objectives that all lie underfoot make no round. */
static void choose_goal(dr_sim *sim) {
    sim_quest *quest = &sim->state.quest;
    quest->marker = next_marker(sim);
    bool finished = quest->marker < 0 && quest->achieved;
    if (finished)
        end_round(sim);
    if (sim->state.time < quest->set_out_at)
        return;
    if (quest->marker < 0 && sim->settings->after != SIM_WANDER) {
        quest->objective = 0;
        quest->marker = finished ? next_marker(sim) : -1;
    }
    if (quest->marker >= 0) {
        const director_marker *marker = director_level_marker(sim->terrain.level, quest->marker);
        quest->goal = (dr_point){marker->x, marker->y, marker->z};
        quest->work_left = dr_random_between(&sim->state.random, current_objective(sim)->seconds);
    } else {
        quest->goal = dr_sim_spot_near(sim, &sim->state.random, quest->checkpoint,
                                       WANDER_METRES * sim->settings->metre);
        quest->work_left = 0;
    }
    quest->has_goal = true;
    quest->stalled_for = 0;
    plan_trail(sim, quest->checkpoint);
}

double dr_sim_distance_left(const dr_sim *sim, const sim_bot *bot) {
    const sim_quest *quest = &sim->state.quest;
    if (quest->trail.count == 0)
        return dr_distance(bot->walker.at, quest->goal);
    uint32_t last = quest->trail.count - 1, index = bot->progress < last ? bot->progress : last;
    return (last - index) * sim->terrain.spacing +
           dr_distance(bot->walker.at, sim_waypoint(&quest->trail, index));
}

static void join_trail(const sim_route *trail, sim_bot *bot) {
    for (uint32_t i = 0; i < trail->count; i++)
        if (dr_distance(bot->walker.at, sim_waypoint(trail, i)) <
            dr_distance(bot->walker.at, sim_waypoint(trail, bot->progress)))
            bot->progress = i;
}

/* A team at its goal has done some of the work there. One that is near may have too, and then gone
 * for an item or backed out of a fight. */
void dr_sim_join_quest(dr_sim *sim, dr_point from) {
    sim_quest *quest = &sim->state.quest;
    dr_point checkpoint = quest->checkpoint;
    bool there = false, near = false;
    dr_sim_resume_quest(sim, from);
    choose_goal(sim);
    if (!quest->has_goal)
        return;
    SIM_EACH(sim_bot, bot, sim->state.bots) {
        join_trail(&quest->trail, bot);
        there |= dr_sim_distance_left(sim, bot) <= sim_reach(sim);
        near |= dr_sim_distance_left(sim, bot) <= sim_traits(sim, bot)->notice;
    }
    if (there || (near && dr_random_unit(&sim->state.random) < 0.5))
        quest->work_left *= dr_random_unit(&sim->state.random);
    if (quest->marker >= 0)
        quest->checkpoint = checkpoint;
}

/* A standing bot at the end of the trail, or NULL; also NULL if it must wait for the others. */
static sim_bot *find_worker(dr_sim *sim, bool everyone) {
    sim_bot *worker = NULL;
    SIM_EACH(sim_bot, bot, sim->state.bots) {
        if (bot->condition != SIM_STANDING)
            continue;
        bool there = dr_sim_distance_left(sim, bot) <= sim_reach(sim);
        if (everyone && !there && !bot->walker.lost)
            return NULL;
        if (there && !worker)
            worker = bot;
    }
    return worker;
}

static void leave_goal(dr_sim *sim, const sim_bot *worker) {
    sim_quest *quest = &sim->state.quest;
    if (quest->marker >= 0 && DR_PUSH(&sim->memory, quest->visited))
        quest->visited.items[quest->visited.count - 1] = (uint32_t)quest->marker;
    dr_sim_resume_quest(sim, worker->walker.at);
}

static void complete_goal(dr_sim *sim, sim_bot *worker, const sim_objective *objective) {
    sim_quest *quest = &sim->state.quest;
    bool earned = quest->trail.count > 2 || (objective && objective->seconds.high > 0);
    leave_goal(sim, worker);
    if (!objective)
        return;
    quest->done++;
    quest->achieved = quest->achieved || earned;
    sim->state.totals.objectives += earned;
    dr_sim_apply(sim, worker, &objective->effect);
}

void dr_sim_step_quest(dr_sim *sim, double dt) {
    sim_quest *quest = &sim->state.quest;
    const sim_objective *objective = current_objective(sim);
    sim_bot *worker = quest->has_goal ? find_worker(sim, objective && objective->everyone) : NULL;
    if (worker && quest->cut_off) {
        quest->stalled_for += dt;
        if (!objective || quest->stalled_for >= objective->patience)
            leave_goal(sim, worker);
        else if (sim->state.time >= quest->replan_at)
            plan_trail(sim, worker->walker.at);
    } else if (worker) {
        quest->work_left -= worker->fighting ? dt / 2 : dt;
        if (quest->work_left <= 0)
            complete_goal(sim, worker, objective);
    }
    if (!quest->has_goal && sim->state.time >= quest->set_out_at)
        choose_goal(sim);
}

/* After a fight or an errand, a bot rejoins the trail where it is nearest. */
static void rejoin_trail(dr_sim *sim, sim_bot *bot) {
    const sim_route *trail = &sim->state.quest.trail;
    double least = HUGE_VAL;
    uint32_t end = bot->progress + SHORTCUT_WAYPOINTS;
    for (uint32_t i = bot->progress; i < end && i < trail->count; i++) {
        dr_point point = sim_waypoint(trail, i);
        double distance = dr_distance(bot->walker.at, point);
        if (i == bot->progress && distance < 2 * sim->terrain.spacing)
            return;
        if (distance < least && !(sim_flags(&sim->terrain, point) & DIRECTOR_CELL_DOOR)) {
            least = distance;
            bot->progress = i;
        }
        if (sim_flags(&sim->terrain, point) & DIRECTOR_CELL_BLOCKED)
            return;
    }
}

/* Whether the trail's next point can be walked to, once a door in it is opened. */
static bool clear_the_way(dr_sim *sim, sim_bot *bot, dr_point next) {
    uint8_t flags = sim_flags(&sim->terrain, next);
    if (!(flags & DIRECTOR_CELL_BLOCKED))
        return true;
    if ((flags & DIRECTOR_CELL_DOOR) && sim->settings->opens_doors)
        dr_sim_note(sim, director_set_door(sim->match, SIM_XYZ(next), true));
    else if (bot->progress == 0)
        bot->progress++;
    else
        plan_trail(sim, bot->walker.at);
    return false;
}

void dr_sim_follow_trail(dr_sim *sim, sim_bot *bot, double distance) {
    const sim_quest *quest = &sim->state.quest;
    if (!quest->has_goal)
        return;
    if (quest->trail.count == 0) {
        dr_sim_walk(sim, &bot->walker, quest->goal, distance, SIM_LOCAL_SEARCH);
        return;
    }
    rejoin_trail(sim, bot);
    while (distance > 0) {
        uint32_t last = quest->trail.count - 1;
        dr_point next = sim_waypoint(&quest->trail, bot->progress < last ? bot->progress : last);
        if (!clear_the_way(sim, bot, next))
            return;
        uint32_t budget = bot->walker.lost ? SIM_LOCAL_SEARCH : SIM_WIDE_SEARCH;
        bot->walker.may_drop = true;
        distance = dr_sim_walk(sim, &bot->walker, next, distance, budget);
        bot->walker.may_drop = false;
        if (bot->progress >= last)
            return;
        bot->progress += distance > 0;
    }
}
