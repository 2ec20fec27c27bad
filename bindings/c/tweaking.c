/* Console lines and live settings. */
#include "bindings/c/handle.h"

#include <string.h>

enum { MAX_LINE = 1 << 20 };

static director_status define(director_match *handle, const director_value *line) {
    dr_tweaks tweaks = {{&handle->context.memory}};
    dr_tweaks_add_all(&tweaks, &handle->tweaks, 0);
    dr_tweaks_add(&tweaks, &(dr_tweak){.value = *line});
    director_status status = dr_retweak(handle, &tweaks);
    dr_buffer_truncate(&handle->bytes, 0);
    dr_begin_table(&handle->bytes, NULL);
    dr_put_value(&handle->bytes, "values", &(director_value){DIRECTOR_LIST});
    dr_put_string(&handle->bytes, "text", "");
    dr_put_string(&handle->bytes, "output", "");
    dr_end(&handle->bytes);
    return status;
}

director_status dr_apply_eval(director_match *handle, const director_value *line) {
    dr_buffer_truncate(&handle->bytes, 0);
    switch (dr_script_eval(handle->script, line->as.string, line->count, &handle->bytes)) {
    case DR_EVAL_DONE:
        return DIRECTOR_OK;
    case DR_EVAL_DEFINES:
        return define(handle, line);
    default:
        return dr_fail_with(handle, dr_script_fault(handle->script));
    }
}

director_status director_eval(director_match *match, const char *code,
                              const director_value **result) {
    director_status status = dr_admit(match);
    if (result)
        *result = NULL;
    if (status != DIRECTOR_OK)
        return status;
    if (!code)
        return dr_fail(match, DIRECTOR_INVALID_ARGUMENT, "there is no code");
    if (strlen(code) > MAX_LINE)
        return dr_fail(match, DIRECTOR_OVER_LIMIT, "a console line can be at most 1 MB");
    status = dr_submit(match, &(dr_input){DR_INPUT_EVAL, .with.value = director_string(code)});
    return status == DIRECTOR_OK ? dr_give_answer(match, result) : status;
}

/* The message has the place of the declaration that would not take the value. */
static director_status explain_refusal(director_match *handle, director_key name) {
    if (strncmp(handle->message, DR_UNKNOWN_SETTING, strlen(DR_UNKNOWN_SETTING)) == 0)
        return DIRECTOR_NOT_FOUND;
    return dr_fail(handle, DIRECTOR_SCRIPT_ERROR, "cannot set %s: %s",
                   dr_name(&handle->context.names, name), handle->message);
}

director_status dr_apply_set(director_match *handle, director_key name,
                             const director_value *value) {
    dr_tweaks tweaks = {{&handle->context.memory}};
    dr_tweaks_add_all(&tweaks, &handle->tweaks, name);
    if (value->type != DIRECTOR_NIL)
        dr_tweaks_add(&tweaks, &(dr_tweak){name, *value});
    if (handle->context.memory.failed || tweaks.list.count > DR_MAX_TWEAKS ||
        !dr_script_set_param(handle->script, name, value)) {
        director_status status = dr_retweak(handle, &tweaks);
        return status == DIRECTOR_SCRIPT_ERROR ? explain_refusal(handle, name) : status;
    }
    dr_tweaks_close(&handle->tweaks);
    handle->tweaks = tweaks;
    return DIRECTOR_OK;
}

director_status director_set(director_match *match, const char *name, director_value value) {
    dr_input input = {DR_INPUT_SET, .with.value = value};
    director_status status = dr_key_for(match, "a setting", name, &input.name);
    if (status != DIRECTOR_OK)
        return status;
    if (dr_value_fault(&value))
        return dr_fail(match, DIRECTOR_INVALID_ARGUMENT, "the value %s", dr_value_fault(&value));
    return dr_submit(match, &input);
}
