#include "core/match/match.h"

#include <assert.h>

void dr_actions_roll_back(dr_match *match, dr_savepoint savepoint) {
    assert(savepoint.commands <= match->commands.list.count);
    assert(savepoint.events <= match->events.waiting.count);
    assert(savepoint.requests <= match->population.requests.list.count);
    match->commands.list.count = savepoint.commands;
    match->commands.messages = savepoint.messages;
    dr_buffer_truncate(&match->commands.payloads, savepoint.payloads);
    if (match->events.is_catching_up)
        match->events.departures -= match->events.waiting.count - savepoint.events;
    match->events.waiting.count = savepoint.events;
    match->events.from_rules = savepoint.rule_events;
    match->population.requests.list.count = savepoint.requests;
    match->actions.count = 0;
}

/* Boosts and requests made at or after `forced_at` survive into the forced phase. Those from
 * earlier calls in the same step belong to the old phase, so they are backdated by a nanosecond. */
static void backdate_earlier_calls(dr_match *match, dr_savepoint call) {
    dr_time now = match->clock.now;
    for (uint32_t i = 0; i < match->population.boosts.list.count; i++)
        match->population.boosts.list.items[i].made_at -=
            match->population.boosts.list.items[i].made_at == now;
    for (uint32_t i = 0; i < call.requests; i++)
        match->population.requests.list.items[i].made_at -=
            match->population.requests.list.items[i].made_at == now;
}

static bool enters_a_phase(const dr_match *match) {
    for (uint32_t i = 0; i < match->actions.count; i++)
        if (match->actions.items[i].type == DR_ACTION_ENTER)
            return true;
    return false;
}

static void perform(dr_match *match, const dr_action *action) {
    switch (action->type) {
    case DR_ACTION_BOOST:
        dr_boosts_add(&match->population.boosts, &match->services, &action->boost);
        break;
    case DR_ACTION_RELEASE:
        dr_boosts_release(&match->population.boosts, &action->boost);
        break;
    case DR_ACTION_ENTER:
        match->tempo.forced = action->name;
        match->tempo.forced_at = match->clock.now;
        break;
    case DR_ACTION_HOLD:
        dr_tempo_hold(&match->tempo, dr_match_memory(match), (dr_hold){action->name, action->owner},
                      action->on);
        break;
    case DR_ACTION_ENABLE:
        dr_rule_switch(DR_FIND(match->rules, action->name), action->on, !action->owner);
        break;
    case DR_ACTION_DESPAWN:
        dr_despawn(&match->population, &match->services,
                   dr_agents_find(&match->population.agents, action->id), "rule");
        break;
    case DR_ACTION_GRANT:
        dr_queue_grant(DR_FIND(match->population.queues, action->name), action->credits);
        break;
    case DR_ACTION_MEASURE:
        dr_measures_set(&match->measures, dr_match_memory(match),
                        (dr_measure){{action->name}, action->value, action->on, true});
        break;
    case DR_ACTION_CANCEL:
        dr_requests_cancel(&match->population.requests, action->name, action->id);
        break;
    }
}

void dr_actions_commit(dr_match *match, dr_savepoint savepoint) {
    if (enters_a_phase(match))
        backdate_earlier_calls(match, savepoint);
    for (uint32_t i = 0; i < match->actions.count; i++)
        perform(match, &match->actions.items[i]);
    match->actions.count = 0;
}
