#include "core/match/parts/commands.h"

#include "core/base/geometry.h"

#include <float.h>
#include <string.h>

void dr_commands_close(dr_commands *commands) {
    DR_RELEASE(commands->payloads.memory, commands->list);
    dr_buffer_release(&commands->payloads);
}

void dr_commands_clear(dr_commands *commands) {
    commands->list.count = 0;
    dr_buffer_truncate(&commands->payloads, 0);
    dr_commands_restart_count(commands);
}

bool dr_commands_reserve(dr_commands *commands) {
    return DR_RESERVE(commands->payloads.memory, commands->list, commands->list.count + 1);
}

bool dr_commands_add(dr_commands *commands, dr_time now, dr_command command) {
    if (!dr_commands_reserve(commands))
        return false;
    command.time = now;
    commands->list.items[commands->list.count++] = command;
    return true;
}

bool dr_commands_store(dr_commands *commands, const dr_buffer *data, uint32_t *payload) {
    dr_buffer *payloads = &commands->payloads;
    size_t before = payloads->length;
    /* The agents of a batch share one copy. */
    if (before < data->length ||
        memcmp(payloads->bytes + before - data->length, data->bytes, data->length) != 0)
        dr_buffer_append(payloads, data->bytes, data->length);
    *payload = (uint32_t)(payloads->length - data->length);
    if (!payloads->failed)
        return true;
    dr_buffer_truncate(payloads, before);
    return false;
}

bool dr_commands_add_message(dr_commands *commands, dr_time now, dr_command command,
                             const char *name, const dr_buffer *data) {
    dr_buffer *payloads = &commands->payloads;
    if (commands->messages >= DR_MAX_MESSAGES ||
        payloads->length - commands->counted_from + data->length > DR_MAX_MESSAGE_BYTES)
        return false;
    command.payload = (uint32_t)payloads->length;
    dr_begin_list(payloads, NULL);
    dr_put_string(payloads, NULL, name);
    dr_buffer_append(payloads, data->bytes, data->length);
    dr_end(payloads);
    command.payload_length = (uint32_t)payloads->length - command.payload;
    if (payloads->failed || data->failed || !dr_commands_add(commands, now, command)) {
        dr_buffer_truncate(payloads, command.payload);
        return false;
    }
    commands->messages++;
    return true;
}

static bool is_message(const dr_command *command) {
    return command->type == DIRECTOR_SIGNAL || command->type == DIRECTOR_ORDER;
}

bool dr_command_publish(const dr_commands *commands, uint32_t index, const dr_names *names,
                        dr_arena *arena, director_command *published) {
    const dr_command *command = &commands->list.items[index];
    *published = (director_command){.type = command->type,
                                    .time = dr_seconds(command->time),
                                    .id = command->id,
                                    .slot = command->slot,
                                    .kind = dr_name_or_null(names, command->kind),
                                    .x = command->position.x,
                                    .y = command->position.y,
                                    .z = command->position.z,
                                    .queue = dr_name_or_null(names, command->queue),
                                    .rule = dr_name_or_null(names, command->rule),
                                    .reason = dr_name_or_null(names, command->reason),
                                    .from = dr_name_or_null(names, command->from),
                                    .to = dr_name_or_null(names, command->to),
                                    .tag = dr_name_or_null(names, command->tag),
                                    .variant = dr_name_or_null(names, command->variant),
                                    .facing = command->facing};
    if (command->type == DIRECTOR_CHECK) {
        director_check *check = dr_arena_allocate(arena, sizeof *check);
        if (check)
            *check = dr_check_publish(command, names);
        published->check = check;
        return check != NULL;
    }
    if (!is_message(command) && command->payload_length == 0)
        return true;
    const director_value *payload = dr_decode(
        arena, dr_buffer_text(&commands->payloads) + command->payload, command->payload_length);
    if (!is_message(command)) {
        published->data = payload;
        return payload != NULL;
    }
    published->name = director_as_string(director_item(payload, 0), NULL);
    published->data = director_item(payload, 1);
    return published->name && published->data;
}

static void visit_payload(dr_commands *commands, dr_command *command, dr_visitor *visitor) {
    director_value bytes = {command->payload_length ? DIRECTOR_STRING : DIRECTOR_NIL,
                            command->payload_length,
                            .as.string = dr_buffer_text(&commands->payloads) + command->payload};
    dr_visit_value(visitor, "payload", &bytes);
    if (!visitor->reading || bytes.type != DIRECTOR_STRING)
        return;
    command->payload = (uint32_t)commands->payloads.length;
    dr_buffer_append(&commands->payloads, bytes.as.string, bytes.count);
    command->payload_length = (uint32_t)commands->payloads.length - command->payload;
    commands->messages += is_message(command);
}

static bool is_complete(const dr_command *command) {
    if (command->type == DIRECTOR_PHASE)
        return command->to && command->reason;
    if (command->type == DIRECTOR_DESPAWN && !command->reason)
        return false;
    return command->type == DIRECTOR_SIGNAL || (command->type && command->kind);
}

static void visit_command(dr_commands *commands, dr_command *command, dr_visitor *visitor) {
    uint32_t type = command->type;
    dr_visit_count(visitor, "type", &type, DIRECTOR_CHECK);
    command->type = (director_command_type)type;
    dr_visit_time(visitor, "time", &command->time);
    dr_visit_bits(visitor, "id", &command->id);
    dr_visit_count(visitor, "slot", &command->slot, 1000000);
    dr_visit_point(visitor, "position", &command->position);
    dr_visit_name(visitor, "kind", &command->kind);
    dr_visit_name(visitor, "queue", &command->queue);
    dr_visit_name(visitor, "rule", &command->rule);
    dr_visit_name(visitor, "reason", &command->reason);
    dr_visit_name(visitor, "from", &command->from);
    dr_visit_name(visitor, "to", &command->to);
    dr_visit_name(visitor, "variant", &command->variant);
    if (is_message(command) || command->type == DIRECTOR_SPAWN)
        visit_payload(commands, command, visitor);
    if (command->type == DIRECTOR_CHECK)
        dr_check_details_visit(&command->check, visitor);
    if (visitor->reading && !is_complete(command))
        dr_visit_fail(visitor, "commands", "holds an incomplete command");
}

static void visit_commands(dr_commands *commands, uint32_t first, bool whole, dr_visitor *visitor) {
    uint32_t count = dr_visit_list(visitor, "commands", commands->list.count - first, UINT32_MAX);
    for (uint32_t i = 0; i < count; i++) {
        dr_command *command =
            DR_VISITED(visitor, commands->payloads.memory, commands->list, first + i);
        if (!command)
            break;
        dr_visit_item(visitor, i);
        visit_command(commands, command, visitor);
        if (whole && command->type == DIRECTOR_SPAWN) {
            dr_visit_name(visitor, "tag", &command->tag);
            dr_visit_number(visitor, "facing", &command->facing, -DBL_MAX, DBL_MAX);
        }
        dr_visit_leave(visitor);
    }
    dr_visit_leave(visitor);
}

void dr_commands_visit_from(dr_commands *commands, uint32_t first, dr_visitor *visitor) {
    visit_commands(commands, first, true, visitor);
}

void dr_commands_visit(dr_commands *commands, dr_visitor *visitor) {
    visit_commands(commands, 0, visitor->reading, visitor);
}
