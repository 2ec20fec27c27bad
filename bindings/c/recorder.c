#include "bindings/c/recorder.h"

#include "bindings/c/files.h"
#include "bindings/c/perform.h"
#include "bindings/c/recorded_parts.h"
#include "bindings/c/state.h"
#include "core/state/recording/step_result.h"
#include "core/state/recording/writer.h"

/* A block ends with each step, or at this size while no step runs. */
enum { IDLE_BLOCK = 4096 };

struct dr_recorder {
    dr_memory memory; /* its own, so that a refusal ends the recording and spares the match */
    director_writer write;
    void *user;
    FILE *file; /* NULL when the host writes */
    char path[1024];
    director_status status; /* of the first failure, after which nothing is written */
    char message[1280];

    dr_buffer scratch;
    bool performing, stepped, hash_failed;
    dr_buffer vetoes; /* a bit for each that was asked during this input */
    uint32_t vetoes_asked;
    uint64_t hash_before_query;
    dr_step_start step_start;
    dr_writer writer;
};

static bool write_to_file(void *user, const void *bytes, size_t length) {
    dr_recorder *recorder = user;
    if (fwrite(bytes, 1, length, recorder->file) == length && fflush(recorder->file) == 0)
        return true;
    dr_file_failure(recorder->path, recorder->message, sizeof recorder->message);
    return false;
}

static void recorder_fail(dr_recorder *recorder, director_status status, const char *message) {
    if (recorder->status != DIRECTOR_OK)
        return;
    recorder->status = status;
    if (!*recorder->message)
        dr_format(recorder->message, sizeof recorder->message, "%s", message);
}

static void flush(dr_recorder *recorder) {
    if (recorder->writer.records.length >= DR_MAX_BLOCK)
        recorder_fail(recorder, DIRECTOR_OVER_LIMIT, "one step's records are larger than 1 GB");
    dr_buffer_truncate(&recorder->scratch, 0);
    dr_writer_seal(&recorder->writer, &recorder->scratch);
    if (recorder->memory.failed)
        recorder_fail(recorder, DIRECTOR_OUT_OF_MEMORY, "out of memory");
    if (recorder->status == DIRECTOR_OK &&
        !recorder->write(recorder->user, recorder->scratch.bytes, recorder->scratch.length))
        recorder_fail(recorder, DIRECTOR_FILE_ERROR, "the recording could not be written");
}

static void flush_or_tell(director_match *handle) {
    char message[sizeof handle->message + 64];
    flush(handle->recorder);
    if (handle->recorder->status == DIRECTOR_OK)
        return;
    dr_format(message, sizeof message, "the recording has ended: %s", handle->recorder->message);
    handle->context.log(handle, &(director_log_entry){DIRECTOR_LOG_ERROR, director_time(handle), "",
                                                      0, message, ""});
}

/* A refusal earlier in this call must not fail the snapshot that makes up for it. */
static void put_snapshot(director_match *handle, const char *reason) {
    dr_recorder *recorder = handle->recorder;
    dr_buffer *out = &recorder->writer.records;
    bool refused = handle->context.memory.failed;
    handle->context.memory.failed = false;
    director_status status = dr_write_save(handle, &recorder->scratch, NULL, NULL);
    handle->context.memory.failed = refused;
    if (status != DIRECTOR_OK)
        recorder_fail(recorder, status,
                      status == DIRECTOR_OUT_OF_MEMORY ? "out of memory" : handle->message);
    dr_record_begin(out, DR_RECORD_SNAPSHOT);
    dr_put_string(out, NULL, reason);
    dr_put_rules(out, handle->rules);
    dr_put_level(out, handle->match->given_level);
    dr_put_bytes(out, NULL, recorder->scratch.bytes, recorder->scratch.length);
    dr_end(out);
    dr_motion_doubt(&recorder->writer.motion);
}

static void put_step(void *user) {
    director_match *handle = user;
    dr_recorder *recorder = handle->recorder;
    if (!recorder->performing)
        return;
    dr_state_digest digest = {0};
    recorder->stepped = true;
    recorder->hash_failed |= !dr_digest_step(handle, &digest);
    dr_record_begin(&recorder->writer.records, DR_RECORD_STEP);
    dr_put_integer(&recorder->writer.records, NULL, (int64_t)digest.value);
    dr_put_step_result(&recorder->writer.records, handle->match, &recorder->step_start);
    dr_end(&recorder->writer.records);
    dr_step_start_take(&recorder->step_start, &recorder->memory, handle->match,
                       handle->match->commands.list.count);
}

/* Commands made between ticks, as by a console line, go out with the next tick. Its first step
 * holds them, if it has one. */
static void begin_tick(dr_recorder *recorder, dr_match *match, dr_time elapsed) {
    if (dr_clock_is_due(&match->clock, elapsed)) {
        dr_step_start_take(&recorder->step_start, &recorder->memory, match, 0);
    } else if (match->commands.list.count) {
        dr_record_begin(&recorder->writer.records, DR_RECORD_COMMANDS);
        dr_put_waiting_commands(&recorder->writer.records, match);
        dr_end(&recorder->writer.records);
    }
}

