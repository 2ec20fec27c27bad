/* Events wait for the next step, so those that trigger each other advance one link a step. */
#ifndef DR_EVENTS_H
#define DR_EVENTS_H

#include "core/match/parts/named.h"
#include "core/match/parts/players.h"

/* Rules get a smaller share than the host, so that a flood of theirs never shuts the host out. */
enum { DR_MAX_EVENTS = 4096, DR_MAX_RULE_EVENTS = 256 };
/* Nor does the death of a whole crowd, whose events are counted apart. So are the posts of rules
 * that are catching up. */
enum { DR_MAX_DEPARTURES = 32768 };
#define DR_MAX_AMOUNT 1e15

typedef struct dr_event {
    director_key name, kind, tag;
    bool has_position;
    director_player_id player;
    director_agent_id agent;
    double amount;
    dr_point position;
    director_key variant, reason;
    director_key wildcard; /* a second name that it answers to, such as "spawned:*"; not saved */
    bool is_departure;     /* the director made it, for an agent that has gone; not saved */
} dr_event;

typedef DR_ARRAY(dr_event) dr_event_list;

typedef struct dr_events {
    dr_event_list waiting, current;
    uint32_t from_rules, departures; /* of those waiting */
    bool is_catching_up;             /* what is posted now counts among `departures` */
    dr_history history;              /* everyone's together */
} dr_events;

void dr_events_close(dr_events *events, dr_memory *memory);
/* The waiting events that count against DR_MAX_EVENTS. */
static inline uint32_t dr_events_posted(const dr_events *events) {
    return events->waiting.count - events->departures;
}

/* False when too many are waiting, or out of memory. */
bool dr_events_post(dr_events *events, dr_memory *memory, const dr_event *event);
/* Makes the waiting events current, and enters them in the histories. */
void dr_events_deliver(dr_events *events, dr_memory *memory, dr_players *players, dr_time now);
/* Whether one of the names is the event's. */
static inline bool dr_event_is_among(const dr_event *event, dr_name_list names) {
    return dr_name_list_has(names, event->name) ||
           (event->wildcard && dr_name_list_has(names, event->wildcard));
}

void dr_event_list_visit(dr_event_list *list, dr_memory *memory, const char *field, uint32_t limit,
                         dr_visitor *visitor);
/* With `is_brief` it writes no field that is zero. Read into a zeroed event. */
void dr_event_visit(dr_event *event, bool is_brief, dr_visitor *visitor);
void dr_events_visit(dr_events *events, dr_memory *memory, dr_time now, dr_visitor *visitor);

#endif
