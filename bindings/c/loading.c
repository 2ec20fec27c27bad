/* The calls that give a match its rules or change them: loads, console lines and settings. */
#include "bindings/c/load_job.h"
#include "bindings/c/submit.h"
#include "bindings/c/tweaking.h"

#include <string.h>

enum { LOADING_MAX_LINE = 1 << 20 };

director_status director_load(director_match *match, const director_rules *rules) {
    director_status status = dr_admit(match);
    if (status != DIRECTOR_OK)
        return status;
    if (!rules)
        return dr_fail(match, DIRECTOR_INVALID_ARGUMENT, "there are no rules");
    return dr_submit(match, &(dr_input){DR_INPUT_LOAD, .with.rules = rules});
}

director_status director_load_finish(director_match *match, director_load_job *job) {
    director_status status = dr_admit(match);
    if (status != DIRECTOR_OK)
        return status;
    if (!job)
        return dr_fail(match, DIRECTOR_INVALID_ARGUMENT, "there is no job");
    const dr_put_off_tweak *tweak = dr_load_job_tweak(job);
    match->finishing = job;
    if (!tweak)
        status = director_load(match, director_load_job_rules(job));
    else if (tweak->name)
        status = director_set(match, tweak->name, tweak->value);
    else
        status = dr_submit(match, &(dr_input){DR_INPUT_DEFINE, .with.value = tweak->value});
    match->finishing = NULL;
    return status;
}

static director_status begin_rules(director_match *handle, director_rules **rules) {
    director_status status = dr_admit(handle);
    if (status == DIRECTOR_OK &&
        director_rules_create(&handle->config.allocator, rules) != DIRECTOR_OK)
        return dr_fail(handle, DIRECTOR_OUT_OF_MEMORY, "out of memory");
    return status;
}

/* `status` is that of filling the set. */
static director_status load_and_destroy(director_match *handle, director_rules *rules,
                                        director_status status) {
    status = status == DIRECTOR_OK ? director_load(handle, rules)
                                   : dr_fail(handle, status, "%s", director_rules_message(rules));
    director_rules_destroy(rules);
    return status;
}

director_status director_load_path(director_match *match, const char *path) {
    director_rules *rules = NULL;
    director_status status = begin_rules(match, &rules);
    return status == DIRECTOR_OK ? load_and_destroy(match, rules, director_rules_read(rules, path))
                                 : status;
}

director_status director_load_script(director_match *match, const char *name, const char *text,
                                     size_t length) {
    director_rules *rules = NULL;
    director_status status = begin_rules(match, &rules);
    return status == DIRECTOR_OK
               ? load_and_destroy(match, rules, director_rules_add(rules, name, text, length))
               : status;
}

director_status director_eval_begin(director_match *match, const char *code,
                                    const director_value **result, director_load_job **job) {
    director_status status = dr_admit(match);
    if (result)
        *result = NULL;
    if (job)
        *job = NULL;
    if (status != DIRECTOR_OK)
        return status;
    if (!code)
        return dr_fail(match, DIRECTOR_INVALID_ARGUMENT, "there is no code");
    if (strlen(code) > LOADING_MAX_LINE)
        return dr_fail(match, DIRECTOR_OVER_LIMIT, "a console line can be at most 1 MB");
    dr_input input = {job ? DR_INPUT_TRY : DR_INPUT_EVAL, .with.value = director_string(code)};
    match->is_definition_due = false;
    status = dr_submit(match, &input);
    if (status == DIRECTOR_OK && match->is_definition_due)
        status = dr_begin_tweak(match, &input, job);
    return status == DIRECTOR_OK ? dr_give_answer(match, result) : status;
}

director_status director_eval(director_match *match, const char *code,
                              const director_value **result) {
    return director_eval_begin(match, code, result, NULL);
}

director_status director_set_begin(director_match *match, const char *name, director_value value,
                                   director_load_job **job) {
    dr_input input = {DR_INPUT_SET, .with.value = value};
    director_status status = dr_key_for(match, "a setting", name, &input.name);
    if (job)
        *job = NULL;
    if (status != DIRECTOR_OK)
        return status;
    if (dr_value_fault(&value))
        return dr_fail(match, DIRECTOR_INVALID_ARGUMENT, "the value %s", dr_value_fault(&value));
    return job && !dr_script_can_set_param(match->script, input.name, &value)
               ? dr_begin_tweak(match, &input, job)
               : dr_submit(match, &input);
}

director_status director_set(director_match *match, const char *name, director_value value) {
    return director_set_begin(match, name, value, NULL);
}
