/* The methods that ask a match what it is thinking, and tweak it. */
#include "bindings/service/late_result.h"
#include "bindings/service/source.h"
#include "bindings/service/tweak_job.h"

static const char *text_param(const director_call *call, const char *name) {
    return director_as_string(director_call_param(call, name), NULL);
}

static bool switched_on(const director_call *call) {
    return director_as_boolean(director_call_param(call, "on"), true);
}

static director_value with_file_errors(director_call *call, const director_value *errors) {
    const dr_buffer *faults[] = {&call->served->rules_error, &call->served->level_error};
    uint32_t count = (uint32_t)director_item_count(errors);
    director_value *items =
        dr_arena_allocate(call->scratch, (count + DR_COUNT_OF(faults)) * sizeof *items);
    if (!items)
        return *errors;
    for (uint32_t i = 0; i < count; i++)
        items[i] = errors->as.items[i];
    for (size_t i = 0; i < DR_COUNT_OF(faults); i++)
        if (faults[i]->length > 0)
            items[count++] = dr_error_value(call->scratch, faults[i]->bytes);
    return director_list(items, count);
}

static director_status reply_state(director_call *call, const director_value *state) {
    const director_value *errors = director_field(state, "errors");
    size_t size = 2 * state->count * sizeof *state;
    director_value *pairs = errors ? dr_arena_allocate(call->scratch, size) : NULL;
    if (!pairs)
        return director_call_reply(call, state);
    memcpy(pairs, state->as.items, size);
    pairs[errors - state->as.items] = with_file_errors(call, errors);
    director_value merged = director_table(pairs, state->count);
    return director_call_reply(call, &merged);
}

static void write_query_job(void *job, dr_buffer *json) {
    const director_value *answer = director_query_job_run(job);
    dr_add_json(json, answer);
    json->failed |= !answer;
}

static void destroy_query_job(void *job) {
    director_query_job_destroy(job);
}

static director_status put_off_query(director_call *call, const char *topic,
                                     const director_value *argument) {
    director_query_job *job = NULL;
    director_status status = director_query_begin(call->match, topic, argument, &job);
    return status == DIRECTOR_OK
               ? dr_call_reply_late(call, (dr_late_result){job, write_query_job, destroy_query_job})
               : dr_served_check(call->served, status);
}

static director_status reply_query(director_call *call, const char *topic, const char *param) {
    const director_value *answer = NULL, *argument = director_call_param(call, param);
    if (argument && argument->type == DIRECTOR_NIL)
        argument = NULL;
    bool adds_errors = strcmp(topic, "state") == 0 && (call->served->rules_error.length > 0 ||
                                                       call->served->level_error.length > 0);
    if (dr_call_may_put_off(call) && !adds_errors)
        return put_off_query(call, topic, argument);
    director_status status = director_query(call->match, topic, argument, &answer);
    if (status != DIRECTOR_OK)
        return dr_served_check(call->served, status);
    return adds_errors ? reply_state(call, answer) : director_call_reply(call, answer);
}

static director_status query(void *user, director_call *call) {
    (void)user;
    return reply_query(call, text_param(call, "topic"), "argument");
}

static director_status state(void *user, director_call *call) {
    (void)user;
    return reply_query(call, "state", NULL);
}

static director_status why(void *user, director_call *call) {
    (void)user;
    return reply_query(call, "why", "name");
}

static director_status eval(void *user, director_call *call) {
    (void)user;
    const director_value *answer = NULL;
    director_load_job *load = NULL;
    director_status status =
        call->job ? dr_tweak_job_finish(call->served, call->job)
                  : director_eval_begin(call->match, text_param(call, "code"), &answer,
                                        dr_call_may_put_off(call) ? &load : NULL);
    if (load)
        return dr_call_wait(call, dr_tweak_job_open(call->service, load));
    if (status != DIRECTOR_OK)
        return dr_served_check(call->served, status);
    const director_value *values = director_field(answer, "values");
    dr_buffer *result = dr_call_begin_reply(call);
    director_value none = director_list(NULL, 0), silence = director_string("");
    dr_put_value(result, "values", values ? values : &none);
    const director_value *output = director_field(answer, "output");
    dr_put_value(result, "output", output ? output : &silence);
    if (director_as_boolean(director_call_param(call, "readable"), false))
        dr_put_string(result, "text", director_as_string(director_field(answer, "text"), ""));
    return dr_call_end_reply(call);
}

static director_status set(void *user, director_call *call) {
    (void)user;
    if (call->job)
        return dr_tweak_job_finish(call->served, call->job);
    director_load_job *load = NULL;
    director_status status = director_set_begin(call->match, text_param(call, "name"),
                                                *director_call_param(call, "value"),
                                                dr_call_may_put_off(call) ? &load : NULL);
    return load ? dr_call_wait(call, dr_tweak_job_open(call->service, load))
                : dr_served_check(call->served, status);
}

static director_status enable(void *user, director_call *call) {
    (void)user;
    return dr_served_check(
        call->served, director_enable(call->match, text_param(call, "name"), switched_on(call)));
}

static director_status set_paused(void *user, director_call *call) {
    (void)user;
    return dr_served_check(call->served, director_pause(call->match, switched_on(call)));
}

static director_status step_method(void *user, director_call *call) {
    (void)user;
    int64_t steps = director_as_integer(director_call_param(call, "steps"), 1);
    if (steps < 1 || steps > 1000000)
        return director_call_fail(call, DIRECTOR_INVALID_ARGUMENT,
                                  "steps must be from 1 to 1000000");
    return dr_served_check(call->served, director_step(call->match, (uint32_t)steps));
}

static director_status speed(void *user, director_call *call) {
    (void)user;
    double factor = director_as_number(director_call_param(call, "speed"), 1);
    return dr_served_check(call->served, director_set_speed(call->match, factor));
}

static director_status break_on(void *user, director_call *call) {
    (void)user;
    return dr_served_check(
        call->served, director_break_on(call->match, text_param(call, "name"), switched_on(call)));
}

static director_status add_notice(void *user, director_call *call) {
    (void)user;
    return dr_served_check(call->served, director_add_notice(call->match, text_param(call, "kind"),
                                                             text_param(call, "message")));
}

const dr_method dr_debug_methods[] = {
    {"eval", "code:string readable?:boolean", eval},
    {"state", "", state},
    {"why", "name?:any", why},
    {"query", "topic:string argument?:any", query},
    {"set", "name:string value:any", set},
    {"enable", "name:string on?:boolean", enable},
    {"keep", "", dr_keep_method},
    {"notice", "kind:string message:string", add_notice},
    {"pause", "on?:boolean", set_paused},
    {"step", "steps?:integer", step_method},
    {"speed", "speed:number", speed},
    {"break", "name:string on?:boolean", break_on},
    {0},
};