void dr_record_veto(director_match *handle, bool refused) {
    dr_recorder *recorder = handle->recorder;
    if (!recorder->performing)
        return;
    uint32_t index = recorder->vetoes_asked++;
    if (index % 8 == 0)
        dr_buffer_append(&recorder->vetoes, "", 1);
    if (refused && !recorder->vetoes.failed)
        ((uint8_t *)recorder->vetoes.bytes)[index / 8] |= (uint8_t)(1 << index % 8);
}

void dr_record_verdict(director_match *handle, uint64_t check, const director_answer *answer) {
    if (!handle->recorder->performing || answer->verdict == DIRECTOR_ACCEPT)
        return;
    director_answer sound = *answer;
    if (dr_answer_fault(answer))
        sound.verdict = DIRECTOR_REFUSE;
    dr_input input = dr_input_of_answer(check, &sound);
    dr_record_put_as(&handle->recorder->writer.records, DR_RECORD_VERDICT, &input);
}

void dr_record_answer(director_match *handle, const char *name, const director_value *arguments,
                      bool succeeded, const director_value *result) {
    dr_buffer *out = &handle->recorder->writer.records;
    if (!handle->recorder->performing)
        return;
    dr_record_begin(out, DR_RECORD_ANSWER);
    dr_put_string(out, NULL, name);
    dr_put_integer(out, NULL, dr_question_hash(name, arguments));
    dr_put_boolean(out, NULL, succeeded);
    dr_put_value(out, NULL, result);
    dr_end(out);
}

static void put_vetoes(dr_recorder *recorder) {
    dr_buffer *out = &recorder->writer.records;
    if (recorder->vetoes_asked == 0)
        return;
    dr_record_begin(out, DR_RECORD_VETOES);
    dr_put_integer(out, NULL, recorder->vetoes_asked);
    dr_put_bytes(out, NULL, recorder->vetoes.bytes, recorder->vetoes.length);
    dr_end(out);
    dr_buffer_truncate(&recorder->vetoes, 0);
    recorder->vetoes_asked = 0;
}

static void put_input(dr_buffer *out, const dr_input *input) {
    if (input->type != DR_INPUT_LOAD && input->type != DR_INPUT_LEVEL) {
        dr_record_put_input(out, input);
        return;
    }
    dr_record_type level = input->kept ? DR_RECORD_LEVEL_KEEPING : DR_RECORD_LEVEL;
    dr_record_begin(out, input->type == DR_INPUT_LOAD ? DR_RECORD_LOAD : level);
    if (input->type == DR_INPUT_LOAD)
        dr_put_rules(out, input->with.rules);
    else
        dr_put_level(out, input->with.level);
    if (input->kept)
        dr_put_value(out, NULL, input->kept);
    dr_end(out);
}

/* Why a replay could not be expected to reach the same state; or NULL. */
static const char *reason_for_gap(const director_match *handle, director_status status,
                                  uint64_t backstops_before) {
    if (status == DIRECTOR_OUT_OF_MEMORY)
        return "the game's allocator refused memory";
    if (handle->context.backstops != backstops_before)
        return "a script ran out of memory, processor time or names";
    return handle->recorder->hash_failed ? "the state could not be hashed" : NULL;
}

director_status dr_perform_recorded(director_match *handle, const dr_input *input) {
    dr_recorder *recorder = handle->recorder;
    if (recorder->status != DIRECTOR_OK ||
        !dr_writer_prepare(&recorder->writer, handle->match, input))
        return dr_perform(handle, input);
    put_input(&recorder->writer.records, input);
    if (input->type == DR_INPUT_TICK)
        begin_tick(recorder, handle->match, input->with.elapsed);
    uint64_t backstops = handle->context.backstops;
    recorder->performing = true;
    director_status status = dr_perform(handle, input);
    recorder->performing = false;
    put_vetoes(recorder);
    const char *gap = reason_for_gap(handle, status, backstops);
    if (!gap && !recorder->stepped && input->type < DR_INPUT_LEVEL &&
        recorder->writer.records.length < IDLE_BLOCK)
        return status;
    dr_enter(handle);
    if (gap)
        put_snapshot(handle, gap);
    flush_or_tell(handle);
    recorder->stepped = recorder->hash_failed = false;
    return dr_leave(handle, status);
}

bool dr_record_before_query(director_match *handle, const char *topic,
                            const director_value *argument) {
    dr_recorder *recorder = handle->recorder;
    dr_buffer *out = &recorder->writer.records;
    if (dr_digest_scripts(handle, &recorder->hash_before_query))
        return true;
    dr_writer_catch_up(&recorder->writer, handle->match);
    dr_record_begin(out, DR_RECORD_ASKED);
    dr_put_string(out, NULL, topic);
    dr_put_value(out, NULL, argument ? argument : &(director_value){DIRECTOR_NIL});
    dr_end(out);
    if (out->length >= IDLE_BLOCK)
        flush_or_tell(handle);
    return false;
}

