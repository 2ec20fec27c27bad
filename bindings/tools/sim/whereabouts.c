/* Guesses how far through its objectives a team is, from where it stands and what it has posted. */
#include "bindings/tools/sim/game.h"

#include <string.h>

enum { LOOK_AHEAD = 3 }; /* waypoints */

/* Leaves the way in the quest's trail. Where it is cut off, the rest is taken to be straight. */
static double walk_between(dr_sim *sim, dr_point from, dr_point to) {
    sim_route *route = &sim->state.quest.trail;
    double length = 0;
    route->count = 0;
    dr_sim_find_route(&sim->terrain, (sim_search){from, to, SIM_WIDE_SEARCH, true}, route);
    for (uint32_t i = 0; i < route->count; from = sim_waypoint(route, i++))
        length += dr_distance(from, sim_waypoint(route, i));
    return length + dr_distance(from, to);
}

/* How far out of its way the team would be, if it were going from one point to the other. Facing
 * the wrong way counts for a little, which tells a leg from its return. */
static double detour(dr_sim *sim, const sim_walker *leader, dr_point from, dr_point to) {
    const sim_route *route = &sim->state.quest.trail;
    double extra = walk_between(sim, from, leader->at) - walk_between(sim, from, to);
    extra += walk_between(sim, leader->at, to);
    dr_point ahead = route->count > LOOK_AHEAD ? sim_waypoint(route, LOOK_AHEAD) : to;
    double along =
        (ahead.x - leader->at.x) * leader->heading_x + (ahead.y - leader->at.y) * leader->heading_y;
    return extra + (along < 0 ? sim_reach(sim) : 0);
}

static bool has_one_marker(const dr_sim *sim, const sim_objective *objective) {
    size_t index = 0;
    dr_sim_next_marker(sim, objective->markers, &index);
    index++;
    return !objective->kind && !dr_sim_next_marker(sim, objective->markers, &index);
}

/* How many of an objective's markers are done, if it counts them in a fact; otherwise -1. */
static double counted_done(dr_sim *sim, const sim_objective *objective) {
    for (uint32_t i = 0; i < objective->effect.add.count; i++) {
        const sim_term *term = &objective->effect.add.items[i];
        if (!term->fact.personal && term->range.low == 1 && term->range.high == 1)
            return fmax(dr_sim_get_number(sim, NULL, &term->fact) -
                            director_as_number(&term->fact.initial, 0),
                        0);
    }
    return -1;
}

/* Takes them to be the ones that bots would have chosen. Gives whether any is left. */
static bool pass_done_markers(dr_sim *sim, const sim_objective *objective, double done) {
    sim_quest *quest = &sim->state.quest;
    int32_t marker = -1;
    while (quest->done < objective->count && (marker = dr_sim_choose_marker(sim, objective)) >= 0) {
        if (quest->done >= done || !DR_PUSH(&sim->memory, quest->visited))
            return true;
        quest->visited.items[quest->done++] = (uint32_t)marker;
        quest->checkpoint = sim_place_of(director_level_marker(sim->terrain.level, marker));
    }
    quest->done = quest->visited.count = 0;
    return false;
}

/* What the events say of the objectives. */
typedef struct clues {
    const director_value *history;
    const director_value *heard; /* the events that rules are triggered by */
    dr_point team;
    int32_t latest; /* the objective that was done last, or -1 */
} clues;

static bool shares_its_event(const dr_sim *sim, const sim_objective *objective) {
    for (uint32_t i = 0; i < sim->settings->objective_count; i++) {
        const sim_objective *other = &sim->settings->objectives[i];
        if (other != objective && other->effect.post &&
            strcmp(other->effect.post, objective->effect.post) == 0)
            return true;
    }
    return false;
}

/* Whether the team cannot have gone past it without an event of its own. A game can be relied on
 * to post an event that it has posted before, or that the rules wait for. */
