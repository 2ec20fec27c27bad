/* Commands that have been decided and not yet handed to the host. */
#ifndef DR_COMMANDS_H
#define DR_COMMANDS_H

#include "core/base/geometry.h"
#include "core/match/parts/check_command.h"
#include "core/match/parts/clock.h"

/* Signals and orders, which scripts can make at will, for each step and each late call. */
enum { DR_MAX_MESSAGES = 1024, DR_MAX_MESSAGE_BYTES = 1 << 20 };

typedef struct dr_command {
    director_command_type type;
    uint32_t slot;
    dr_time time;
    director_agent_id id;
    dr_point position;
    director_key kind, queue, rule, reason, from, to, tag, variant;
    double facing;
    /* Where in `payloads` a spawn's data lies, or a signal's or an order's name and data as a list
     * of two. */
    uint32_t payload, payload_length;
    dr_check_details check;
} dr_command;

typedef struct dr_commands {
    DR_ARRAY(dr_command) list;
    dr_buffer payloads;
    /* What counts against those limits: these, and the payloads from that offset on. */
    uint32_t messages;
    size_t counted_from;
} dr_commands;

void dr_commands_close(dr_commands *commands);
void dr_commands_clear(dr_commands *commands);
/* Starts the count of signals and orders afresh. */
static inline void dr_commands_restart_count(dr_commands *commands) {
    commands->messages = 0;
    commands->counted_from = commands->payloads.length;
}

/* Makes sure that the next dr_commands_add succeeds. */
bool dr_commands_reserve(dr_commands *commands);
bool dr_commands_add(dr_commands *commands, dr_time now, dr_command command);
/* Stores a spawn's encoded data, and gives its `payload`. False when out of memory. */
bool dr_commands_store(dr_commands *commands, const dr_buffer *data, uint32_t *payload);
/* Adds a signal or an order with its encoded data. False past the limits or out of memory. */
bool dr_commands_add_message(dr_commands *commands, dr_time now, dr_command command,
                             const char *name, const dr_buffer *data);
/* Fills in the host's form of a command, whose strings live in `names` and `arena`. */
bool dr_command_publish(const dr_commands *commands, uint32_t index, const dr_names *names,
                        dr_arena *arena, director_command *published);
/* For recordings: writes the commands from index `first` on. Reading appends. */
void dr_commands_visit_from(dr_commands *commands, uint32_t first, dr_visitor *visitor);
/* For saves and hashes. It writes no spawn's tag or facing, which older recordings did not hash. A
 * spawn is handed over in the tick that made it, so no save needs them. */
void dr_commands_visit(dr_commands *commands, dr_visitor *visitor);

#endif