void dr_record_after_query(director_match *handle) {
    dr_recorder *recorder = handle->recorder;
    uint64_t digest;
    if (recorder->status != DIRECTOR_OK ||
        (dr_digest_scripts(handle, &digest) && digest == recorder->hash_before_query))
        return;
    dr_record_begin(&recorder->writer.records, DR_RECORD_QUERY);
    dr_end(&recorder->writer.records);
    put_snapshot(handle, "a module changed its state while it answered a query");
    flush_or_tell(handle);
}

static director_status close_recorder(director_match *handle) {
    dr_recorder *recorder = handle->recorder;
    if (recorder->file && fclose(recorder->file) != 0 && recorder->status == DIRECTOR_OK)
        recorder->status =
            dr_file_failure(recorder->path, recorder->message, sizeof recorder->message);
    director_status status = recorder->status;
    if (status != DIRECTOR_OK)
        dr_fail(handle, status, "%s", recorder->message);
    dr_writer_close(&recorder->writer);
    dr_step_start_close(&recorder->step_start, &recorder->memory);
    dr_buffer_release(&recorder->scratch);
    dr_buffer_release(&recorder->vetoes);
    dr_free(&handle->context.memory, recorder, sizeof *recorder);
    handle->recorder = NULL;
    handle->context.stepped = NULL;
    return status;
}

static void put_config(director_match *handle) {
    dr_buffer *out = &handle->recorder->writer.records;
    dr_visitor visitor = dr_visitor_writing(out, NULL);
    director_config config = handle->config;
    bool vetoes = config.veto != NULL;
    dr_record_begin(out, DR_RECORD_CONFIG);
    dr_begin_table(out, NULL);
    dr_put_string(out, "version", director_version());
    dr_config_visit(&config, &vetoes, &visitor);
    dr_end(out);
    dr_end(out);
}

/* `destination` is what the call was given to write to. */
static director_status open_recorder(director_match *handle, bool destination) {
    director_status status = dr_admit(handle);
    if (status != DIRECTOR_OK)
        return status;
    if (!destination)
        return dr_fail(handle, DIRECTOR_INVALID_ARGUMENT, "there is nowhere to record to");
    if (handle->replay || director_is_recording(handle))
        return dr_fail(handle, DIRECTOR_INVALID_ARGUMENT, "the match is already being %s",
                       handle->replay ? "replayed" : "recorded");
    if (handle->recorder)
        close_recorder(handle);
    dr_recorder *recorder = dr_allocate(&handle->context.memory, sizeof *recorder);
    if (!recorder)
        return dr_fail(handle, DIRECTOR_OUT_OF_MEMORY, "out of memory");
    recorder->memory = dr_memory_from(&handle->config.allocator);
    recorder->scratch.memory = recorder->vetoes.memory = &recorder->memory;
    dr_writer_open(&recorder->writer, &recorder->memory);
    handle->recorder = recorder;
    handle->context.stepped = put_step;
    return DIRECTOR_OK;
}

static director_status recorder_begin(director_match *handle, director_writer write, void *user) {
    handle->recorder->write = write;
    handle->recorder->user = user;
    dr_enter(handle);
    put_config(handle);
    put_snapshot(handle, "start");
    flush(handle->recorder);
    dr_leave(handle, DIRECTOR_OK);
    return handle->recorder->status == DIRECTOR_OK ? DIRECTOR_OK : close_recorder(handle);
}

director_status director_record(director_match *match, director_writer write, void *user) {
    director_status status = open_recorder(match, write != NULL);
    return status == DIRECTOR_OK ? recorder_begin(match, write, user) : status;
}

director_status director_record_file(director_match *match, const char *path) {
    director_status status = open_recorder(match, path != NULL);
    if (status != DIRECTOR_OK)
        return status;
    dr_recorder *recorder = match->recorder;
    dr_format(recorder->path, sizeof recorder->path, "%s", path);
    recorder->file = dr_open_file(path, "wb");
    if (recorder->file)
        return recorder_begin(match, write_to_file, recorder);
    recorder->status = dr_file_failure(path, recorder->message, sizeof recorder->message);
    return close_recorder(match);
}

/* It holds the hash of all of the state, which shows a difference that no step's digest did. */
static void put_end(director_match *handle) {
    dr_recorder *recorder = handle->recorder;
    uint64_t hash = 0;
    dr_writer_catch_up(&recorder->writer, handle->match);
    dr_record_begin(&recorder->writer.records, DR_RECORD_END);
    if (dr_hash_state(handle, &recorder->scratch, &hash) == DIRECTOR_OK)
        dr_put_integer(&recorder->writer.records, NULL, (int64_t)hash);
    dr_end(&recorder->writer.records);
}

director_status director_record_stop(director_match *match) {
    director_status status = dr_admit(match);
    if (status != DIRECTOR_OK || !match->recorder)
        return status;
    if (director_is_recording(match)) {
        dr_enter(match);
        put_end(match);
        flush(match->recorder);
        if (dr_leave(match, DIRECTOR_OK) != DIRECTOR_OK)
            recorder_fail(match->recorder, DIRECTOR_OUT_OF_MEMORY, "out of memory");
    }
    return close_recorder(match);
}

bool director_is_recording(const director_match *match) {
    return match && match->recorder && match->recorder->status == DIRECTOR_OK;
}
