/* Places a queue's firing: picks each kind, pays for it and finds it a cell. */
#include "core/spawn/checked_search.h"
#include "core/spawn/picking.h"
#include "core/spawn/population.h"
#include "core/spawn/sharing.h"

#include <math.h>

static void aim(const dr_queue_scope *scope, dr_queue *queue, int64_t *budget) {
    dr_answer answer = {0};
    if (queue->near)
        dr_invoke(&scope->caller, &(dr_call){&queue->actor, queue->near, "near", DR_WANT_PLAYER},
                  &answer);
    dr_batch_aim(&scope->spawn, &queue->batch, &queue->actor.placing, &queue->from,
                 answer.given ? answer.player : DIRECTOR_NOBODY, queue, budget);
}

static bool has_stock(void *user, double flow) {
    return dr_stock_left(user, dr_stock_stretch(user, flow)) > 0;
}

/* Whether a search that failed met no place with stock that a moment could make fair. */
static bool met_no_stock(const uint32_t *refused) {
    static const dr_refusal passing[] = {
        DR_REFUSED_IN_VIEW,     DR_REFUSED_TAKEN,     DR_REFUSED_AVOIDED, DR_REFUSED_VETOED,
        DR_REFUSED_SEEN_LATELY, DR_REFUSED_SOON_SEEN, DR_REFUSED_BY_HOST, DR_REFUSED_AWAITED};
    for (size_t i = 0; i < DR_COUNT_OF(passing); i++)
        if (refused[passing[i]])
            return false;
    return refused[DR_REFUSED_FLOW] > 0;
}

static bool find_in_stock(const dr_spawn_scope *scope, dr_queue *queue, dr_placement_query query,
                          int64_t *budget, dr_spot *spot) {
    dr_batch *batch = &queue->batch;
    dr_time now = dr_now(&scope->services);
    if (dr_stock_is_cleared(&queue->stock, scope->players, now)) {
        batch->searching = batch->starving = false;
        batch->wait = DR_WAIT_NO_STOCK;
        return false;
    }
    bool found = dr_batch_search(scope, batch, &queue->actor.placing, query, budget, spot);
    if (batch->starving && batch->backoff_until > now && met_no_stock(batch->refused))
        dr_stock_note_cleared(&queue->stock, scope->players, now);
    return found;
}

static bool find_for_queue(const dr_spawn_scope *scope, dr_checked_search *search, int64_t *budget,
                           dr_spot *spot) {
    dr_queue *queue = search->user;
    if (!queue->at && search->query.accepts_flow)
        return find_in_stock(scope, queue, search->query, budget, spot);
    if (!queue->at)
        return dr_batch_search(scope, &queue->batch, &queue->actor.placing, search->query, budget,
                               spot);
    dr_marker_query markers = {
        queue->at, queue->spread, queue->near ? queue->batch.near : DIRECTOR_NOBODY,
        search->kind->hostile ? DR_MARKERS_NEARBY : DR_MARKERS_ANY, .needs_a_way = true};
    dr_search_result result =
        dr_marker_search_run(scope, &queue->markers, &queue->batch, &queue->actor.placing, &markers,
                             search->query, budget, spot);
    search->marker = queue->markers.index;
    return result == DR_FOUND;
}

static bool queue_place_one(const dr_queue_scope *scope, dr_queue *queue, dr_kind *kind,
                            int64_t *budget) {
    dr_batch *batch = &queue->batch;
    bool stocked = !isnan(queue->stock.density.low);
    dr_placement_query query = dr_query_for(&scope->spawn.services, kind);
    query.accepts_flow = stocked ? has_stock : NULL;
    dr_stock stock = dr_queue_scaled_stock(queue);
    query.accepts_user = &stock;
    dr_checked_search search = {batch,
                                kind,
                                query,
                                .pinned = queue->at != 0,
                                .most =
                                    (uint32_t)fmin(queue->per_step, queue->cap_now - queue->alive),
                                .find = find_for_queue,
                                .user = queue};
    dr_spot spot;
    if (!dr_checked_search_run(&scope->spawn, &search, budget, &spot))
        return false;
    *budget -= DR_WORK_PER_SPAWN;
    dr_agent agent = dr_agent_of(kind, queue, &spot, batch);
    agent.tag = queue->tag;
    if (queue->at && !kind->hostile)
        agent.marker = (int32_t)search.marker;
    dr_queue_price(queue, &agent);
    agent.stretch = stocked ? dr_stock_stretch(&queue->stock, spot.flow) : -1;
    if (!dr_spawn(&scope->spawn, &agent, spot.position, NAN, 0))
        return false;
    dr_stock_take(&queue->stock, dr_services_memory(&scope->spawn.services), agent.stretch);
    dr_queue_pay(queue, &agent);
    if (!batch->has_anchor)
        dr_note_delivery(&scope->spawn, queue, spot.position);
    dr_batch_count_placed(batch, spot.position);
    return true;
}

/* False when the batch can go no further, whether for this step or for good. */
static bool advance(const dr_queue_scope *scope, dr_queue *queue, int64_t *budget) {
    dr_batch *batch = &queue->batch;
    dr_kind *kind = dr_queue_pick(scope, queue);
    if (kind && dr_queue_room(queue) != DR_WAIT_STEP) {
        batch->wait = dr_queue_room(queue);
        kind = NULL;
    }
    if (!kind) {
        batch->owed = 0;
        return false;
    }
    if (!batch->aimed)
        aim(scope, queue, budget);
    return queue_place_one(scope, queue, kind, budget);
}

void dr_queue_place(const dr_queue_scope *scope, dr_queue *queue, int64_t *budget) {
    dr_batch *batch = &queue->batch;
    bool counted = batch->placed > 0;
    for (uint32_t left = dr_batch_begin_turn(batch, queue->per_step); batch->owed && left; left--)
        if (!advance(scope, queue, budget) || dr_queue_lacks_budget(scope, queue))
            break;
    if (!counted && batch->placed)
        dr_queue_count_firing(scope, queue);
    if (batch->owed == 0)
        dr_batch_end(batch);
}
