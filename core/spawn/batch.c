#include "core/spawn/batch.h"

#include "core/base/geometry.h"
#include "core/spawn/population.h"
#include "core/spawn/sharing.h"

#include <assert.h>
#include <string.h>

#define BACKOFF_AFTER_NO_CELL (DR_SECOND / 2)
#define FAILURES_FORGOTTEN_AFTER (10 * DR_SECOND)
enum { MAX_DOUBLINGS = 5, PLACED_TO_RECOVER = 4 };
/* In a larger batch, looking from the anchor outward for each member would be most of the work.
 * With more than PACED members a step, the first have had no time to make room for the rest. */
enum { LARGE_BATCH = 64, PACED = 16 };

const char *dr_wait_code(dr_wait wait) {
    static const char *const codes[] = {
        "waiting",   "spawned", "timer",        "nobody_alive", "failed",  "closed",  "when",
        "cap",       "respawn", "global_limit", "kind_limit",   "no_kind", "credits", "no_stock",
        "searching", "no_cell", "no_marker",    "host",         "retry",   "turn"};
    _Static_assert(DR_COUNT_OF(codes) == DR_WAIT_TURN + 1, "one code for each dr_wait");
    return codes[wait];
}

void dr_batch_end(dr_batch *batch) {
    batch->owed = batch->placed = batch->allowance = 0;
    batch->ticket = 0;
    batch->passed_over = batch->flood_lease = 0;
    batch->aimed = batch->has_anchor = batch->searching = batch->gathering = batch->starving =
        false;
}

static dr_direction draw_direction(dr_random *random, const dr_from *from) {
    double total = from->weights[DR_ANYWHERE] + from->weights[DR_AHEAD] + from->weights[DR_BEHIND];
    double draw = dr_random_unit(random) * total;
    if (draw < from->weights[DR_AHEAD])
        return DR_AHEAD;
    return draw < from->weights[DR_AHEAD] + from->weights[DR_BEHIND] ? DR_BEHIND : DR_ANYWHERE;
}

void dr_batch_aim(const dr_spawn_scope *scope, dr_batch *batch, dr_random *random,
                  const dr_from *from, director_player_id near, const dr_queue *queue,
                  int64_t *budget) {
    const dr_player *player = dr_players_find(scope->players, near);
    batch->direction = (int32_t)draw_direction(random, from);
    batch->allowance = 0;
    batch->near = player && player->alive
                      ? near
                      : dr_least_served(scope, random, queue, &batch->allowance, budget);
    batch->aimed = true;
}

dr_placement_query dr_query_for(const dr_services *services, const dr_kind *kind) {
    return (dr_placement_query){.kind = dr_services_name(services, kind->is.name),
                                .size = kind->size,
                                .body = kind->body,
                                .only = kind->only,
                                .forbid = kind->forbid,
                                .favour = kind->favour};
}

static uint32_t viewer_index(const dr_players *players, director_player_id id) {
    uint32_t viewer = 0;
    for (uint32_t i = 0; i < players->list.count; i++) {
        if (players->list.items[i].alive && players->list.items[i].id == id)
            return viewer;
        viewer += players->list.items[i].alive;
    }
    return 0;
}

void dr_pin_query(dr_placement_query *query, const dr_space *space, dr_point point, double within) {
    query->has_anchor = true;
    query->anchor = dr_space_locate(space, point).position;
    query->pinned_within = fmax(within, space->spacing / 4);
}

dr_placement_query dr_batch_aimed_query(const dr_spawn_scope *scope, const dr_batch *batch,
                                        dr_placement_query query) {
    query.direction = (dr_direction)batch->direction;
    query.first_viewer = viewer_index(scope->players, batch->near);
    if (!query.has_anchor) {
        query.has_anchor = batch->has_anchor;
        query.anchor = batch->anchor;
    }
    return query;
}

void dr_batch_starve(dr_batch *batch, const uint32_t *refused, dr_time now) {
    memcpy(batch->refused, refused, sizeof batch->refused);
    batch->starving = true;
    batch->wait = DR_WAIT_NO_CELL;
    batch->backoff_until = now + BACKOFF_AFTER_NO_CELL;
}

