/* Reloading and restoring are one operation: build a new match from rules and tweaks, read a state
 * into it, and only if all of that succeeds put it in the old one's place. A reload leaves the
 * space out of that state and hands it over, so its time does not grow with the level. */
#include "bindings/c/rebuild.h"

#include "bindings/c/rules.h"
#include "core/explain/inherit.h"

#include <string.h>

static director_status visit_state(director_match *handle, dr_visitor visitor,
                                   dr_state_report report, void *user) {
    dr_buffer *out = visitor.out;
    dr_begin_table(out, NULL);
    dr_tweaks_visit(&handle->tweaks, &visitor);
    dr_visit_enter(&visitor, "match");
    dr_match_visit(handle->match, &visitor);
    dr_visit_leave(&visitor);
    dr_put_string(out, NULL, "lasting");
    bool written = dr_script_write_state(handle->script, out, report, user);
    dr_end(out);
    if (handle->context.memory.failed)
        return DIRECTOR_OUT_OF_MEMORY;
    return written ? DIRECTOR_OK : dr_fail_with(handle, dr_script_fault(handle->script));
}

director_status dr_write_state(director_match *handle, dr_buffer *out, bool hashing,
                               dr_state_report report, void *user) {
    dr_visitor visitor = dr_visitor_writing(out, &handle->context.names);
    visitor.hashing = hashing;
    return visit_state(handle, visitor, report, user);
}

typedef struct rebuild {
    director_match *handle;
    director_rules *rules;
    dr_draft_load load;
    const director_value *state;       /* NULL for a handle's first match */
    const director_value *kept_memory; /* NULL for the state's own */
    bool rules_changed;
    bool restoring, recovering;
    uint32_t names_before;

    dr_sandbox **retired; /* where the old Lua state goes; NULL closes it */
    dr_arena arena;
    dr_buffer notes; /* warnings for the new match, each ended by a NUL */
} rebuild;

static rebuild rebuild_begin(director_match *handle, director_rules *rules) {
    dr_memory *memory = &handle->context.memory;
    rebuild job = {handle,
                   rules,
                   dr_draft_load_for(handle, &handle->context),
                   .names_before = handle->context.names.by_key.count,
                   .arena = {memory},
                   .notes = {memory}};
    dr_draft_load_use(&job.load, rules, NULL);
    return job;
}

static director_status end(rebuild *job, director_status status) {
    enum { FLOOD_OF_NAMES = 1024 };
    dr_names *names = &job->handle->context.names;
    if (status != DIRECTOR_OK && names->by_key.count > job->names_before + FLOOD_OF_NAMES)
        dr_names_forget(names, job->names_before);
    dr_draft_load_close(&job->load);
    dr_arena_release(&job->arena);
    dr_buffer_release(&job->notes);
    return status;
}

static void note_lost_state(void *user, dr_place place, const char *message, bool lost) {
    rebuild *job = user;
    (void)place;
    if (lost && job->notes.length < 1 << 16)
        dr_buffer_format(&job->notes, "%s, so the reload dropped it%c", message, '\0');
}

static director_status take_running_state(rebuild *job) {
    if (!job->handle->script)
        return DIRECTOR_OK;
    dr_buffer bytes = {.memory = job->arena.memory};
    dr_visitor visitor = dr_visitor_writing(&bytes, &job->handle->context.names);
    visitor.omits_space = true;
    director_status status = visit_state(job->handle, visitor, note_lost_state, job);
    if (status == DIRECTOR_OK)
        job->state = dr_decode(&job->arena, bytes.bytes, bytes.length);
    dr_buffer_release(&bytes);
    return status == DIRECTOR_OK && !job->state ? DIRECTOR_OUT_OF_MEMORY : status;
}

static director_status load_what_applies(rebuild *job, const dr_tweaks *wanted) {
    dr_draft_load_leniently(&job->load, wanted);
    return job->load.status;
}

