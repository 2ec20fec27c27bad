/* JSON-RPC itself: one request, its envelope and its errors. */
#include "bindings/service/late_result.h"
#include "bindings/service/signature.h"
#include "core/base/spelling.h"

enum { MAX_BATCH_REPLY = 32 << 20 };

const director_value *director_call_param(const director_call *call, const char *name) {
    return director_field(call->params, name);
}

const director_served *director_call_match(const director_call *call) {
    return &call->served->view;
}

/* Takes back any result that the call gave before. */
static dr_buffer *restart_result(director_call *call) {
    dr_buffer *reply = &call->service->reply;
    bool failed = reply->failed;
    dr_buffer_truncate(reply, call->result_start);
    reply->failed = failed;
    return reply;
}

director_status director_call_reply(director_call *call, const director_value *result) {
    dr_add_json(restart_result(call), result);
    return DIRECTOR_OK;
}

dr_buffer *dr_call_begin_reply(director_call *call) {
    dr_begin_table(&call->service->built_reply, NULL);
    return &call->service->built_reply;
}

director_status dr_call_end_reply(director_call *call) {
    dr_end(&call->service->built_reply);
    dr_add_built(restart_result(call), &call->service->built_reply);
    return DIRECTOR_OK;
}

director_status director_call_fail(director_call *call, director_status status,
                                   const char *message) {
    return dr_service_fail(call->service, status, "%s", message ? message : "");
}

director_status dr_call_refuse(director_call *call, int code, const char *message) {
    call->code = code;
    return director_call_fail(call, DIRECTOR_INVALID_ARGUMENT, message);
}

director_status dr_call_wait(director_call *call, director_service_job *job) {
    if (!job)
        return dr_service_out_of_memory(call->service);
    call->job = job;
    call->waits = true;
    job->has_run = false;
    return DIRECTOR_OK;
}

dr_method *dr_find_method(director_service *service, const char *name) {
    for (uint32_t i = 0; i < service->methods.count; i++)
        if (strcmp(service->methods.items[i].name, name) == 0)
            return &service->methods.items[i];
    return NULL;
}

typedef struct response_id {
    const director_value *value;
    dr_id_text written;
} response_id;

static void begin_response(dr_buffer *reply, const response_id *id, const char *member) {
    dr_buffer_add(reply, "{\"jsonrpc\":\"2.0\",\"id\":");
    if (id && id->written.text)
        dr_buffer_append(reply, id->written.text, id->written.length);
    else
        dr_add_json(reply, id ? id->value : NULL);
    dr_buffer_add(reply, member);
}

static void add_error(dr_buffer *reply, const response_id *id, int code, const char *message) {
    director_value fields[] = {director_string("code"), director_integer(code),
                               director_string("message"), director_string(message)};
    director_value table = director_table(fields, 2);
    begin_response(reply, id, ",\"error\":");
    dr_add_json(reply, &table);
    dr_buffer_add(reply, "}");
}

void dr_add_refusal(dr_buffer *reply, int code, const char *message) {
    add_error(reply, NULL, code, message);
}

static director_status refuse_method(director_call *call, const char *name) {
    director_service *service = call->service;
    dr_spelling spelling = {.wrong = name};
    for (uint32_t i = 0; i < service->methods.count; i++)
        dr_spelling_offer(&spelling, service->methods.items[i].name);
    call->code = DR_METHOD_NOT_FOUND;
    return dr_service_fail(service, DIRECTOR_NOT_FOUND, "unknown method \"%.100s\"%s", name,
                           dr_spelling_hint(&spelling));
}

static director_status choose_match(director_call *call, const dr_method *method) {
    const director_value *id = director_call_param(call, "match");
    if (id && id->type != DIRECTOR_NIL &&
        dr_type_check(call->service, id, "integer") != DIRECTOR_OK)
        return dr_service_fail(call->service, DIRECTOR_INVALID_ARGUMENT, "match: %s",
                               call->service->message);
    if (method->needs == DR_NO_MATCH)
        return DIRECTOR_OK;
    call->served = dr_service_find(call->service, director_as_integer(id, DR_DEFAULT_MATCH));
    if (!call->served)
        return DIRECTOR_NOT_FOUND;
    call->match = call->served->view.match;
    if (method->needs == DR_OPENED_MATCH && call->served->view.attached)
        return dr_call_refuse(call, DR_NOT_ALLOWED,
                              "this match belongs to a game, which alone may tick, restore or "
                              "close it, or add agents to it");
    return DIRECTOR_OK;
}

static director_status dispatch(director_call *call, const char *name) {
    director_service *service = call->service;
    if (!call->client->trusted && strcmp(name, "auth") != 0)
        return dr_call_refuse(call, DR_NEEDS_TOKEN, "call auth with the server's token first");
    const dr_method *method = dr_find_method(service, name);
    if (!method)
        return refuse_method(call, name);
    director_status status = dr_signature_check(service, call->params, method->params, "match");
    if (status != DIRECTOR_OK)
        return dr_service_fail(service, status, "%s: %s", name, service->message);
    status = choose_match(call, method);
    if (status != DIRECTOR_OK)
        return status;
    service->message[0] = '\0';
    return method->run(method->user, call);
}