/* While another waits, a lease is good for beginning one flood. */
dr_surroundings dr_batch_surroundings(const dr_spawn_scope *scope, const dr_batch *batch) {
    dr_team_cache *team = scope->population->team;
    dr_surroundings surroundings =
        team->viewer_count ? dr_surroundings_with(scope, team->viewers, team->viewer_count)
                           : dr_surroundings_of(scope, team->viewers);
    team->viewer_count = surroundings.viewer_count;
    surroundings.findings = &team->findings;
    if (!batch->flood_lease && scope->population->flood_is_held)
        surroundings.flood_rights = DR_MAY_READ_FLOOD;
    else if (batch->flood_lease != DR_UNUSED_FLOOD_LEASE && scope->population->flood_is_wanted)
        surroundings.flood_rights = DR_MAY_FILL_FLOOD;
    return surroundings;
}

static void update_flood_lease(dr_population *population, dr_batch *batch) {
    population->flood_is_held |= batch->search.has_filled;
    if (batch->search.needs_begin)
        batch->flood_lease = 0;
    else if (batch->search.has_filled)
        batch->flood_lease = DR_FLOOD_LEASE;
}

static bool is_pinned_to_anchor(const dr_batch *batch, const dr_placement_query *query) {
    return batch->has_anchor && query->pinned_within > 0 &&
           dr_distance_squared(query->anchor, batch->anchor) == 0;
}

/* A large batch that comes all at once tries each place around its anchor only once. So do
 * smaller ones, when together they are as large. */
static bool is_rushing(const dr_spawn_scope *scope, const dr_batch *batch) {
    return !batch->is_paced &&
           (dr_batch_size(batch) > LARGE_BATCH || scope->population->team->gathering > LARGE_BATCH);
}

/* After a find: where the next member goes, and whether its search goes on from this one. */
static void gather_batch(dr_batch *batch, const dr_placement_query *given, bool rushes,
                         dr_point found) {
    bool is_large = rushes || dr_batch_size(batch) > LARGE_BATCH;
    bool moves =
        rushes ? dr_search_has_left_anchor(&batch->search) : dr_search_has_strayed(&batch->search);
    batch->gathering = given->pinned_within > 0
                           ? rushes
                           : is_large && !moves && batch->has_anchor && !given->has_anchor;
    /* The old anchor has no room left, so the rest of the batch gathers here instead. */
    if (moves)
        batch->anchor = found;
    if (batch->gathering && given->pinned_within > 0)
        batch->anchor = given->anchor;
}

bool dr_batch_search(const dr_spawn_scope *scope, dr_batch *batch, dr_random *random,
                     dr_placement_query query, int64_t *budget, dr_spot *spot) {
    assert(scope->players->living > 0);
    batch->wait = batch->starving ? DR_WAIT_NO_CELL : DR_WAIT_SEARCHING;
    if (*budget <= 0)
        return false;
    batch->gathering &= query.has_anchor ? is_pinned_to_anchor(batch, &query) : batch->has_anchor;
    if (!batch->searching)
        batch->search = batch->gathering ? dr_search_after(&batch->search)
                                         : dr_search_begin(dr_random_bits(random));
    dr_placement_query aimed = dr_batch_aimed_query(scope, batch, query);
    bool rushes = is_rushing(scope, batch);
    aimed.in_bulk = rushes ? batch->owed : 0;
    dr_surroundings surroundings = dr_batch_surroundings(scope, batch);
    dr_search_result result = dr_search_run(&batch->search, &surroundings, &aimed, budget, spot);
    update_flood_lease(scope->population, batch);
    /* Places that it passed for earlier members may be free again. */
    if (result == DR_NO_CELL && batch->gathering && query.has_anchor) {
        batch->search = dr_search_begin(dr_random_bits(random));
        batch->gathering = false;
        result = DR_STILL_SEARCHING;
    }
    batch->searching = result == DR_STILL_SEARCHING;
    if (result == DR_NO_CELL) {
        dr_batch_starve(batch, batch->search.refused, dr_now(&scope->services));
        batch->has_anchor = batch->gathering = false;
    }
    if (result == DR_FOUND)
        gather_batch(batch, &query, rushes, spot->position);
    return result == DR_FOUND;
}

