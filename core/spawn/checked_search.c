/* A batch has several checks open at once, so that a late answer costs a mob a step or two and not
 * a step for each member. An open check reserves its place and nothing else: caps and credits are
 * consulted when the spawn is made. */
#include "core/spawn/checked_search.h"

#include "core/spawn/population.h"

#define STRETCH 1.25
enum { MOST_CHECKS_OF_A_BATCH = 64 };

static bool belongs_to(const dr_open_check *check, const dr_checked_search *search) {
    return !check->agent && !check->cancelled && check->ticket == search->batch->ticket &&
           check->kind == search->kind->is.name;
}

static uint32_t count_open_checks(const dr_host_checks *checks, const dr_checked_search *search) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < checks->open.count; i++)
        count += belongs_to(&checks->open.items[i], search);
    return count;
}

static dr_open_check *first_accepted(const dr_host_checks *checks,
                                     const dr_checked_search *search) {
    for (uint32_t i = 0; i < checks->open.count; i++)
        if (checks->open.items[i].accepted && belongs_to(&checks->open.items[i], search))
            return &checks->open.items[i];
    return NULL;
}

/* A group gathers where its first member went, so the rest wait until the host has accepted that.
 */
static bool is_placing_its_first(const dr_checked_search *search) {
    return !search->pinned && !search->batch->has_anchor;
}

/* Each refusal adds a spare check, so the rounds of a refused search double. */
static uint32_t checks_wanted(const dr_checked_search *search, const dr_check_backoff *backoff) {
    const dr_batch *batch = search->batch;
    double members = is_placing_its_first(search) ? 1 : fmin(batch->owed, search->most);
    if (batch->allowance)
        members = fmin(members, batch->allowance);
    double spare = backoff && !search->pinned ? backoff->refusals : 0;
    return (uint32_t)fmin(members + spare, MOST_CHECKS_OF_A_BATCH);
}

/* Whether the refusal of every open check of the kind, in any batch, would start its wait. */
static bool is_out_of_patience(const dr_spawn_scope *scope, const dr_check_backoff *backoff) {
    const dr_host_checks *checks = &scope->population->checks;
    uint32_t count = backoff->refusals;
    for (uint32_t i = 0; i < checks->open.count; i++) {
        const dr_open_check *check = &checks->open.items[i];
        count += !check->agent && !check->cancelled && check->kind == backoff->kind;
    }
    return count >= dr_check_patience(scope);
}

static bool still_holds(const dr_spawn_scope *scope, const dr_checked_search *search,
                        const dr_open_check *check, int64_t *budget, dr_spot *spot) {
    dr_surroundings surroundings = dr_batch_surroundings(scope, search->batch);
    surroundings.excludes = NULL;
    dr_placement_query query = dr_batch_aimed_query(scope, search->batch, search->query);
    query.pinned_within = search->pinned ? scope->space->spacing : 0;
    /* A formation may be wider than the active area. */
    if (check->distance > surroundings.area.radius) {
        surroundings.area.walk *= STRETCH * check->distance / surroundings.area.radius;
        surroundings.area.radius = STRETCH * check->distance;
    }
    return dr_search_confirm(&surroundings, &query, check->position, budget, spot);
}

/* With `is_fresh`, `spot` has just been found and asked about, and nothing has moved since. */
static bool use_accepted(const dr_spawn_scope *scope, dr_checked_search *search,
                         dr_open_check *accepted, bool is_fresh, int64_t *budget, dr_spot *spot) {
    dr_open_check check = dr_open_check_take(&scope->population->checks, accepted);
    bool held = (is_fresh && dr_distance_squared(check.position, spot->position) == 0) ||
                still_holds(scope, search, &check, budget, spot);
    dr_host_checks_note_outcome(scope, &check, held);
    if (held && is_placing_its_first(search))
        search->batch->ticket = 0;
    search->batch->searching &= !held;
    search->marker = check.marker;
    return held;
}

static void starve_for_the_host(const dr_spawn_scope *scope, dr_batch *batch,
                                const dr_check_backoff *backoff) {
    uint32_t refused[DR_REFUSAL_COUNT] = {0};
    if (backoff->unanswered)
        refused[DR_REFUSED_AWAITED] = 1;
    else
        refused[DR_REFUSED_BY_HOST] = dr_check_patience(scope);
    dr_batch_starve(batch, refused, dr_now(&scope->services));
    batch->backoff_until = backoff->until;
    batch->has_anchor = batch->searching = false;
    batch->ticket = 0;
}

/* Finding nothing more is not starvation while an answer is awaited. */
static bool find_another(const dr_spawn_scope *scope, dr_checked_search *search, int64_t *budget,
                         dr_spot *spot) {
    dr_batch *batch = search->batch, before = *batch;
    if (search->find(scope, search, budget, spot))
        return true;
    bool gave_up = batch->backoff_until != before.backoff_until;
    if (gave_up && search->open) {
        *batch = before;
        batch->searching = false;
        batch->wait = DR_WAIT_HOST;
    } else if (gave_up) {
        batch->ticket = 0;
    }
    return false;
}

static bool ask_about_spot(const dr_spawn_scope *scope, const dr_checked_search *search,
                           const dr_spot *spot) {
    dr_batch *batch = search->batch;
    if (!batch->ticket)
        batch->ticket = scope->population->checks.issued + 1;
    dr_open_check check = {.asked = spot->position,
                           .ticket = batch->ticket,
                           .clearance = dr_check_clearance(scope->space, &search->query),
                           .distance = spot->nearest,
                           .marker = search->marker};
    return dr_host_ask(scope, search->kind, check,
                       dr_players_living_id(scope->players, spot->viewer),
                       search->query.force) != 0;
}

bool dr_checked_search_run(const dr_spawn_scope *scope, dr_checked_search *search, int64_t *budget,
                           dr_spot *spot) {
    if (!dr_host_is_asked(&scope->services))
        return search->find(scope, search, budget, spot);
    dr_host_checks *checks = &scope->population->checks;
    dr_batch *batch = search->batch;
    for (bool is_fresh = false;;) {
        dr_open_check *accepted = first_accepted(checks, search);
        batch->wait = batch->starving ? DR_WAIT_NO_CELL : DR_WAIT_HOST;
        if (accepted && *budget <= 0 && !is_fresh)
            return false;
        if (accepted && use_accepted(scope, search, accepted, is_fresh, budget, spot))
            return true;
        if (accepted)
            continue;
        const dr_check_backoff *backoff = dr_check_backoff_of(checks, search->kind->is.name);
        search->open = count_open_checks(checks, search);
        bool is_backing_off = backoff && dr_now(&scope->services) < backoff->until;
        if (is_backing_off && !search->open)
            starve_for_the_host(scope, batch, backoff);
        if (is_backing_off || search->open >= checks_wanted(search, backoff) ||
            (backoff && is_out_of_patience(scope, backoff)) || !dr_host_can_be_asked(scope) ||
            !find_another(scope, search, budget, spot) || !ask_about_spot(scope, search, spot))
            return false;
        is_fresh = true;
    }
}