static director_status read_state(rebuild *job) {
    dr_match *match = dr_script_match(job->load.script);
    if (!job->state)
        return DIRECTOR_OK;
    const director_value *saved = director_field(job->state, "match");
    const director_value *lasting = director_field(job->state, "lasting");
    dr_visitor visitor = dr_visitor_reading(saved, &job->handle->context.names);
    visitor.omits_space = !job->restoring;
    if (!lasting || !saved || saved->type != DIRECTOR_TABLE)
        dr_visit_fail(&visitor, "match", "is missing");
    else
        dr_match_visit(match, &visitor);
    if (visitor.failed)
        return dr_fail(job->handle, DIRECTOR_BAD_DATA, "the save is damaged: %s", visitor.message);
    if (job->handle->context.memory.failed)
        return DIRECTOR_OUT_OF_MEMORY;
    if (!dr_script_read_state(job->load.script, lasting, job->rules_changed || job->recovering) ||
        (job->kept_memory && !dr_script_set_memory(job->load.script, job->kept_memory)))
        return dr_fail(job->handle, DIRECTOR_BAD_DATA, "the lasting state could not be read: %s",
                       dr_script_fault(job->load.script)->message);
    if (job->restoring && dr_script_overflows(job->load.script))
        return dr_fail(job->handle, DIRECTOR_OVER_LIMIT,
                       "the save's lasting state is larger than config.script_memory");
    if (job->rules_changed)
        dr_match_clear_failures(match);
    return DIRECTOR_OK;
}

static void rebuild_install(rebuild *job) {
    director_match *handle = job->handle;
    if (job->restoring) {
        dr_decisions_forget(&handle->context.decisions);
        dr_explain_from_now(dr_script_match(job->load.script));
    } else if (handle->match) {
        dr_inherit_explanations(dr_script_match(job->load.script), handle->match);
        dr_match_swap_spaces(dr_script_match(job->load.script), handle->match);
    }
    dr_script *old_script = handle->script;
    dr_tweaks old_tweaks = handle->tweaks;
    handle->script = job->load.script;
    handle->match = dr_script_match(job->load.script);
    handle->tweaks = job->load.tweaks;
    job->load.script = NULL;
    job->load.tweaks = old_tweaks;
    if (job->retired)
        *job->retired = dr_script_close_around_sandbox(old_script);
    else
        dr_script_close(old_script);
    if (handle->rules != job->rules)
        director_rules_destroy(handle->rules);
    handle->rules = job->rules;
    dr_problems_announce(&handle->match->problems);
}

/* `status` is that of the load. */
static director_status rebuild_finish(rebuild *job, director_status status) {
    if (status == DIRECTOR_SCRIPT_ERROR)
        return end(job, dr_fail_with(job->handle, &job->load.fault));
    if (status == DIRECTOR_OK)
        status = read_state(job);
    dr_buffer_append(&job->notes, job->load.notes.bytes, job->load.notes.length);
    const char *notes = dr_buffer_text(&job->notes);
    for (size_t at = 0; status == DIRECTOR_OK && at < job->notes.length;
         at += strlen(notes + at) + 1)
        dr_warn(&dr_script_match(job->load.script)->problems, DR_NOWHERE, "%s", notes + at);
    if (job->handle->context.memory.failed)
        status = DIRECTOR_OUT_OF_MEMORY;
    if (status == DIRECTOR_OK)
        rebuild_install(job);
    return end(job, status);
}

/* `status` is that of the load, whose rules are a copy that the handle does not have yet. */
static director_status carry_state_over(rebuild *job, director_status status) {
    job->rules_changed = true;
    if (status == DIRECTOR_OK) {
        status = take_running_state(job);
        status = status == DIRECTOR_OK ? rebuild_finish(job, status) : end(job, status);
    } else {
        status = rebuild_finish(job, status);
    }
    if (status != DIRECTOR_OK)
        director_rules_destroy(job->rules);
    return status;
}

/* A mistake in the files stays listed until they load. */
static director_status finish_reload(rebuild *job, director_status status) {
    director_match *handle = job->handle;
    if (status == DIRECTOR_SCRIPT_ERROR) {
        handle->load_failed = true;
        handle->load_fault = job->load.fault;
    }
    status = carry_state_over(job, status);
    handle->load_failed &= status != DIRECTOR_OK;
    return status;
}

director_status dr_reload(director_match *handle, const director_rules *rules,
                          dr_chunks *compiled) {
    director_rules *copy = dr_rules_copy(rules, &handle->config.allocator);
    if (!copy)
        return DIRECTOR_OUT_OF_MEMORY;
    rebuild job = rebuild_begin(handle, copy);
    job.load.setup.compiled = compiled;
    return finish_reload(&job, load_what_applies(&job, &handle->tweaks));
}

