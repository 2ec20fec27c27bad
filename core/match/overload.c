#include "core/match/overload.h"

bool dr_is_overloaded(const dr_match *match) {
    for (uint32_t i = 0; match->players.living && i < match->population.queues.count; i++)
        if (match->population.queues.items[i].put_off)
            return true;
    return match->backlog.list.count || dr_rating_is_behind(&match->rating);
}

void dr_overload_grant(dr_match *match, dr_share share) {
    match->work_left += (int64_t)match->context->step_budget * share / 8;
    if (match->work_left < 1)
        match->work_left = 1;
}

/* The backlog is dealt with in its own order, so that rules see things happen as they would have.
 * But a rule that has spent this much is passed over until all the others have had their turn. */
static int64_t turn_length(const dr_match *match) {
    return match->context->step_budget / 2;
}

static bool has_turn(const dr_match *match, const dr_rule *rule) {
    return rule->lag.next && rule->lag.spent < turn_length(match);
}

/* False if the budget ran out part of the way through. */
static bool deal_with(dr_match *match, dr_rule *rule, const dr_occasion *occasion) {
    if (rule->actor.type == DR_BEHAVIOUR_RULE)
        dr_behaviour_catch_up(&match->scopes.behaviour, rule, occasion);
    else if (!dr_rule_wants(rule, occasion))
        rule->lag.is_partway = false; /* a reload has changed its `on` */
    else if (rule->actor.type == DR_MODULE)
        dr_module_catch_up(&match->scopes.modules, rule, occasion);
    else
        return dr_intensity_catch_up(&match->scopes.intensity, rule, occasion);
    return true;
}

/* A late call may post and signal as much as a whole step may, and takes no room from the rules
 * that are on time. */
static bool deal_with_apart(dr_match *match, dr_rule *rule, const dr_occasion *occasion) {
    dr_commands *commands = &match->commands;
    uint32_t posts = match->events.from_rules, messages = commands->messages;
    size_t message_bytes = commands->payloads.length - commands->counted_from;
    dr_commands_restart_count(commands);
    match->events.from_rules = 0;
    match->events.is_catching_up = true;
    bool is_done = deal_with(match, rule, occasion);
    match->events.is_catching_up = false;
    match->events.from_rules = posts;
    commands->messages = messages;
    commands->counted_from = commands->payloads.length - message_bytes;
    return is_done;
}

/* To each rule of a type whose turn it is. False when the budget has run out. */
static bool offer_to(dr_match *match, dr_actor_type type, const dr_occasion *occasion) {
    for (uint32_t i = 0; i < match->rules.count; i++) {
        dr_rule *rule = &match->rules.items[i];
        if (rule->actor.type != type || !has_turn(match, rule) || rule->lag.next > occasion->serial)
            continue;
        int64_t before = match->work_left;
        /* The event that it was part of the way through may have been dropped. */
        rule->lag.is_partway = rule->lag.is_partway && rule->lag.next == occasion->serial;
        rule->lag.next = occasion->serial + deal_with_apart(match, rule, occasion);
        rule->late_at = before > match->work_left ? occasion->time : rule->late_at;
        rule->lag.spent += before - match->work_left;
        if (match->work_left <= 0)
            return false;
    }
    return true;
}

/* The oldest occasion that waits for a rule whose turn it is, or NULL. */
static const dr_occasion *next_occasion(const dr_match *match) {
    int64_t serial = INT64_MAX;
    for (uint32_t i = 0; i < match->rules.count; i++)
        if (has_turn(match, &match->rules.items[i]) && match->rules.items[i].lag.next < serial)
            serial = match->rules.items[i].lag.next;
    uint32_t index = dr_backlog_find(&match->backlog, serial);
    return index < match->backlog.list.count ? &match->backlog.list.items[index] : NULL;
}

/* False if no rule has used any of its turn, so that there is nothing more to do. */
static bool begin_new_turns(dr_match *match) {
    bool any = false;
    for (uint32_t i = 0; i < match->rules.count; i++) {
        any = any || match->rules.items[i].lag.spent > 0;
        match->rules.items[i].lag.spent = 0;
    }
    return any;
}

/* Where one spell of catching up pauses, even with budget left. Many steps' events may wait, and
 * what rules make of them must not all come at once, or meet the limit on waiting requests. */
typedef struct catch_up_limits {
    size_t events, commands, payload_bytes;
    uint64_t requests_made;
    uint32_t idle; /* occasions that cost no script work, as those of a disabled rule do */
} catch_up_limits;

static catch_up_limits limits_from_now(const dr_match *match) {
    const dr_requests *requests = &match->population.requests;
    uint32_t waiting = dr_requests_waiting(requests);
    uint32_t room = waiting < DR_MAX_REQUESTS / 2 ? DR_MAX_REQUESTS / 2 - waiting : 0;
    return (catch_up_limits){match->events.waiting.count + DR_MAX_RULE_EVENTS,
                             match->commands.list.count + DR_MAX_MESSAGES,
                             match->commands.payloads.length + DR_MAX_MESSAGE_BYTES,
                             requests->made + room * 3 / 4, DR_MAX_EVENTS};
}

static bool may_catch_up(const dr_match *match, const catch_up_limits *limits) {
    return match->work_left > 0 && limits->idle > 0 &&
           match->events.waiting.count < limits->events &&
           match->commands.list.count < limits->commands &&
           match->population.requests.made <= limits->requests_made &&
           match->commands.payloads.length < limits->payload_bytes;
}

void dr_overload_catch_up(dr_match *match) {
    catch_up_limits limits = limits_from_now(match);
    while (may_catch_up(match, &limits)) {
        const dr_occasion *next = next_occasion(match);
        if (!next && !begin_new_turns(match))
            break;
        int64_t before = match->work_left;
        for (int type = DR_INTENSITY_RULE; next && type <= DR_MODULE; type++)
            if (!offer_to(match, (dr_actor_type)type, next))
                break;
        limits.idle -= match->work_left == before;
    }
    dr_backlog_settle(&match->backlog, &match->rules);
}

void dr_overload_keep_step(dr_match *match) {
    const dr_event_list *events = &match->events.current;
    dr_backlog *backlog = &match->backlog;
    const dr_occasion now = {.time = match->clock.now, .phase = dr_tempo_name(&match->tempo)};
    dr_occasion opening = now;
    opening.type = DR_OCCASION_OPENING;
    opening.serial = backlog->opening;
    opening.is_first_step = !match->started;
    opening.changes_phase = match->tempo.changed;
    opening.phase_left = match->tempo.previous;
    dr_backlog_offer(backlog, &match->services, &match->rules, &opening);
    for (uint32_t i = 0; i <= events->count; i++) {
        dr_occasion occasion = now;
        occasion.serial = dr_serial_of_event(backlog, i);
        if (i < events->count)
            occasion.event = events->items[i];
        else
            occasion.type = DR_OCCASION_CLOSING;
        dr_backlog_offer(backlog, &match->services, &match->rules, &occasion);
    }
}

void dr_overload_end_step(dr_match *match) {
    dr_intensity_finish_rating(&match->scopes.intensity);
    dr_overload_catch_up(match);
    if (!dr_is_overloaded(match))
        return;
    match->overloaded_at = match->clock.now;
    dr_warn(&match->problems, DR_NOWHERE,
            "the rules used up a step's budget of %u instructions, so the rest of their work was "
            "carried over to later steps; `why` says which rules are behind",
            (unsigned)match->context->step_budget);
    DR_NOTICE(&match->problems, "overloaded", 1,
              "a step ran out of its budget for scripts, so some rules ran late");
}
