/* Answering a line, which holds a request or a batch of them, one request at a time. */
#include "bindings/service/late_result.h"

enum { MAX_BATCH = 1000, REPLY_MEMORY_KEPT = 1 << 20, LINE_MEMORY_KEPT = 1 << 20 };

static void send_text(director_client *client, const dr_buffer *text) {
    static const char no_memory[] = "{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":"
                                    "{\"code\":-32007,\"message\":\"out of memory\"}}\n";
    if (text->failed)
        client->send(client->user, no_memory, sizeof no_memory - 1);
    else if (text->length > 0)
        client->send(client->user, text->bytes, text->length);
}

static void clear_reply(director_service *service) {
    dr_buffer_truncate(&service->reply, 0);
    if (service->reply.capacity > REPLY_MEMORY_KEPT) {
        dr_buffer_release(&service->reply);
        dr_buffer_release(&service->built_reply);
        dr_arena_release(&service->reply_memory);
    }
}

void dr_forget_line(director_client *client) {
    dr_answering *answering = &client->answering;
    director_json_destroy(answering->json);
    dr_late_reply_destroy(answering->late);
    director_service_job_destroy(answering->job);
    dr_served_free(answering->opening);
    dr_buffer_release(&answering->so_far);
    *answering = (dr_answering){.so_far = {&client->service->memory}};
    dr_buffer_truncate(&client->line, 0);
    if (client->line.capacity > LINE_MEMORY_KEPT)
        dr_buffer_release(&client->line);
}

void dr_refuse_line(director_client *client, int code, const char *message) {
    dr_buffer *reply = &client->service->reply;
    dr_forget_line(client);
    dr_add_refusal(reply, code, message);
    dr_buffer_add(reply, "\n");
    send_text(client, reply);
    clear_reply(client->service);
}

void dr_begin_answering(director_client *client) {
    char message[256];
    dr_answering *answering = &client->answering;
    director_status status = director_json_parse(client->line.bytes, client->line.length,
                                                 &client->service->config.allocator,
                                                 &answering->json, message, sizeof message);
    const director_value *root = director_json_root(answering->json);
    if (status != DIRECTOR_OK)
        dr_refuse_line(client, status == DIRECTOR_OUT_OF_MEMORY ? -32007 : DR_PARSE_ERROR, message);
    else if (root->type == DIRECTOR_LIST && (root->count == 0 || root->count > MAX_BATCH))
        dr_refuse_line(client, DR_INVALID_REQUEST, "a batch holds 1 to 1000 requests");
    else
        answering->left = root->type == DIRECTOR_LIST ? root->count : 1;
}

static void answer_from_batch(director_client *client, const director_value *batch) {
    dr_answering *answering = &client->answering;
    dr_buffer *reply = &client->service->reply;
    const char *at = 1 + (answering->at ? answering->at : strchr(client->line.bytes, '['));
    dr_id_text id_text = dr_next_request_id(&at);
    size_t start = reply->length;
    dr_buffer_add(reply, start ? "," : "[");
    if (!dr_answer_request(client, &batch->as.items[batch->count - answering->left], id_text) &&
        !reply->failed)
        dr_buffer_truncate(reply, start);
    if (answering->is_waiting)
        return;
    answering->at = at;
    if (answering->left == 1 && reply->length > 0)
        dr_buffer_add(reply, "]");
}

static void answer_next(director_client *client) {
    const director_value *root = director_json_root(client->answering.json);
    const char *line = client->line.bytes;
    if (root->type == DIRECTOR_LIST)
        answer_from_batch(client, root);
    else
        dr_answer_request(client, root,
                          dr_has_inexact_id(root) ? dr_next_request_id(&line) : (dr_id_text){0});
    client->answering.left -= !client->answering.is_waiting;
    if (client->answering.left == 0 && client->service->reply.length > 0)
        dr_buffer_add(&client->service->reply, "\n");
}

/* Methods write to the service's reply, so a batch's text is lent to that for each request. */
static void trade_replies(director_client *client) {
    dr_buffer ours = client->answering.so_far;
    client->answering.so_far = client->service->reply;
    client->service->reply = ours;
}

static director_line_progress take_back(director_client *client, director_service_job **job) {
    const dr_buffer *text = dr_late_reply_text(*job);
    bool goes_on = client->answering.left > 0;
    if (goes_on) {
        dr_buffer_append(&client->answering.so_far, text->bytes, text->length);
        client->answering.so_far.failed |= text->failed;
    } else {
        send_text(client, text);
        dr_forget_line(client);
    }
    director_service_job_destroy(*job);
    *job = NULL;
    return goes_on ? DIRECTOR_LINE_MAY_WAIT : DIRECTOR_LINE_ANSWERED;
}

/* The job that the host is to run now, or NULL. */
static director_service_job *hand_out_job(dr_answering *answering, dr_buffer *reply) {
    director_service_job *job = answering->job;
    answering->job = NULL;
    if (job || !answering->late || (answering->left > 0 && !dr_late_reply_is_full(answering->late)))
        return job;
    job = dr_late_reply_hand_out(answering->late, reply);
    answering->late = NULL;
    dr_buffer_truncate(reply, 0);
    return job;
}

director_line_progress director_client_work(director_client *client, director_service_job **job) {
    if (!client || !client->answering.json)
        return DIRECTOR_LINE_ANSWERED;
    dr_answering *answering = &client->answering;
    if (job && *job && !answering->is_waiting)
        return take_back(client, job);
    dr_buffer *reply = &client->service->reply;
    answering->job = job ? *job : NULL;
    answering->may_put_off = job != NULL;
    answering->has_put_off = false;
    if (answering->so_far.length > 0 || answering->so_far.failed)
        trade_replies(client);
    if (answering->left > 0)
        answer_next(client);
    if (job)
        *job = hand_out_job(answering, reply);
    if (answering->left == 0 && !(job && *job)) {
        send_text(client, reply);
        dr_forget_line(client);
    } else if (reply->length > 0 || reply->failed) {
        trade_replies(client);
    }
    clear_reply(client->service);
    if (!answering->json)
        return DIRECTOR_LINE_ANSWERED;
    return answering->has_put_off ? DIRECTOR_LINE_MAY_WAIT : DIRECTOR_LINE_GOES_ON;
}