static bool is_id(const director_value *id) {
    return id && (id->type == DIRECTOR_NIL || id->type == DIRECTOR_INTEGER ||
                  id->type == DIRECTOR_NUMBER || id->type == DIRECTOR_STRING);
}

/* Other members are ignored: clients add their own, such as "traceparent". */
static const char *request_envelope_fault(const director_value *request) {
    const director_value *id = director_field(request, "id");
    const director_value *params = director_field(request, "params");
    if (request->type != DIRECTOR_TABLE)
        return "not a request: expected an object";
    if (strcmp(director_as_string(director_field(request, "jsonrpc"), ""), "2.0") != 0)
        return "jsonrpc must be \"2.0\"";
    if (!director_as_string(director_field(request, "method"), NULL))
        return "method must be a string";
    if (id && !is_id(id))
        return "id must be a number or a string";
    if (params && params->type != DIRECTOR_NIL && params->type != DIRECTOR_LIST &&
        params->type != DIRECTOR_TABLE)
        return "params must be an object";
    return NULL;
}

bool dr_has_inexact_id(const director_value *request) {
    const director_value *id = director_field(request, "id");
    return id && id->type == DIRECTOR_NUMBER;
}

/* Client libraries send null or [] for a call with no arguments. */
static const director_value *params_of(const director_value *request) {
    static const director_value none = {.type = DIRECTOR_TABLE};
    const director_value *params = director_field(request, "params");
    bool empty = !params || params->type == DIRECTOR_NIL ||
                 (params->type == DIRECTOR_LIST && params->count == 0);
    return empty ? &none : params;
}

static bool holds_nul(const director_value *value) {
    if (value->type == DIRECTOR_STRING)
        return strlen(value->as.string) != value->count;
    size_t count =
        value->type == DIRECTOR_TABLE ? 2 * (size_t)value->count : director_item_count(value);
    for (size_t i = 0; i < count; i++)
        if (holds_nul(&value->as.items[i]))
            return true;
    return false;
}

static director_status request_perform(director_call *call, const director_value *request) {
    dr_arena_reset(call->scratch);
    call->service->memory.failed = false;
    call->params = params_of(request);
    call->result_start = call->service->reply.length;
    if (call->result_start > MAX_BATCH_REPLY)
        return director_call_fail(call, DIRECTOR_OVER_LIMIT, "this batch's answers pass 32 MB");
    if (director_json_holds_nul(call->client->answering.json) && holds_nul(request))
        return dr_call_refuse(call, DR_INVALID_PARAMS, "a string holds \\u0000");
    const char *name = director_as_string(director_field(request, "method"), "");
    director_status status;
    do {
        call->waits = false;
        director_service_job_run(call->job);
        status = dispatch(call, name);
    } while (call->waits && !call->job->in_background);
    if (status == DIRECTOR_OK && !call->waits && call->service->memory.failed)
        return dr_service_out_of_memory(call->service);
    return status;
}

static void settle_waiting(director_call *call) {
    dr_answering *answering = &call->client->answering;
    answering->is_waiting = call->waits;
    answering->job = call->waits ? call->job : NULL;
    if (call->waits)
        return;
    dr_call_destroy_late(call, call->job);
    dr_served_free(answering->opening);
    answering->opening = NULL;
}

static int code_of(const director_call *call, director_status status) {
    if (call->code)
        return call->code;
    bool bad_params = status == DIRECTOR_INVALID_ARGUMENT || status == DIRECTOR_NOT_FOUND;
    return bad_params ? DR_INVALID_PARAMS : -32000 - (int)status;
}

bool dr_answer_request(director_client *client, const director_value *request, dr_id_text id_text) {
    director_service *service = client->service;
    dr_buffer *reply = &service->reply;
    response_id given = {director_field(request, "id"), id_text};
    const response_id *id = is_id(given.value) ? &given : NULL;
    const char *fault = request_envelope_fault(request);
    if (fault) {
        add_error(reply, id, DR_INVALID_REQUEST, fault);
        return true;
    }
    size_t start = reply->length;
    bool failed = reply->failed;
    begin_response(reply, id, ",\"result\":");
    director_call call = {service, client, .scratch = &service->reply_memory,
                          .job = client->answering.job};
    director_status status = request_perform(&call, request);
    settle_waiting(&call);
    id = call.waits ? NULL : id;
    dr_buffer_add(reply, reply->length > call.result_start ? "}" : "{}}");
    if (!id || status != DIRECTOR_OK) {
        dr_buffer_truncate(reply, start);
        dr_late_reply_truncate(client->answering.late, start);
        reply->failed = failed;
    }
    if (id && status != DIRECTOR_OK)
        add_error(reply, id, code_of(&call, status),
                  service->message[0] ? service->message : director_status_text(status));
    director_service_poll(service);
    return id != NULL;
}
