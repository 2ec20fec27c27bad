/* The three ways to give a match its rules. */
#include "bindings/c/handle.h"

director_status director_load(director_match *match, const director_rules *rules) {
    director_status status = dr_admit(match);
    if (status != DIRECTOR_OK)
        return status;
    if (!rules)
        return dr_fail(match, DIRECTOR_INVALID_ARGUMENT, "there are no rules");
    return dr_submit(match, &(dr_input){DR_INPUT_LOAD, .with.rules = rules});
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
