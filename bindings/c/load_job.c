#include "bindings/c/load_job.h"

#include "bindings/c/rebuild.h"
#include "bindings/c/rules.h"

#include <string.h>

struct director_load_job {
    dr_context context; /* the stand-in, with a copy of the handle's names */
    const director_rules *given;
    dr_tweaks wanted; /* the handle's when the job began, and as `tweak` changes them */
    dr_put_off_tweak tweak;
    director_rules *tweaked; /* a copy of the handle's, which is `given`; NULL without a tweak */
    /* The stand-in has the handle's allocator, so the handle can take over what is made in it.
     * Otherwise it has malloc, and only the compiled scripts are of use. */
    bool is_movable;
    bool is_prepared, is_spent;

    director_rules *rules; /* the copy that the script reads */
    dr_chunks compiled;
    dr_draft_load load;
    dr_arena text;
    DR_ARRAY(director_log_entry) printed;

    dr_sandbox *retired;
};

static const char *keep_job_text(director_load_job *job, const char *text) {
    return dr_arena_copy(&job->text, text, strlen(text));
}

static void hold_back_print(void *user, const director_log_entry *entry) {
    director_load_job *job = user;
    director_log_entry *kept = DR_PUSH(&job->context.memory, job->printed);
    if (!kept)
        return;
    *kept = *entry;
    kept->file = keep_job_text(job, entry->file);
    kept->message = keep_job_text(job, entry->message);
    kept->traceback = keep_job_text(job, entry->traceback);
}

/* A load reads no more of a context than this. */
static director_load_job *open_load_job(const dr_context *like, dr_memory memory) {
    director_load_job *job = dr_allocate(&memory, sizeof *job);
    if (!job)
        return NULL;
    job->context = (dr_context){.memory = memory,
                                .step = like->step,
                                .units_per_metre = like->units_per_metre,
                                .max_agents = like->max_agents,
                                .call_budget = like->call_budget,
                                .step_budget = like->step_budget,
                                .placement_budget = like->placement_budget,
                                .log = hold_back_print,
                                .user = job};
    dr_memory *own = &job->context.memory;
    job->wanted.arena.memory = job->compiled.arena.memory = job->text.memory = own;
    dr_names_open(&job->context.names, own);
    return job;
}

/* Gives `to` the later names of `from`, under the same keys. False if a key has two meanings. */
static bool share_names(dr_names *to, const dr_names *from) {
    for (director_key key = 1; key <= from->by_key.count; key++)
        if (key <= to->by_key.count ? strcmp(dr_name(to, key), dr_name(from, key)) != 0
                                    : dr_intern(to, dr_name(from, key)) != key)
            return false;
    return true;
}

/* NULL without memory. */
static director_load_job *begin_load_job(director_match *handle, const dr_tweaks *wanted) {
    const director_config *config = &handle->config;
    bool is_movable = !config->allocator.resize || config->thread_safe_allocator;
    director_load_job *job =
        open_load_job(&handle->context, dr_memory_from(is_movable ? &config->allocator : NULL));
    if (!job)
        return NULL;
    job->is_movable = is_movable;
    job->load = dr_draft_load_for(handle, &job->context);
    if (share_names(&job->context.names, &handle->context.names) &&
        dr_tweaks_add_all(&job->wanted, wanted, 0))
        return job;
    director_load_job_destroy(job);
    return NULL;
}

director_status director_load_begin(director_match *match, const director_rules *rules,
                                    director_load_job **job) {
    director_status status = dr_admit(match);
    if (job)
        *job = NULL;
    if (status != DIRECTOR_OK)
        return status;
    if (!rules || !job)
        return dr_fail(match, DIRECTOR_INVALID_ARGUMENT,
                       "a load needs rules and somewhere to put the job");
    *job = begin_load_job(match, &match->tweaks);
    if (!*job)
        return dr_fail(match, DIRECTOR_OUT_OF_MEMORY, "out of memory");
    (*job)->given = rules;
    return DIRECTOR_OK;
}

director_status dr_load_job_begin_tweak(director_match *handle, dr_put_off_tweak tweak,
                                        const dr_tweaks *wanted, director_load_job **job) {
    director_load_job *made = begin_load_job(handle, wanted);
    if (made) {
        made->given = made->tweaked = dr_rules_copy(handle->rules, &made->context.memory.allocator);
        made->tweak.name = tweak.name ? keep_job_text(made, tweak.name) : NULL;
        dr_copy_value(&made->text, &tweak.value, &made->tweak.value);
    }
    if (!made || !made->tweaked || made->context.memory.failed) {
        director_load_job_destroy(made);
        return dr_fail(handle, DIRECTOR_OUT_OF_MEMORY, "out of memory");
    }
    *job = made;
    return DIRECTOR_OK;
}

const dr_put_off_tweak *dr_load_job_tweak(const director_load_job *job) {
    return job->tweaked ? &job->tweak : NULL;
}

static void run_load_job(director_load_job *job, const director_rules *rules, dr_chunks *compiled) {
    dr_environment environment = {0};
    if (!rules || !dr_environment_open(&environment))
        return;
    dr_environment_enter(&environment);
    dr_draft_load_use(&job->load, rules, compiled);
    if (!job->tweaked)
        dr_draft_load_leniently(&job->load, &job->wanted);
    else if (dr_tweaks_add_all(&job->load.tweaks, &job->wanted, 0))
        dr_draft_load_strictly(&job->load);
    dr_environment_leave(&environment);
    dr_environment_close(&environment);
    job->is_prepared = !job->context.memory.failed;
}

