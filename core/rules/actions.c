#include "core/match.h"

void dr_actions_drop(dr_match *match, dr_savepoint savepoint) {
    match->commands.list.count = savepoint.commands;
    match->commands.messages = savepoint.messages;
    dr_buffer_truncate(&match->commands.payloads, savepoint.payloads);
    match->events.waiting.count = savepoint.events;
    match->events.from_rules = savepoint.rule_events;
    match->requests.list.count = savepoint.requests;
    match->actions.count = 0;
}

static void perform(dr_match *match, const dr_action *action) {
    switch (action->type) {
    case DR_ACTION_BOOST:
        dr_boosts_add(match, &action->boost);
        break;
    case DR_ACTION_RELEASE:
        dr_boosts_release(&match->boosts, &action->boost);
        break;
    case DR_ACTION_ENTER:
        match->tempo.forced = action->name;
        match->tempo.forced_at = match->clock.now;
        break;
    case DR_ACTION_HOLD:
        dr_tempo_hold(match, (dr_hold){action->name, action->owner}, action->on);
        break;
    case DR_ACTION_ENABLE:
        dr_rule_switch(DR_FIND(match->rules, action->name), action->on);
        break;
    case DR_ACTION_DESPAWN:
        dr_despawn(match, dr_agents_find(&match->agents, action->id), "rule");
        break;
    case DR_ACTION_CANCEL:
        dr_requests_cancel(&match->requests, action->name, action->id);
        break;
    }
}

void dr_actions_commit(dr_match *match) {
    for (uint32_t i = 0; i < match->actions.count; i++)
        perform(match, &match->actions.items[i]);
    match->actions.count = 0;
}
