/* What lies behind a director_match, and what every call on one has in common. */
#ifndef DR_HANDLE_H
#define DR_HANDLE_H

#include "bindings/lua/sandbox/environment.h"
#include "bindings/lua/script.h"
#include "core/match/input.h"

#include <director/background.h>

enum { DR_USUAL_LOAD_BUDGET = 20000000, DR_USUAL_SCRIPT_MEMORY = 32 << 20 };

typedef struct dr_host_function {
    director_key name;
    director_function function;
    void *user;
} dr_host_function;

/* The last tick's commands, in the host's form. They outlast a reload. */
typedef struct dr_outbox {
    DR_ARRAY(director_command) list;
    dr_arena data;
} dr_outbox;

/* It changes what a tick is given, not what the match does with it, so none of it is saved. */
typedef struct dr_debugger {
    bool paused;
    uint32_t steps_allowed;
    double speed;
} dr_debugger;

typedef struct dr_recorder dr_recorder;

struct director_match {
    dr_context context;
    director_config config;
    director_observer observer;
    dr_environment environment;
    bool busy;

    director_rules *rules; /* our own copy */
    dr_tweaks tweaks;
    dr_script *script;
    dr_match *match; /* the script's */
    DR_ARRAY(dr_host_function) functions;
    /* How rules reach them. It is a pointer because it calls the recorder and the replay, which
     * themselves load rules. */
    bool (*call_host)(void *handle, const char *name, const director_value *arguments,
                      director_value *result);
    bool memory_given;            /* the host has set director.memory */
    director_load_job *finishing; /* NULL except during director_load_finish */
    bool is_definition_due;       /* set by a DR_INPUT_TRY whose line is one */
    bool load_failed;
    dr_fault load_fault;

    dr_outbox outbox;
    dr_debugger debugger;
    dr_dry_run *dry_run;     /* NULL except during director_rehearse */
    dr_recorder *recorder;   /* NULL unless recording */
    director_replay *replay; /* the one that owns this match, if any */

    dr_buffer bytes; /* the last save, or the answer being written */
    dr_arena answer;
    char message[1280];
};

/* Sets the message and gives the status back. */
director_status dr_fail(director_match *handle, director_status status, const char *format, ...)
    DR_PRINTF(3, 4);
director_status dr_fail_with(director_match *handle, const dr_fault *fault);
/* Every call that can change the handle begins with this. */
static inline director_status dr_admit(director_match *handle) {
    if (!handle)
        return DIRECTOR_INVALID_ARGUMENT;
    if (handle->busy)
        return dr_fail(handle, DIRECTOR_BUSY, "%s", director_status_text(DIRECTOR_BUSY));
    handle->context.memory.failed = false;
    return DIRECTOR_OK;
}
/* These bracket whatever may run Lua or a callback. Leaving turns a refused allocation into the
 * status. */
void dr_enter(director_match *handle);
director_status dr_leave(director_match *handle, director_status status);
/* Interns a name that the host gave. `what` is for the message. */
director_status dr_key_for(director_match *handle, const char *what, const char *name,
                           director_key *key);
/* Decodes `bytes` as the answer to the current call. `answer` may be NULL. */
director_status dr_give_answer(director_match *handle, const director_value **answer);
/* Tells the observer that a tick has ended. */
void dr_tell_observer(director_match *handle);

#endif
