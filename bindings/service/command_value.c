#include "bindings/service/command_value.h"

#include "bindings/service/fields.h"

static void put_spawn(dr_fields *fields, const director_command *command) {
    dr_fields_integer(fields, "slot", command->slot);
    dr_fields_text(fields, "kind", command->kind);
    dr_fields_number(fields, "x", command->x);
    dr_fields_number(fields, "y", command->y);
    dr_fields_number(fields, "z", command->z);
    dr_fields_text(fields, "queue", command->queue);
    dr_fields_text(fields, "rule", command->rule);
}

director_value dr_command_value(dr_arena *arena, const director_command *command) {
    static const char *const types[] = {"", "spawn", "despawn", "phase", "signal", "order"};
    director_command_type type = command->type;
    dr_fields fields = {0};
    dr_fields_text(&fields, "type", (size_t)type < DR_COUNT_OF(types) ? types[type] : "");
    if (type == DIRECTOR_SPAWN || type == DIRECTOR_DESPAWN || type == DIRECTOR_ORDER)
        dr_fields_integer(&fields, "id", (int64_t)command->id);
    if (type == DIRECTOR_SPAWN)
        put_spawn(&fields, command);
    if (type == DIRECTOR_PHASE) {
        dr_fields_put(&fields, "from", director_string(command->from));
        dr_fields_text(&fields, "to", command->to);
    }
    if (type == DIRECTOR_PHASE || type == DIRECTOR_DESPAWN)
        dr_fields_text(&fields, "reason", command->reason);
    if (type == DIRECTOR_SIGNAL || type == DIRECTOR_ORDER) {
        dr_fields_text(&fields, "name", command->name);
        dr_fields_put(&fields, "data", *command->data);
    }
    return dr_fields_keep(&fields, arena);
}
