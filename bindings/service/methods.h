/* A request on its way through a method, and the methods that are built in. */
#ifndef DR_METHODS_H
#define DR_METHODS_H

#include "bindings/service/request_id.h"
#include "bindings/service/state.h"

/* A status with no code of its own here is reported as -32000 minus the status. */
enum {
    DR_PARSE_ERROR = -32700,
    DR_INVALID_REQUEST = -32600,
    DR_METHOD_NOT_FOUND = -32601,
    DR_INVALID_PARAMS = -32602,
    DR_NEEDS_TOKEN = -32001,
    DR_NOT_ALLOWED = -32002
};

struct director_call {
    director_service *service;
    director_client *client;
    const director_value *params;
    dr_served *served; /* NULL for DR_NO_MATCH */
    director_match *match;
    dr_arena *scratch;
    size_t result_start; /* in the service's reply */
    int code;            /* of the error, where the status does not say enough */
    /* What the method last waited for, which has run; NULL in its first call. */
    director_service_job *job;
    bool waits;
};

/* For a method to return. It is called again for the same request, once the job has run, on another
 * thread if it is in the background. The call owns the job, and has only one. NULL is for a job
 * that could not be made. */
director_status dr_call_wait(director_call *call, director_service_job *job);

/* Opens a table for the dr_put_ calls. dr_call_end_reply closes it and makes it the result. */
dr_buffer *dr_call_begin_reply(director_call *call);
director_status dr_call_end_reply(director_call *call);
director_status dr_call_refuse(director_call *call, int code, const char *message);
dr_method *dr_find_method(director_service *service, const char *name);

/* Adds the response to the service's reply, and says whether there is one: the request may want
 * none, or be waiting for a job. */
bool dr_answer_request(director_client *client, const director_value *request, dr_id_text id_text);
/* Whether parsing may have changed a request's id. */
bool dr_has_inexact_id(const director_value *request);
/* An error that belongs to no request. */
void dr_add_refusal(dr_buffer *reply, int code, const char *message);

/* These are for the client's `line`. director_client_work does the rest. */
void dr_begin_answering(director_client *client);
void dr_refuse_line(director_client *client, int code, const char *message);
void dr_forget_line(director_client *client);

director_status dr_keep_method(void *user, director_call *call);

/* Each ends with {0}. */
extern const dr_method dr_frame_methods[], dr_debug_methods[], dr_level_methods[],
    dr_world_methods[], dr_match_methods[], dr_memory_methods[], dr_client_methods[];

#endif
