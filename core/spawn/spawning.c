#include "core/spawn/spawning.h"

#include "core/spawn/population.h"
#include "core/spawn/sharing.h"
#include "core/spawn/starvation.h"
#include "core/spawn/turns.h"

#include <assert.h>

/* By priority; among equals, the one that has waited longest since it spawned. */
static bool goes_before(const dr_queue *a, const dr_queue *b) {
    return a->priority != b->priority ? a->priority > b->priority : a->spawned_at < b->spawned_at;
}

/* When scripts are short of budget, it goes first to the queue that has waited longest for it. */
static uint32_t longest_put_off(const dr_population *population) {
    uint32_t first = 0;
    for (uint32_t i = 1; i < population->queues.count; i++)
        if (population->queues.items[i].put_off > population->queues.items[first].put_off)
            first = i;
    return first;
}

static uint32_t prepare_queues(const dr_queue_scope *scope, dr_queue **ready) {
    dr_population *population = scope->spawn.population;
    uint32_t count = 0, total = population->queues.count, first = longest_put_off(population);
    for (uint32_t i = first; i < first + total; i++) {
        dr_queue *queue = &population->queues.items[i < total ? i : i - total];
        if (!dr_queue_prepare(scope, queue))
            continue;
        uint32_t at = count++;
        for (; at > 0 && goes_before(queue, ready[at - 1]); at--)
            ready[at] = ready[at - 1];
        ready[at] = queue;
    }
    return count;
}

static void log_wait(const dr_queue_scope *scope, dr_queue *queue) {
    dr_wait wait = queue->batch.wait;
    if (wait == DR_WAIT_TIMER || wait == DR_WAIT_SEARCHING || wait == DR_WAIT_HOST ||
        wait == DR_WAIT_TURN || wait == queue->logged)
        return;
    queue->logged = wait;
    if (wait != DR_WAIT_SPAWNED)
        dr_decide(&scope->spawn.services,
                  (dr_decision){DR_DECIDED_WAIT, queue->actor.is.name, 0, dr_wait_code(wait)});
}

/* A formation should arrive together, so it may use the work that the others have left. */
static void go_on_with_formations(const dr_spawn_scope *scope, int64_t budget) {
    for (uint32_t i = 0; i < scope->population->requests.list.count && budget > 0; i++) {
        dr_request *request = &scope->population->requests.list.items[i];
        if (request->formation.shape && request->per_step == DR_MAX_BATCH &&
            request->batch.failures == 0)
            dr_request_place(scope, request, &budget);
    }
}

void dr_spawning_step(const dr_queue_scope *scope) {
    assert(scope->spawn.players->living > 0);
    assert(scope->spawn.population->queues.count <= DR_MAX_QUEUES);
    dr_queue *queues[DR_MAX_QUEUES];
    uint32_t queue_count = prepare_queues(scope, queues);
    dr_team_cache team;
    team.viewer_count = team.gathering = 0;
    dr_findings_clear(&team.findings);
    team.has_parties = false;
    scope->spawn.population->team = &team;
    go_on_with_formations(&scope->spawn, dr_take_turns(scope, queues, queue_count));
    scope->spawn.population->team = NULL;
    dr_watch_area(&scope->spawn);
    for (uint32_t i = 0; i < scope->spawn.population->queues.count; i++) {
        dr_watch_for_starvation(&scope->spawn, &scope->spawn.population->queues.items[i]);
        log_wait(scope, &scope->spawn.population->queues.items[i]);
    }
}