static bool is_announced(const dr_sim *sim, const clues *known, uint32_t index) {
    const sim_objective *objective = &sim->settings->objectives[index];
    const char *event = objective->effect.post;
    if (!event || objective->effect.when.count > 0 || shares_its_event(sim, objective))
        return false;
    for (size_t i = 0; i < director_item_count(known->heard); i++)
        if (strcmp(director_as_string(director_item(known->heard, i), ""), event) == 0)
            return true;
    return sim_latest(known->history, event) >= 0;
}

static int32_t latest_done(const dr_sim *sim, const clues *known) {
    int32_t latest = -1;
    double when = -1;
    for (uint32_t i = 0; i < sim->settings->objective_count; i++) {
        const char *event = sim->settings->objectives[i].effect.post;
        if (is_announced(sim, known, i) && sim_latest(known->history, event) > when) {
            when = sim_latest(known->history, event);
            latest = (int32_t)i;
        }
    }
    return latest;
}

/* Since the latest objective, to finish the round and get back to where it is. */
static bool has_had_time_to_go_round(dr_sim *sim, const clues *known) {
    const sim_objective *objectives = sim->settings->objectives,
                        *latest = objectives + known->latest;
    const director_marker *from = dr_sim_nearest_marker(sim, latest->markers, known->team);
    const director_marker *last = dr_sim_nearest_marker(
        sim, objectives[sim->settings->objective_count - 1].markers, known->team);
    if (!from || !last)
        return true;
    dr_point again = sim->settings->after == SIM_RESTART ? dr_sim_start(sim) : sim_place_of(last);
    double seconds = sim->state.time - sim_latest(known->history, latest->effect.post);
    return seconds * sim->settings->bots[0].speed * SIM_WIDEST_MISJUDGING >=
           dr_distance(sim_place_of(from), sim_place_of(last)) + dr_distance(again, known->team);
}

/* The team is past the latest objective, or still at it if it has several markers, and has passed
 * no other that is announced. After the last one, it begins again. */
static bool is_possible(dr_sim *sim, const clues *known, uint32_t index) {
    uint32_t count = sim->settings->objective_count;
    if (known->latest == (int32_t)index && !has_one_marker(sim, &sim->settings->objectives[index]))
        return true;
    for (uint32_t i = (uint32_t)(known->latest + 1) % count; i != index; i = (i + 1) % count)
        if (is_announced(sim, known, i))
            return false;
    return (int32_t)index > known->latest || has_had_time_to_go_round(sim, known);
}

/* A place says nothing of how many of several markers have been visited, so the guess goes past
 * such an objective only if a fact or a later event says that it is done. */
void dr_sim_guess_objective(dr_sim *sim, const sim_walker *leader, const director_value *history) {
    sim_quest *quest = &sim->state.quest;
    const director_value *settings = NULL;
    dr_sim_note(sim, director_query(sim->match, "settings", NULL, &settings));
    clues known = {history, director_field(settings, "events"), leader->at};
    known.latest = latest_done(sim, &known);
    dr_point set_out_from = quest->checkpoint = dr_sim_start(sim);
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < sim->settings->objective_count; i++) {
        const sim_objective *objective = &sim->settings->objectives[i];
        const director_marker *marker = dr_sim_nearest_marker(sim, objective->markers, leader->at);
        double done = counted_done(sim, objective);
        if (!marker || (done > 0 && !pass_done_markers(sim, objective, done)))
            continue;
        bool possible = done > 0 || is_possible(sim, &known, i);
        double extra = done > 0   ? -HUGE_VAL
                       : possible ? detour(sim, leader, quest->checkpoint, sim_place_of(marker))
                                  : HUGE_VAL;
        if (extra < least - sim_reach(sim) / 2) {
            least = extra;
            quest->objective = i;
            set_out_from = quest->checkpoint;
        }
        if (done >= 0 || (possible && !has_one_marker(sim, objective)))
            break;
        quest->checkpoint = sim_place_of(marker);
    }
    quest->checkpoint = set_out_from;
    quest->achieved = quest->objective > 0 || quest->done > 0;
    quest->trail.count = 0;
}
