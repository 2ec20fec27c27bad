#include "bindings/live/inbox.h"

#include <stdlib.h>
#include <string.h>

/* Nanoseconds. A batch has longer, so that the changes in an ordinary one land in the same frame.
 */
enum { TURN = 500 * 1000, TURN_WITHIN_BATCH = 5000 * 1000 };
/* A batch of queries, such as an inspector's, is spread: it takes a small share of each frame. */
enum { LEAST_READING_TURN = 60 * 1000, READING_SHARE = 300 };

typedef struct dr_pooled_reply {
    uv_work_t work;
    director_service_job *job;
    bool is_back, is_abandoned;
} dr_pooled_reply;

static void run_pooled_reply(uv_work_t *work) {
    director_service_job_run(((dr_pooled_reply *)work->data)->job);
}

static void free_pooled_reply(dr_pooled_reply *pooled) {
    director_service_job_destroy(pooled->job);
    free(pooled);
}

static void after_pooled_reply(uv_work_t *work, int status) {
    (void)status;
    dr_pooled_reply *pooled = work->data;
    pooled->is_back = true;
    if (pooled->is_abandoned)
        free_pooled_reply(pooled);
}

void dr_inbox_close(dr_inbox *inbox) {
    dr_buffer_release(&inbox->bytes);
    dr_pooled_reply *pooled = inbox->pooled;
    if (pooled && pooled->is_back) {
        free_pooled_reply(pooled);
    } else if (pooled) {
        pooled->is_abandoned = true;
        (void)uv_cancel((uv_req_t *)&pooled->work);
    }
}

bool dr_inbox_is_ready(const dr_inbox *inbox) {
    return inbox->pooled ? inbox->pooled->is_back : !dr_inbox_is_empty(inbox);
}

/* Without memory for that, the job goes straight back, and the service runs it. */
static void send_to_pool(dr_inbox *inbox, director_service_job *job) {
    dr_pooled_reply *pooled = inbox->pooled = malloc(sizeof *pooled);
    while (!pooled && job)
        inbox->progress = director_client_work(inbox->client, &job);
    if (!pooled)
        return;
    *pooled = (dr_pooled_reply){{.data = pooled}, job};
    (void)uv_queue_work(inbox->loop, &pooled->work, run_pooled_reply, after_pooled_reply);
}

static void serve_one_request(dr_inbox *inbox) {
    director_service_job *job = inbox->pooled ? inbox->pooled->job : NULL;
    free(inbox->pooled);
    inbox->pooled = NULL;
    if (inbox->progress == DIRECTOR_LINE_ANSWERED)
        inbox->taken += director_client_take(inbox->client, inbox->bytes.bytes + inbox->taken,
                                             dr_inbox_backlog(inbox));
    inbox->progress = director_client_work(inbox->client, &job);
    if (job)
        send_to_pool(inbox, job);
}

/* `gap` is the time since the last turn. */
static uint64_t length_of_turn(director_line_progress progress, uint64_t gap) {
    if (progress != DIRECTOR_LINE_MAY_WAIT)
        return progress == DIRECTOR_LINE_GOES_ON ? TURN_WITHIN_BATCH : TURN;
    return gap / READING_SHARE > LEAST_READING_TURN ? gap / READING_SHARE : LEAST_READING_TURN;
}

uint64_t dr_inbox_take_turn(dr_inbox *inbox) {
    uint64_t began = uv_hrtime(), now = began, slowest = 0;
    uint64_t gap = inbox->progress == DIRECTOR_LINE_ANSWERED ? 0 : began - inbox->turned_at;
    inbox->turned_at = began;
    while (dr_inbox_is_ready(inbox) && now - began < length_of_turn(inbox->progress, gap)) {
        uint64_t before = now;
        serve_one_request(inbox);
        now = uv_hrtime();
        slowest = now - before > slowest ? now - before : slowest;
    }
    size_t backlog = dr_inbox_backlog(inbox);
    if (inbox->taken > backlog) {
        memmove(inbox->bytes.bytes, inbox->bytes.bytes + inbox->taken, backlog);
        dr_buffer_truncate(&inbox->bytes, backlog);
        inbox->taken = 0;
    }
    return slowest;
}
