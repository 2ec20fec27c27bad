/* A rule set, loaded into a sandbox of its own and attached to a match of its own. */
#ifndef DR_SCRIPT_H
#define DR_SCRIPT_H

#include "bindings/lua/sandbox/lasting.h"
#include "bindings/lua/tweaks.h"
#include "core/explain/explain.h"

#include <director/rules.h>

typedef struct dr_script dr_script;

typedef struct dr_script_setup {
    dr_context *context;
    uint64_t seed;
    director_level *level;
    const director_file *files; /* in order of path; they must outlive the script */
    size_t file_count;
    size_t heap_limit;
    int64_t load_budget;
    bool lint;
    bool silent; /* print goes nowhere */
    /* Calls a host function with a list of arguments. On failure `result` is a string. */
    bool (*call_host)(void *user, const char *name, const director_value *arguments,
                      director_value *result);
    void *host_user;

    /* These serve the load alone, and may be NULL. */
    dr_chunks *compiled;
    /* With this, a live setting that nothing takes is dropped and noted, and is not an error. */
    dr_buffer *dropped;
} dr_script_setup;

/* Loads the files and then the tweaks, and starts the match. Console definitions that later ones
 * have wholly replaced are removed from `tweaks`, and so is what was dropped. Fills in `fault` for
 * DIRECTOR_SCRIPT_ERROR. */
director_status dr_script_load(const dr_script_setup *setup, dr_tweaks *tweaks, dr_script **script,
                               dr_fault *fault);
/* Closes its match too. Accepts NULL. */
void dr_script_close(dr_script *script);
/* Closes all but the Lua state, which is the slow part, and gives that. Accepts NULL. */
dr_sandbox *dr_script_close_around_sandbox(dr_script *script);
/* As dr_match_move, for a script that has only been loaded. */
bool dr_script_move(dr_script *script, dr_context *context);
dr_match *dr_script_match(const dr_script *script);
/* Why the last of the calls below gave false. */
const dr_fault *dr_script_fault(const dr_script *script);

/* Told of state that cannot be kept faithfully; with `lost` it was left out. */
typedef void (*dr_state_report)(void *user, dr_place place, const char *message, bool lost);
/* Appends the lasting state as one value. */
bool dr_script_write_state(dr_script *script, dr_buffer *out, dr_state_report report, void *user);
/* As dr_lasting_digest. */
bool dr_script_digest_state(dr_script *script, int64_t most, uint64_t turn,
                            dr_state_digest *digest);
/* After the match has read its own. With `rules_changed`, what the files put in director.state as
 * they loaded fills any gaps in what was saved. */
bool dr_script_read_state(dr_script *script, const director_value *saved, bool rules_changed);
/* Reports lasting state that cannot be kept, and file-level state that rules have changed. */
bool dr_script_lint(dr_script *script, dr_state_report report, void *user);
/* Reports names that the rules use and nothing provides, and timers that defeat a group. */
bool dr_script_lint_names(dr_script *script, dr_state_report report, void *user);

/* Appends director.memory, or one profile of it, as plain data. When `lenient`, what is not plain
 * becomes a string instead of an error. */
bool dr_script_get_memory(dr_script *script, const char *profile, bool lenient, dr_buffer *out);
/* Replaces director.memory. What the files put there as they loaded fills any gaps. */
bool dr_script_set_memory(dr_script *script, const director_value *memory);
/* Replaces the profiles that a table names, and leaves the others. */
bool dr_script_set_profiles(dr_script *script, const director_value *profiles);

/* Upper bounds on what the parts of a table take, in bytes of heap. */
enum { DR_TABLE_WEIGHT = 64, DR_ENTRY_WEIGHT = 48, DR_STRING_WEIGHT = 32 };

/* Whether a call has failed because the heap is full of what was kept earlier. The cure is to shed
 * the lasting state that has run away, and carry the rest into a new script. */
bool dr_script_is_crowded(const dr_script *script);
bool dr_script_shed(dr_script *script);
/* Whether the state that has just been read is more than the heap may hold. */
bool dr_script_overflows(const dr_script *script);

typedef enum dr_eval_outcome {
    DR_EVAL_DONE,
    DR_EVAL_FAILED,
    DR_EVAL_DEFINES /* it declares something, so it must be loaded as a tweak instead */
} dr_eval_outcome;

/* When done, it has appended {values, text, output}. */
dr_eval_outcome dr_script_eval(dr_script *script, const char *code, size_t length, dr_buffer *out);

/* Whether a param can change in place. Otherwise it takes a reload, which also finds any fault in
 * the value. */
bool dr_script_can_set_param(dr_script *script, director_key name, const director_value *value);
void dr_script_set_param(dr_script *script, director_key name, const director_value *value);

/* Each appends fields to the open table of the query with its name. */
void dr_script_state_fields(dr_script *script, const dr_tweaks *tweaks, dr_buffer *out);
void dr_script_settings_fields(dr_script *script, dr_buffer *out);
void dr_script_name_fields(dr_script *script, dr_buffer *out);
void dr_script_module_fields(dr_script *script, dr_buffer *out);
bool dr_script_diff_fields(dr_script *script, const dr_tweaks *tweaks, dr_buffer *out);
/* Adds what modules have to say of a name, or with NULL of themselves. */
void dr_script_why(dr_script *script, dr_reasons *reasons, const char *name);

/* The files of lua/, ended by one with a null path. */
extern const director_file dr_library_files[];

#endif