static dr_chunks *chunks_of_job(director_load_job *job) {
    return job->given->compiled ? job->given->compiled : &job->compiled;
}

void director_load_prepare(director_load_job *job) {
    if (!job || job->is_prepared || job->is_spent || job->rules ||
        (!job->is_movable && job->given->compiled))
        return;
    job->rules = dr_rules_copy(job->given, &job->context.memory.allocator);
    job->compiled.growing = true;
    run_load_job(job, job->rules, chunks_of_job(job));
    job->compiled.growing = false;
}

static bool are_same_tweaks(dr_tweaks *ours, dr_tweaks *theirs, dr_context *context) {
    dr_buffer bytes[] = {{&context->memory}, {&context->memory}};
    dr_visitor first = dr_visitor_writing(&bytes[0], &context->names);
    dr_visitor second = dr_visitor_writing(&bytes[1], &context->names);
    dr_tweaks_visit(ours, &first);
    dr_tweaks_visit(theirs, &second);
    bool same = !context->memory.failed && bytes[0].length == bytes[1].length &&
                memcmp(bytes[0].bytes, bytes[1].bytes, bytes[0].length) == 0;
    dr_buffer_release(&bytes[0]);
    dr_buffer_release(&bytes[1]);
    return same;
}

/* A load that failed leaves its names behind, since nothing refers to them. */
static bool still_fits(director_load_job *job, director_match *handle, dr_tweaks *wanted) {
    return job->is_movable && job->is_prepared && !job->is_spent &&
           job->load.setup.host_user == handle &&
           are_same_tweaks(&job->wanted, wanted, &handle->context) &&
           (!job->load.script || share_names(&handle->context.names, &job->context.names));
}

static director_status hand_over_load(director_load_job *job, director_match *handle) {
    dr_context *context = &handle->context;
    for (uint32_t i = 0; i < job->printed.count; i++)
        context->log(context->user, &job->printed.items[i]);
    context->backstops += job->context.backstops;
    dr_draft_load load = job->load;
    director_rules *rules = job->rules;
    job->load = dr_draft_load_for(handle, &job->context);
    job->rules = NULL;
    job->is_spent = true;
    load.tweaks.arena.memory = load.notes.memory = &context->memory;
    if (load.script && !dr_script_move(load.script, context))
        load.status = DIRECTOR_OUT_OF_MEMORY;
    director_status status =
        (job->tweaked ? dr_retweak_with : dr_reload_with)(handle, rules, load, &job->retired);
    if (job->retired)
        dr_sandbox_move(job->retired, &job->context.memory);
    return status;
}

director_status dr_load_job_install(director_load_job *job, director_match *handle) {
    return still_fits(job, handle, &handle->tweaks)
               ? hand_over_load(job, handle)
               : dr_reload(handle, job->given, chunks_of_job(job));
}

director_status dr_load_job_retweak(director_load_job *job, director_match *handle,
                                    dr_tweaks *tweaks) {
    if (tweaks->list.count > DR_MAX_TWEAKS ||
        director_rules_hash(job->given) != director_rules_hash(handle->rules) ||
        !still_fits(job, handle, tweaks))
        return dr_retweak(handle, tweaks, chunks_of_job(job));
    dr_tweaks_close(tweaks);
    return hand_over_load(job, handle);
}

const director_rules *director_load_job_rules(const director_load_job *job) {
    return job ? job->given : NULL;
}

void director_load_job_destroy(director_load_job *job) {
    if (!job)
        return;
    dr_sandbox_close(job->retired);
    dr_draft_load_close(&job->load);
    director_rules_destroy(job->rules);
    director_rules_destroy(job->tweaked);
    dr_chunks_release(&job->compiled);
    dr_tweaks_close(&job->wanted);
    dr_arena_release(&job->text);
    DR_RELEASE(&job->context.memory, job->printed);
    dr_names_close(&job->context.names);
    dr_memory last = job->context.memory;
    dr_free(&last, job, sizeof *job);
}

/* Only running the files shows which modules they require. */
director_status director_rules_compile(director_rules *rules) {
    if (!rules)
        return DIRECTOR_INVALID_ARGUMENT;
    static const dr_context usual = {.step = DR_SECOND / 10, .units_per_metre = 1};
    dr_rules_forget_compiled(rules);
    rules->memory.failed = false;
    director_load_job *job = open_load_job(&usual, rules->memory);
    rules->compiled = job ? dr_allocate(&rules->memory, sizeof *rules->compiled) : NULL;
    if (rules->compiled) {
        *rules->compiled = (dr_chunks){{&rules->memory}, .growing = true};
        job->load = (dr_draft_load){{&job->context, .heap_limit = DR_USUAL_SCRIPT_MEMORY,
                                     .load_budget = DR_USUAL_LOAD_BUDGET, .silent = true},
                                    job->wanted,
                                    {&job->context.memory}};
        run_load_job(job, rules, rules->compiled);
        rules->compiled->growing = false;
    }
    bool whole = rules->compiled && job->is_prepared && !rules->memory.failed;
    director_load_job_destroy(job);
    if (whole)
        return DIRECTOR_OK;
    dr_rules_forget_compiled(rules);
    dr_format(rules->message, sizeof rules->message, "out of memory");
    return DIRECTOR_OUT_OF_MEMORY;
}
