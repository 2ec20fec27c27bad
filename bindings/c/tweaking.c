#include "bindings/c/tweaking.h"

#include "bindings/c/load_job.h"
#include "bindings/c/rebuild.h"

#include <string.h>

/* Gives the tweaks that a definition, or with a name a setting, would leave. False if it takes back
 * more than that one setting. */
static bool tweaks_after(director_match *handle, const dr_input *input, dr_tweaks *tweaks) {
    const char *name = input->name ? dr_name(&handle->context.names, input->name) : "";
    bool takes_back = input->with.value.type == DIRECTOR_NIL;
    *tweaks = (dr_tweaks){{&handle->context.memory}};
    if (takes_back && strcmp(name, "*") == 0)
        return false;
    dr_tweaks_add_all(tweaks, &handle->tweaks, input->name);
    if (takes_back)
        return dr_tweaks_undefine(tweaks, name) == 0;
    dr_tweaks_add(tweaks, &(dr_tweak){input->name, input->with.value});
    return true;
}

static director_status load_with_tweaks(director_match *handle, dr_tweaks *tweaks) {
    return handle->finishing ? dr_load_job_retweak(handle->finishing, handle, tweaks)
                             : dr_retweak(handle, tweaks, NULL);
}

static director_status define(director_match *handle, const dr_input *line) {
    dr_tweaks tweaks;
    tweaks_after(handle, line, &tweaks);
    return load_with_tweaks(handle, &tweaks);
}

static void put_no_result(dr_buffer *out) {
    dr_buffer_truncate(out, 0);
    dr_begin_table(out, NULL);
    dr_put_value(out, "values", &(director_value){DIRECTOR_LIST});
    dr_put_string(out, "text", "");
    dr_put_string(out, "output", "");
    dr_end(out);
}

static director_status apply_line(director_match *handle, const dr_input *input) {
    const director_value *line = &input->with.value;
    dr_buffer_truncate(&handle->bytes, 0);
    dr_eval_outcome outcome =
        dr_script_eval(handle->script, line->as.string, line->count, &handle->bytes);
    if (outcome != DR_EVAL_DEFINES)
        return outcome == DR_EVAL_DONE ? DIRECTOR_OK
                                       : dr_fail_with(handle, dr_script_fault(handle->script));
    handle->is_definition_due = input->type == DR_INPUT_TRY;
    director_status status = handle->is_definition_due ? DIRECTOR_OK : define(handle, input);
    put_no_result(&handle->bytes);
    return status;
}

/* The message has the place of the declaration that would not take the value. */
static director_status explain_refusal(director_match *handle, director_key name) {
    if (strncmp(handle->message, DR_UNKNOWN_SETTING, strlen(DR_UNKNOWN_SETTING)) == 0)
        return DIRECTOR_NOT_FOUND;
    return dr_fail(handle, DIRECTOR_SCRIPT_ERROR, "cannot set %s: %s",
                   dr_name(&handle->context.names, name), handle->message);
}

static director_status apply_setting(director_match *handle, const dr_input *input) {
    dr_tweaks tweaks;
    if (!tweaks_after(handle, input, &tweaks))
        return load_with_tweaks(handle, &tweaks);
    if (handle->context.memory.failed || tweaks.list.count > DR_MAX_TWEAKS ||
        !dr_script_can_set_param(handle->script, input->name, &input->with.value)) {
        director_status status = load_with_tweaks(handle, &tweaks);
        return status == DIRECTOR_SCRIPT_ERROR ? explain_refusal(handle, input->name) : status;
    }
    dr_script_set_param(handle->script, input->name, &input->with.value);
    dr_tweaks_close(&handle->tweaks);
    handle->tweaks = tweaks;
    return DIRECTOR_OK;
}

director_status dr_apply_tweak(director_match *handle, const dr_input *input) {
    if (input->type == DR_INPUT_SET)
        return apply_setting(handle, input);
    return input->type == DR_INPUT_DEFINE ? define(handle, input) : apply_line(handle, input);
}

director_status dr_begin_tweak(director_match *handle, const dr_input *input,
                               director_load_job **job) {
    dr_tweaks tweaks;
    tweaks_after(handle, input, &tweaks);
    dr_put_off_tweak tweak = {dr_name_or_null(&handle->context.names, input->name),
                              input->with.value};
    director_status status = handle->context.memory.failed
                                 ? dr_fail(handle, DIRECTOR_OUT_OF_MEMORY, "out of memory")
                                 : dr_load_job_begin_tweak(handle, tweak, &tweaks, job);
    dr_tweaks_close(&tweaks);
    return status;
}
