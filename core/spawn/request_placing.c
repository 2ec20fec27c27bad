/* Finds cells for a request: anywhere in the area, at a position, or on a free marker. */
#include "core/base/geometry.h"
#include "core/spawn/checked_search.h"
#include "core/spawn/population.h"

#define KEPT_FOR_FAILURES (10 * DR_SECOND)

dr_wait dr_request_obstacle(const dr_spawn_scope *scope, const dr_request *request) {
    const dr_queue *queue = DR_FIND(scope->population->queues, request->queue);
    if (queue && dr_queue_room(queue) != DR_WAIT_STEP)
        return dr_queue_room(queue);
    return dr_room_for(scope->population, &scope->services,
                       DR_FIND(scope->population->kinds, request->kind));
}

bool dr_request_prepare(const dr_spawn_scope *scope, dr_request *request) {
    if (request->batch.owed == 0 ||
        dr_batch_is_backing_off(&request->batch, dr_now(&scope->services)))
        return false;
    dr_wait wait = dr_request_obstacle(scope, request);
    if (wait != DR_WAIT_STEP)
        request->batch.wait = wait;
    return wait == DR_WAIT_STEP;
}

/* With no `spread` the first agent takes that exact cell, and the radius grows to fit the rest. */
static double spread_of(const dr_spawn_scope *scope, const dr_request *request,
                        const dr_kind *kind) {
    const dr_batch *batch = &request->batch;
    if (request->spread >= 0 || batch->placed == 0)
        return request->spread;
    return (2 + sqrt(batch->placed + batch->owed)) * kind->size * scope->space->spacing;
}

static bool find_marker(const dr_spawn_scope *scope, dr_request *request, dr_checked_search *search,
                        int64_t *budget, dr_spot *spot) {
    bool walks = search->kind->hostile && !request->items;
    dr_marker_query markers = {request->at.marker, request->spread, request->near,
                               walks ? DR_MARKERS_WITH_A_WAY : DR_MARKERS_ANY};
    dr_search_result result =
        dr_marker_search_run(scope, &request->markers, &request->batch, &request->random, &markers,
                             search->query, budget, spot);
    /* Items are dealt once. Waiting for a marker would put back each one that is picked up. */
    if (result == DR_NO_CELL && request->items && request->force)
        request->batch.owed = 0;
    search->marker = request->markers.index;
    return result == DR_FOUND;
}

/* The members that await the host's answer hold their places in the shape. */
static bool find_in_formation(const dr_spawn_scope *scope, dr_request *request,
                              const dr_checked_search *search, int64_t *budget, dr_spot *spot) {
    request->batch.placed += search->open;
    bool found = dr_formation_find(scope, request, search->query, budget, spot);
    request->batch.placed -= search->open;
    return found;
}

static bool find_spot(const dr_spawn_scope *scope, dr_checked_search *search, int64_t *budget,
                      dr_spot *spot) {
    dr_request *request = search->user;
    dr_placement_query query = search->query;
    if (request->formation.shape)
        return find_in_formation(scope, request, search, budget, spot);
    if (request->at.marker)
        return find_marker(scope, request, search, budget, spot);
    if (request->at.has_position)
        dr_pin_query(&query, scope->space, request->at.position,
                     spread_of(scope, request, search->kind));
    else if (!request->batch.aimed)
        dr_batch_aim(scope, &request->batch, &request->random, &request->from, request->near,
                     DR_FIND(scope->population->queues, request->queue), budget);
    return dr_batch_search(scope, &request->batch, &request->random, query, budget, spot);
}

static bool place_one(const dr_spawn_scope *scope, dr_request *request, int64_t *budget) {
    dr_kind *kind = DR_FIND(scope->population->kinds, request->kind);
    dr_checked_search search = {&request->batch,
                                kind,
                                dr_query_for(&scope->services, kind),
                                .pinned = request->at.marker || request->at.has_position,
                                .most = request->per_step,
                                .find = find_spot,
                                .user = request};
    search.query.force = request->force;
    dr_spot spot;
    if (!dr_request_prepare(scope, request) ||
        !dr_checked_search_run(scope, &search, budget, &spot))
        return false;
    *budget -= DR_WORK_PER_SPAWN;
    dr_agent agent = dr_agent_of(kind, DR_FIND(scope->population->queues, request->queue), &spot,
                                 &request->batch);
    agent.rule = request->rule;
    agent.tag = request->tag;
    agent.variant = request->variant;
    agent.request = request->serial;
    agent.keep = request->keep;
    agent.forced = request->force;
    agent.pinned = search.pinned;
    /* What walks away leaves its marker free; an item holds its marker until it is gone. */
    if (request->at.marker && !request->formation.shape && (request->items || !kind->hostile))
        agent.marker = (int32_t)search.marker;
    if (!dr_spawn(scope, &agent, spot.position, request->has_facing ? request->facing : NAN,
                  request->data))
        return false;
    dr_batch_count_placed(&request->batch, spot.position);
    request->kept_until = dr_now(&scope->services) + KEPT_FOR_FAILURES;
    return true;
}

void dr_request_place(const dr_spawn_scope *scope, dr_request *request, int64_t *budget) {
    for (uint32_t left = dr_batch_begin_turn(&request->batch, request->per_step); left; left--)
        if (!place_one(scope, request, budget))
            break;
}