void dr_batch_count_placed(dr_batch *batch, dr_point position) {
    assert(batch->owed > 0);
    if (!batch->has_anchor)
        batch->anchor = position;
    batch->has_anchor = true;
    batch->starving = false;
    batch->wait = DR_WAIT_SPAWNED;
    batch->placed++;
    batch->owed--;
    if (batch->allowance && --batch->allowance == 0)
        batch->aimed = batch->has_anchor = false;
    if (batch->failures && ++batch->recovered >= PLACED_TO_RECOVER)
        batch->failures = batch->recovered = 0;
}

/* One step cannot place enough to recover, so the host always has its say first. */
uint32_t dr_batch_begin_turn(dr_batch *batch, uint32_t per_step) {
    uint32_t most = batch->failures > 1 ? 1 : batch->failures ? PLACED_TO_RECOVER - 1 : per_step;
    most = most < per_step ? most : per_step;
    batch->is_paced = most <= PACED;
    return most;
}

void dr_batch_retry(dr_batch *batch, dr_time now) {
    if (now - batch->failed_at > FAILURES_FORGOTTEN_AFTER)
        batch->failures = 0;
    if (batch->failures == 0 || (batch->failed_at != now && batch->failures <= MAX_DOUBLINGS))
        batch->failures++;
    batch->failed_at = now;
    batch->recovered = 0;
    batch->backoff_until = now + (DR_SECOND / 20 << batch->failures);
    batch->owed += batch->owed < DR_MAX_BATCH;
    /* What is placed again belongs to a firing that has already been counted. */
    batch->placed += batch->placed == 0;
}

bool dr_batch_is_backing_off(dr_batch *batch, dr_time now) {
    if (now >= batch->backoff_until)
        return false;
    if (batch->wait != DR_WAIT_NO_MARKER)
        batch->wait = batch->starving ? DR_WAIT_NO_CELL : DR_WAIT_RETRY;
    return true;
}

void dr_batch_visit(dr_batch *batch, dr_visitor *visitor) {
    dr_visit_enter(visitor, "batch");
    dr_visit_count(visitor, "owed", &batch->owed, DR_MAX_BATCH);
    dr_visit_count(visitor, "placed", &batch->placed, INT32_MAX);
    dr_visit_flag(visitor, "aimed", &batch->aimed);
    dr_visit_index(visitor, "direction", &batch->direction, 0, DR_DIRECTION_COUNT - 1);
    dr_visit_player_id(visitor, "near", &batch->near);
    dr_visit_count(visitor, "allowance", &batch->allowance, DR_MAX_BATCH);
    dr_visit_flag(visitor, "has_anchor", &batch->has_anchor);
    if (batch->has_anchor)
        dr_visit_point(visitor, "anchor", &batch->anchor);
    dr_visit_flag(visitor, "searching", &batch->searching);
    if (visitor->reading || batch->gathering)
        dr_visit_flag(visitor, "gathering", &batch->gathering);
    if (batch->searching || batch->gathering) {
        dr_visit_enter(visitor, "search");
        dr_search_visit(&batch->search, visitor);
        dr_visit_leave(visitor);
    }
    if (visitor->reading || batch->ticket)
        dr_visit_integer(visitor, "ticket", &batch->ticket, 0, DR_MAX_CHECK_ID);
    if (visitor->reading || batch->passed_over)
        dr_visit_count(visitor, "passed_over", &batch->passed_over, INT32_MAX);
    if (visitor->reading || batch->flood_lease)
        dr_visit_count(visitor, "flood_lease", &batch->flood_lease, DR_UNUSED_FLOOD_LEASE);
    dr_visit_time(visitor, "rests_until", &batch->backoff_until);
    dr_visit_time(visitor, "failed_at", &batch->failed_at);
    dr_visit_count(visitor, "failures", &batch->failures, MAX_DOUBLINGS + 1);
    dr_visit_count(visitor, "recovered", &batch->recovered, PLACED_TO_RECOVER);
    dr_visit_flag(visitor, "starving", &batch->starving);
    dr_visit_leave(visitor);
}
