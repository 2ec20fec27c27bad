/* A result whose slow part, such as writing a long answer as JSON, needs nothing of the match. It
 * is left to a job if the client is served with director_client_work. */
#ifndef DR_LATE_RESULT_H
#define DR_LATE_RESULT_H

#include "bindings/service/methods.h"

typedef struct dr_late_result {
    void *data;
    void (*write)(void *data, dr_buffer *json);
    void (*destroy)(void *data);
    size_t weight; /* bytes, roughly, if it may be large */
} dr_late_result;

/* If so, `data` must come from malloc, and may read nothing else but the match's level. */
bool dr_call_may_put_off(const director_call *call);
/* Makes it the call's result, now or later, and takes it over. */
director_status dr_call_reply_late(director_call *call, dr_late_result result);
/* Leaves a job that has served its request for that other job to destroy. Accepts NULL. */
void dr_call_destroy_late(director_call *call, director_service_job *spent);

/* Forgets the results that belong at or after an offset of the reply. Accepts NULL. */
void dr_late_reply_truncate(dr_late_reply *late, size_t length);
/* Whether it holds as much as one job should. */
bool dr_late_reply_is_full(const dr_late_reply *late);
/* Gives it the reply so far, for its results to be put into. */
director_service_job *dr_late_reply_hand_out(dr_late_reply *late, const dr_buffer *reply);
/* The reply so far, results and all. It runs the job if nobody has. */
const dr_buffer *dr_late_reply_text(director_service_job *job);
/* Accepts NULL. */
void dr_late_reply_destroy(dr_late_reply *late);

#endif
