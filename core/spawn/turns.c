#include "core/spawn/turns.h"

#include "core/spawn/sharing.h"

/* A share much below LEAST_SHARE would go on getting started. */
enum { REQUESTS_A_STEP = 16, LEAST_SHARE = 2000, SCRAP = 400 };

typedef struct turn {
    dr_batch *batch;
    void *owner; /* a dr_request or a dr_queue */
} turn;

typedef struct turn_order {
    turn list[DR_MAX_REQUESTS + DR_MAX_QUEUES];
    uint32_t count;
    uint32_t unserved; /* that may yet have a turn in this step */
    int64_t budget;    /* what is left */
    const dr_batch *filler;
    int64_t reserved; /* of the budget, for the batch that is filling the flood */
} turn_order;

/* Among the turns from `first` on, it goes before those that have been passed over less often. */
static void add_turn(turn_order *order, uint32_t first, turn added) {
    uint32_t at = order->count++;
    for (; at > first && order->list[at - 1].batch->passed_over < added.batch->passed_over; at--)
        order->list[at] = order->list[at - 1];
    order->list[at] = added;
}

/* A batch keeps the flood until it has put no work into it for a few turns. Then it goes to the one
 * that has waited longest. */
static void pass_flood_on(turn_order *order, dr_population *population) {
    dr_batch *holder = NULL, *heir = NULL;
    bool is_overloaded = false;
    for (uint32_t i = 0; i < order->count; i++) {
        dr_batch *batch = order->list[i].batch;
        is_overloaded |= batch->passed_over > 0;
        if (batch->flood_lease)
            batch->flood_lease = holder ? 0 : batch->flood_lease - !batch->passed_over;
        if (batch->flood_lease)
            holder = batch;
        else if (batch->searching && batch->search.waited > (heir ? heir->search.waited : 0))
            heir = batch;
    }
    if (!holder && heir) {
        holder = heir;
        holder->flood_lease = DR_UNUSED_FLOOD_LEASE;
    }
    population->flood_is_held = holder != NULL;
    population->flood_is_wanted = heir && heir != holder;
    order->filler = holder && holder->searching && holder->search.waited ? holder : NULL;
    order->reserved = order->filler ? order->budget / (is_overloaded ? 4 : 2) : 0;
}

/* An even share of what remains, so that a starved search cannot hold up those after it. */
static int64_t next_share(turn_order *order, const dr_batch *batch) {
    int64_t common = order->budget - order->reserved;
    int64_t share = common / (order->unserved ? order->unserved : 1);
    share = share > LEAST_SHARE ? share : LEAST_SHARE;
    if (batch == order->filler) {
        share += order->reserved;
        common = order->budget;
        order->reserved = 0;
        order->filler = NULL;
    }
    return share < common ? share : common;
}

static void skip_turn(dr_batch *batch) {
    batch->passed_over += batch->passed_over < INT32_MAX;
    batch->wait = batch->starving ? DR_WAIT_NO_CELL : DR_WAIT_TURN;
}

/* What a search overdraws is taken from those after it. False if there was nothing left. */
static bool serve(const dr_queue_scope *scope, turn_order *order, turn now, bool is_request) {
    int64_t share = next_share(order, now.batch), given = share;
    order->unserved -= order->unserved > 0;
    if (share <= 0)
        return false;
    uint32_t passed_over = now.batch->passed_over;
    if (is_request)
        dr_request_place(&scope->spawn, now.owner, &share);
    else
        dr_queue_place(scope, now.owner, &share);
    order->budget -= given - share;
    /* The last scrap of a budget does not count as a turn, or the same batch might always get it.
     */
    now.batch->passed_over = given < SCRAP && now.batch->searching ? passed_over : 0;
    return true;
}

/* Finding who is with whom comes out of the budget first. */
static int64_t budget_for_searches(const dr_spawn_scope *scope) {
    int64_t budget = scope->services.context->placement_budget, players = scope->players->living;
    int64_t first = (players - 1) * (players + 16) / 4;
    return budget - (first < budget / 2 ? first : budget / 2);
}

int64_t dr_take_turns(const dr_queue_scope *scope, dr_queue *const *queues, uint32_t queue_count) {
    dr_population *population = scope->spawn.population;
    turn_order order;
    order.count = 0;
    order.budget = budget_for_searches(&scope->spawn);
    for (uint32_t i = 0; i < population->requests.list.count && order.count < DR_MAX_REQUESTS;
         i++) {
        dr_request *request = &population->requests.list.items[i];
        if (dr_request_prepare(&scope->spawn, request))
            add_turn(&order, 0, (turn){&request->batch, request});
    }
    uint32_t requests = order.count;
    for (uint32_t i = 0; i < queue_count; i++)
        add_turn(&order, requests, (turn){&queues[i]->batch, queues[i]});
    order.unserved = queue_count + (requests < REQUESTS_A_STEP ? requests : REQUESTS_A_STEP);
    pass_flood_on(&order, population);
    for (uint32_t i = 0; i < order.count; i++)
        if (order.list[i].batch->aimed && order.list[i].batch->has_anchor)
            population->team->gathering += dr_batch_size(order.list[i].batch);

    /* Requests go first, but stop at half of the budget while queues are being passed over. */
    int64_t kept = queue_count && order.list[requests].batch->passed_over ? order.budget / 2 : 0;
    /* No script runs while requests are placed, so the pointers into their list hold. */
    for (uint32_t i = 0; i < requests; i++) {
        if (i < REQUESTS_A_STEP && order.budget > kept && serve(scope, &order, order.list[i], true))
            continue;
        skip_turn(order.list[i].batch);
        if (order.list[i].batch == order.filler) {
            order.filler = NULL;
            order.reserved = 0;
        }
    }
    /* One queue is served whatever the requests have overdrawn. */
    if (kept && order.budget <= order.reserved)
        order.budget = order.reserved + 1;
    order.unserved = queue_count;
    for (uint32_t i = requests; i < order.count; i++)
        if (!serve(scope, &order, order.list[i], false))
            skip_turn(order.list[i].batch);
    return order.budget;
}
