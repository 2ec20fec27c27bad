#include "bindings/service/notifications.h"

#include "bindings/service/command_value.h"
#include "bindings/service/source.h"

const char *const dr_topic_names[DR_TOPIC_COUNT] = {"commands", "log", "reload", "breakpoint",
                                                    "closed"};

bool dr_subscribe(director_client *client, int64_t match, unsigned topics) {
    for (uint32_t i = client->subscriptions.count; i-- > 0;)
        if (client->subscriptions.items[i].match == match)
            DR_REMOVE(client->subscriptions, i);
    if (!topics)
        return true;
    dr_subscription *subscription = DR_PUSH(&client->service->memory, client->subscriptions);
    if (subscription)
        *subscription = (dr_subscription){match, topics};
    return subscription != NULL;
}

static bool listens(const director_client *client, const dr_served *served, dr_topic topic) {
    for (uint32_t i = 0; i < client->subscriptions.count; i++)
        if (client->subscriptions.items[i].match == served->view.id)
            return client->subscriptions.items[i].topics >> topic & 1;
    return false;
}

/* Starts a notification's params, unless nobody would hear it. */
static bool begin(dr_served *served, dr_topic topic, dr_fields *params) {
    director_service *service = served->service;
    for (uint32_t i = 0; i < service->clients.count; i++) {
        if (!listens(service->clients.items[i], served, topic))
            continue;
        dr_arena_reset(&service->notification_memory);
        params->count = 0;
        dr_fields_integer(params, "match", served->view.id);
        dr_fields_number(params, "time", director_time(served->view.match));
        return true;
    }
    return false;
}

static void send_to_listeners(dr_served *served, dr_topic topic, const dr_fields *params) {
    director_service *service = served->service;
    dr_buffer *line = &service->notification;
    director_value table = dr_fields_table(params);
    dr_buffer_truncate(line, 0);
    dr_buffer_format(line,
                     "{\"jsonrpc\":\"2.0\",\"method\":\"%s\",\"params\":", dr_topic_names[topic]);
    dr_add_json(line, &table);
    dr_buffer_add(line, "}\n");
    for (uint32_t i = 0; i < service->clients.count && !line->failed; i++) {
        director_client *client = service->clients.items[i];
        if (listens(client, served, topic))
            client->send(client->user, line->bytes, line->length);
    }
}

director_value dr_commands_value(dr_arena *arena, const director_match *match) {
    size_t count = director_command_count(match);
    director_value *items = dr_arena_allocate(arena, count * sizeof *items);
    for (size_t i = 0; items && i < count; i++)
        items[i] = dr_command_value(arena, director_command_at(match, i));
    return director_list(items, items ? (uint32_t)count : 0);
}

director_value dr_errors_value(dr_arena *arena, const char *message) {
    director_value *error = message[0] ? dr_arena_allocate(arena, sizeof *error) : NULL;
    if (error)
        *error = dr_error_value(arena, message);
    return director_list(error, error ? 1 : 0);
}

static void on_log(void *user, const director_log_entry *entry) {
    static const char *const severities[] = {"print", "info", "warning", "error"};
    dr_fields params;
    if (!begin(user, DR_TOPIC_LOG, &params))
        return;
    dr_fields_text(&params, "severity", severities[entry->severity]);
    dr_fields_text(&params, "file", entry->file);
    dr_fields_integer(&params, "line", entry->line);
    dr_fields_text(&params, "message", entry->message);
    dr_fields_text(&params, "traceback", entry->traceback[0] ? entry->traceback : NULL);
    send_to_listeners(user, DR_TOPIC_LOG, &params);
}

director_status director_service_log(director_service *service, int64_t match,
                                     director_severity severity, const char *message) {
    if (!service || !message || (unsigned)severity > DIRECTOR_LOG_ERROR)
        return DIRECTOR_INVALID_ARGUMENT;
    dr_served *served = dr_service_find(service, match);
    if (!served)
        return DIRECTOR_NOT_FOUND;
    on_log(served, &(director_log_entry){severity, served->time, "", 0, message, ""});
    return DIRECTOR_OK;
}

static void on_tick(void *user, const director_match *match) {
    dr_served *served = user;
    if (director_paused(match) && director_time(match) != served->time)
        served->stopped = true;
    served->time = director_time(match);
    dr_fields params;
    if (director_command_count(match) == 0 || !begin(served, DR_TOPIC_COMMANDS, &params))
        return;
    dr_fields_put(&params, "commands",
                  dr_commands_value(&served->service->notification_memory, match));
    send_to_listeners(served, DR_TOPIC_COMMANDS, &params);
}

director_status dr_observe(dr_served *served) {
    director_observer observer;
    director_observer_init(&observer, sizeof observer);
    observer.log = on_log;
    observer.ticked = on_tick;
    observer.user = served;
    served->time = director_time(served->view.match);
    return director_observe(served->view.match, &observer);
}

/* The breakpoint's name takes a query, which cannot be made from inside the tick. */
static void notify_breakpoint(dr_served *served) {
    const director_value *state = NULL;
    dr_fields params;
    if (!begin(served, DR_TOPIC_BREAKPOINT, &params))
        return;
    (void)director_query(served->view.match, "state", NULL, &state);
    const char *name = director_as_string(director_field(state, "stopped_at"), NULL);
    dr_fields_text(&params, "name", name);
    if (name)
        send_to_listeners(served, DR_TOPIC_BREAKPOINT, &params);
}

void director_service_poll(director_service *service) {
    for (uint32_t i = 0; service && i < service->matches.count; i++) {
        dr_served *served = service->matches.items[i];
        if (served->stopped)
            notify_breakpoint(served);
        served->stopped = false;
    }
}

void dr_notify_reload(dr_served *served, const director_reload *reload) {
    dr_fields params;
    if (!begin(served, DR_TOPIC_RELOAD, &params))
        return;
    dr_fields_put(&params, "ok", director_boolean(reload->ok));
    dr_fields_put(&params, "errors",
                  dr_errors_value(&served->service->notification_memory, reload->message));
    dr_fields_put(&params, "level_changed", director_boolean(reload->level_changed));
    send_to_listeners(served, DR_TOPIC_RELOAD, &params);
}

void dr_notify_closed(dr_served *served) {
    dr_fields params;
    if (begin(served, DR_TOPIC_CLOSED, &params))
        send_to_listeners(served, DR_TOPIC_CLOSED, &params);
    for (uint32_t i = 0; i < served->service->clients.count; i++)
        dr_subscribe(served->service->clients.items[i], served->view.id, 0);
}
