#include "bindings/service/late_result.h"

/* Each holds a snapshot, so these bound a client's memory and its turn on the pool. */
enum { MOST_LATE_RESULTS = 32, MOST_LATE_BYTES = 4 << 20 };

/* Takes the result's place in the reply. */
#define PLACEHOLDER "0"

typedef struct placed_result {
    dr_late_result result;
    size_t at;
    /* The last reference to a level calls its allocator, so one is kept for the service's thread to
     * release. */
    director_level *level;
} placed_result;

struct dr_late_reply {
    director_service_job job;
    placed_result results[MOST_LATE_RESULTS];
    uint32_t count;
    size_t weight;
    bool is_written;
    dr_buffer text;
    director_service_job *spent; /* may be NULL */
};

bool dr_call_may_put_off(const director_call *call) {
    return call->client->answering.may_put_off;
}

static void write_late_reply(director_service_job *job) {
    dr_late_reply *late = (dr_late_reply *)job;
    director_service_job_destroy(late->spent);
    late->spent = NULL;
    if (late->text.failed)
        return;
    late->is_written = true;
    dr_buffer outline = late->text;
    late->text = (dr_buffer){&job->memory};
    size_t copied = 0;
    for (const placed_result *next = late->results; next < late->results + late->count; next++) {
        dr_buffer_append(&late->text, dr_buffer_text(&outline) + copied, next->at - copied);
        next->result.write(next->result.data, &late->text);
        next->result.destroy(next->result.data);
        copied = next->at + strlen(PLACEHOLDER);
    }
    dr_buffer_append(&late->text, dr_buffer_text(&outline) + copied, outline.length - copied);
    dr_buffer_release(&outline);
}

static void release_late_reply(director_service_job *job) {
    dr_late_reply *late = (dr_late_reply *)job;
    dr_late_reply_truncate(late, 0);
    dr_buffer_release(&late->text);
    director_service_job_destroy(late->spent);
}

/* NULL if nothing may be put off. */
static dr_late_reply *late_reply_for(const director_call *call) {
    static const dr_job_type type = {sizeof(dr_late_reply), write_late_reply, release_late_reply};
    dr_late_reply **late = &call->client->answering.late;
    if (dr_call_may_put_off(call) && !*late && (*late = dr_job_open(&type, call->service, true)))
        (*late)->text.memory = &(*late)->job.memory;
    return *late;
}

director_status dr_call_reply_late(director_call *call, dr_late_result result) {
    dr_buffer *reply = &call->service->reply;
    dr_late_reply *late = late_reply_for(call);
    if (late) {
        director_level *level = director_get_level(call->match);
        director_level_retain(level);
        late->results[late->count++] = (placed_result){result, reply->length, level};
        call->client->answering.has_put_off = true;
        late->weight += result.weight;
        dr_buffer_add(reply, PLACEHOLDER);
    } else {
        result.write(result.data, reply);
        result.destroy(result.data);
    }
    return DIRECTOR_OK;
}

void dr_call_destroy_late(director_call *call, director_service_job *spent) {
    dr_late_reply *late = spent && spent->in_background ? late_reply_for(call) : NULL;
    if (late && !late->spent)
        late->spent = spent;
    else
        director_service_job_destroy(spent);
}

void dr_late_reply_truncate(dr_late_reply *late, size_t length) {
    while (late && late->count > 0 && late->results[late->count - 1].at >= length) {
        const placed_result *last = &late->results[--late->count];
        if (!late->is_written)
            last->result.destroy(last->result.data);
        director_level_release(last->level);
    }
}

bool dr_late_reply_is_full(const dr_late_reply *late) {
    return late->count == MOST_LATE_RESULTS || late->weight > MOST_LATE_BYTES || late->spent;
}

director_service_job *dr_late_reply_hand_out(dr_late_reply *late, const dr_buffer *reply) {
    dr_buffer_append(&late->text, reply->bytes, reply->length);
    late->text.failed |= reply->failed;
    return &late->job;
}

const dr_buffer *dr_late_reply_text(director_service_job *job) {
    director_service_job_run(job);
    return &((dr_late_reply *)job)->text;
}

void dr_late_reply_destroy(dr_late_reply *late) {
    director_service_job_destroy(late ? &late->job : NULL);
}