static rebuild rebuild_from_load(director_match *handle, director_rules *rules, dr_draft_load load,
                                 dr_sandbox **retired) {
    rebuild job = rebuild_begin(handle, handle->rules);
    job.rules = rules;
    job.load = load;
    job.retired = retired;
    return job;
}

director_status dr_reload_with(director_match *handle, director_rules *rules, dr_draft_load load,
                               dr_sandbox **retired) {
    rebuild job = rebuild_from_load(handle, rules, load, retired);
    return finish_reload(&job, load.status);
}

director_status dr_retweak_with(director_match *handle, director_rules *rules, dr_draft_load load,
                                dr_sandbox **retired) {
    rebuild job = rebuild_from_load(handle, rules, load, retired);
    return carry_state_over(&job, load.status);
}

void dr_recover(director_match *handle) {
    rebuild job = rebuild_begin(handle, handle->rules);
    job.recovering = true;
    director_status status =
        dr_script_shed(handle->script) ? take_running_state(&job) : DIRECTOR_OUT_OF_MEMORY;
    if (status == DIRECTOR_OK)
        status = load_what_applies(&job, &handle->tweaks);
    if (status != DIRECTOR_OK) {
        end(&job, status);
        return;
    }
    dr_problems_inherit(&dr_script_match(job.load.script)->problems, &handle->match->problems);
    dr_buffer_format(&job.notes,
                     "the rules were loaded again to free their memory, so file-level locals and "
                     "tables have started afresh%c",
                     '\0');
    rebuild_finish(&job, status);
}

director_status dr_retweak(director_match *handle, dr_tweaks *tweaks, dr_chunks *compiled) {
    rebuild job = rebuild_begin(handle, handle->rules);
    job.rules_changed = true;
    job.load.tweaks = *tweaks;
    job.load.setup.compiled = compiled;
    if (tweaks->list.count > DR_MAX_TWEAKS)
        return end(&job,
                   dr_fail(handle, DIRECTOR_OVER_LIMIT,
                           "at most %d live settings and definitions are kept", DR_MAX_TWEAKS));
    director_status status =
        handle->context.memory.failed ? DIRECTOR_OUT_OF_MEMORY : take_running_state(&job);
    if (status != DIRECTOR_OK)
        return end(&job, status);
    dr_draft_load_strictly(&job.load);
    return rebuild_finish(&job, job.load.status);
}

director_status dr_adopt_state(director_match *handle, director_rules *rules,
                               const director_value *state, const director_value *memory,
                               bool rules_changed) {
    rebuild job = rebuild_begin(handle, rules);
    dr_tweaks saved = {{&handle->context.memory}};
    dr_visitor visitor = dr_visitor_reading(state, &handle->context.names);
    job.state = state;
    job.kept_memory = memory;
    job.restoring = true;
    job.load.setup.level = handle->match ? handle->match->given_level : NULL;
    job.rules_changed = rules_changed;
    dr_tweaks_visit(&saved, &visitor);
    director_status status = visitor.failed ? dr_fail(handle, DIRECTOR_BAD_DATA,
                                                      "the save is damaged: %s", visitor.message)
                                            : load_what_applies(&job, &saved);
    dr_tweaks_close(&saved);
    return rebuild_finish(&job, status);
}

director_status dr_copy_script(director_match *handle, dr_script **copy) {
    rebuild job = rebuild_begin(handle, handle->rules);
    job.load.setup.silent = true;
    job.load.setup.lint = false;
    director_status status = take_running_state(&job);
    if (status == DIRECTOR_OK)
        status = load_what_applies(&job, &handle->tweaks);
    if (status == DIRECTOR_OK)
        status = read_state(&job);
    *copy = status == DIRECTOR_OK ? job.load.script : NULL;
    job.load.script = status == DIRECTOR_OK ? NULL : job.load.script;
    if (*copy)
        dr_match_swap_spaces(dr_script_match(*copy), handle->match);
    return end(&job, status);
}

void dr_close_copy(director_match *handle, dr_script *copy) {
    if (copy)
        dr_match_swap_spaces(dr_script_match(copy), handle->match);
    dr_script_close(copy);
}
