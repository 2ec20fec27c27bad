#include "core/match/parts/events.h"

#include "core/base/geometry.h"

void dr_events_close(dr_events *events, dr_memory *memory) {
    DR_RELEASE(memory, events->waiting);
    DR_RELEASE(memory, events->current);
    dr_history_close(&events->history, memory);
}

bool dr_events_post(dr_events *events, dr_memory *memory, const dr_event *event) {
    bool is_apart = event->is_departure || events->is_catching_up;
    bool has_room = is_apart ? events->departures < DR_MAX_DEPARTURES
                             : dr_events_posted(events) < DR_MAX_EVENTS;
    dr_event *copy = has_room ? DR_PUSH(memory, events->waiting) : NULL;
    if (!copy)
        return false;
    *copy = *event;
    events->departures += is_apart;
    return true;
}

void dr_events_deliver(dr_events *events, dr_memory *memory, dr_players *players, dr_time now) {
    dr_event_list heard = events->current;
    events->current = events->waiting;
    events->waiting = heard;
    events->waiting.count = events->from_rules = events->departures = 0;
    for (uint32_t i = 0; i < events->current.count; i++) {
        const dr_event *event = &events->current.items[i];
        dr_player *player = dr_players_find(players, event->player);
        dr_history_add(&events->history, memory, event->name, now, event->amount);
        if (player)
            dr_history_add(&player->history, memory, event->name, now, event->amount);
    }
}

void dr_event_visit(dr_event *event, bool is_brief, dr_visitor *visitor) {
    bool all = visitor->reading || !is_brief;
    dr_visit_name(visitor, "name", &event->name);
    dr_visit_name(visitor, "kind", &event->kind);
    dr_visit_name(visitor, "tag", &event->tag);
    dr_visit_name(visitor, "variant", &event->variant);
    dr_visit_name(visitor, "reason", &event->reason);
    dr_visit_player_id(visitor, "player", &event->player);
    if (all || event->agent)
        dr_visit_bits(visitor, "agent", &event->agent);
    if (all || event->amount != 0 || signbit(event->amount))
        dr_visit_number(visitor, "amount", &event->amount, -DR_MAX_AMOUNT, DR_MAX_AMOUNT);
    if (all || event->has_position)
        dr_visit_flag(visitor, "has_position", &event->has_position);
    if (event->has_position)
        dr_visit_point(visitor, "position", &event->position);
}

void dr_event_list_visit(dr_event_list *list, dr_memory *memory, const char *field, uint32_t limit,
                         dr_visitor *visitor) {
    uint32_t count = dr_visit_list(visitor, field, list->count, limit);
    for (uint32_t i = 0; i < count; i++) {
        dr_event *event = DR_VISITED(visitor, memory, *list, i);
        if (!event)
            break;
        dr_visit_item(visitor, i);
        dr_event_visit(event, false, visitor);
        dr_visit_leave(visitor);
    }
    dr_visit_leave(visitor);
}

void dr_events_visit(dr_events *events, dr_memory *memory, dr_time now, dr_visitor *visitor) {
    dr_event_list_visit(&events->waiting, memory, "events", DR_MAX_EVENTS + DR_MAX_DEPARTURES,
                        visitor);
    if (visitor->reading || events->departures)
        dr_visit_count(visitor, "departures", &events->departures, events->waiting.count);
    if (events->departures > DR_MAX_DEPARTURES || dr_events_posted(events) > DR_MAX_EVENTS)
        dr_visit_fail(visitor, "events", "has too many entries");
    dr_visit_count(visitor, "events_from_rules", &events->from_rules, DR_MAX_RULE_EVENTS);
    dr_history_visit(&events->history, memory, now, visitor);
}
