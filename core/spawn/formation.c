#include "core/spawn/formation.h"

#include "core/placement/beside.h"
#include "core/space/level_index.h"
#include "core/spawn/population.h"

#include <math.h>

#define WHOLE_TURN 6.283185307179586
#define GOLDEN_ANGLE 2.399963229728653
/* A cluster's radius in bodies, for each square root of its count. This leaves a few gaps. */
#define CLUSTER_PACKING 0.65

/* One of the markers with that tag or name, the same for the whole request; or NULL. */
static const director_marker *centre_marker(const dr_spawn_scope *scope, dr_request *request) {
    const char *tag = dr_services_name(&scope->services, request->at.marker);
    dr_labelled tagged = dr_markers_labelled(scope->space->level, tag);
    if (request->markers.rank < 0 && tagged.count) {
        request->markers.index =
            tagged.items[dr_random_below(&request->random, tagged.count)].index;
        request->markers.rank = 0;
    }
    return request->markers.rank < 0 ? NULL : dr_space_marker(scope->space, request->markers.index);
}

static const dr_player *centre_player(const dr_spawn_scope *scope, dr_request *request,
                                      int64_t *budget) {
    dr_batch *batch = &request->batch;
    const dr_player *player = dr_players_find(scope->players, batch->near);
    if (!batch->aimed || !player || !player->alive)
        dr_batch_aim(scope, batch, &request->random, &request->from, request->near,
                     DR_FIND(scope->population->queues, request->queue), budget);
    batch->allowance = 0; /* a formation is not shared out among parties */
    return dr_players_find(scope->players, batch->near);
}

static double draw_bearing(dr_request *request, const dr_player *player) {
    if (request->batch.direction == DR_ANYWHERE)
        return dr_random_unit(&request->random) * WHOLE_TURN;
    double ahead = player->heading_x != 0 || player->heading_y != 0
                       ? dr_atan2(player->heading_y, player->heading_x)
                       : fmod(player->facing, WHOLE_TURN);
    return request->batch.direction == DR_AHEAD ? ahead : ahead + WHOLE_TURN / 2;
}

/* The least distance that is out of the player's view in every direction. */
static double just_out_of_view(const dr_spawn_scope *scope, const dr_player *player) {
    director_view view = dr_view_or_default(player->view, scope->area);
    double corner =
        dr_hypot(view.width / 2 + fabs(view.offset_x), view.height / 2 + fabs(view.offset_y));
    double seen = fmax(fmax(scope->area->min, scope->area->sight), corner);
    return fmin(seen + 2 * scope->space->spacing, scope->area->radius);
}

static double given_or(double length, double fallback) {
    return length >= 0 ? length : fallback;
}

static dr_point step_from(dr_point from, double angle, double length) {
    return (dr_point){from.x + length * dr_cos(angle), from.y + length * dr_sin(angle), from.z};
}

/* `body` is a member's width. `clear` is how far from the centre the shape keeps by default. */
static dr_point place_in_shape(const dr_formation *formation, uint32_t member, dr_point centre,
                               double body, double clear) {
    double count = formation->count, along = (member + 0.5) / count - 0.5;
    if (formation->shape == DR_RING || formation->shape == DR_ARC) {
        double width = formation->shape == DR_RING ? WHOLE_TURN : formation->angle;
        return step_from(centre, formation->bearing + along * width,
                         given_or(formation->radius, clear > 0 ? clear : count * body / width));
    }
    if (formation->shape == DR_LINE)
        return step_from(
            step_from(centre, formation->bearing, given_or(formation->distance, clear)),
            formation->bearing + WHOLE_TURN / 4, along * given_or(formation->length, count * body));
    double radius = given_or(formation->radius, CLUSTER_PACKING * sqrt(count) * body);
    double distance = given_or(formation->distance, clear > 0 ? clear + radius : 0);
    return step_from(step_from(centre, formation->bearing, distance), member * GOLDEN_ANGLE,
                     radius * sqrt(member / count));
}

static bool find_in_shape(const dr_spawn_scope *scope, dr_request *request,
                          dr_placement_query query, int64_t *budget, dr_spot *spot) {
    dr_surroundings surroundings = dr_batch_surroundings(scope, &request->batch);
    if (!request->batch.searching && dr_find_beside(&surroundings, &query, budget, spot))
        return true;
    /* The search begins even if that spent the budget, so that the next step does not repeat it. */
    int64_t share = *budget > 0 ? *budget : 1, given = share;
    bool found = dr_batch_search(scope, &request->batch, &request->random, query, &share, spot);
    *budget -= given - share;
    /* One member's bad place must not hold up the rest. */
    if (!found && !request->batch.searching)
        request->formation.turn = (request->formation.turn + 1) % request->formation.count;
    return found;
}

bool dr_formation_find(const dr_spawn_scope *scope, dr_request *request, dr_placement_query query,
                       int64_t *budget, dr_spot *spot) {
    dr_formation *formation = &request->formation;
    request->batch.wait = request->batch.starving ? DR_WAIT_NO_CELL : DR_WAIT_SEARCHING;
    if (*budget <= 0)
        return false;
    const dr_player *player = centre_player(scope, request, budget);
    const director_marker *marker = request->at.marker ? centre_marker(scope, request) : NULL;
    if (request->at.marker && !marker) {
        dr_batch_lacks_marker(scope, &request->batch, query.kind, request->at.marker);
        return false;
    }
    if (!formation->has_bearing)
        formation->bearing = draw_bearing(request, player);
    formation->has_bearing = true;
    bool about_place = marker || request->at.has_position;
    dr_point centre = marker        ? dr_marker_position(marker)
                      : about_place ? request->at.position
                                    : player->position;
    double body = query.size * scope->space->spacing;
    query.has_anchor = true;
    query.anchor =
        place_in_shape(formation, (request->batch.placed + formation->turn) % formation->count,
                       centre, body, about_place ? 0 : just_out_of_view(scope, player));
    if (!dr_point_is_valid(query.anchor))
        query.anchor = centre;
    if (about_place)
        query.pinned_within =
            fmax(given_or(request->spread, (2 + sqrt(formation->count)) * body), body / 4);
    return find_in_shape(scope, request, query, budget, spot);
}

void dr_formation_visit(dr_formation *formation, dr_visitor *visitor) {
    if (!visitor->reading && formation->shape == DR_NO_SHAPE)
        return;
    dr_visit_enter(visitor, "formation");
    dr_visit_count(visitor, "shape", &formation->shape, DR_CLUSTER);
    dr_visit_count(visitor, "count", &formation->count, DR_MAX_BATCH);
    dr_visit_count(visitor, "turn", &formation->turn, DR_MAX_BATCH);
    dr_visit_number(visitor, "radius", &formation->radius, -1, DR_MAX_COORDINATE);
    dr_visit_number(visitor, "length", &formation->length, -1, DR_MAX_COORDINATE);
    dr_visit_number(visitor, "distance", &formation->distance, -1, DR_MAX_COORDINATE);
    dr_visit_number(visitor, "angle", &formation->angle, 0, 7);
    dr_visit_flag(visitor, "has_bearing", &formation->has_bearing);
    dr_visit_number(visitor, "bearing", &formation->bearing, -DR_MAX_AMOUNT, DR_MAX_AMOUNT);
    if (formation->shape != DR_NO_SHAPE && formation->count == 0)
        dr_visit_fail(visitor, "formation", "has no members");
    dr_visit_leave(visitor);
}
