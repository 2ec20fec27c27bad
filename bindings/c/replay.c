/* Opening and closing a replay. */
#include "bindings/c/replay.h"

#include "bindings/c/files.h"
#include "bindings/c/recorded_parts.h"
#include "bindings/c/replay_outcomes.h"
#include "bindings/c/replay_playing.h"
#include "bindings/c/replay_snapshots.h"
#include "bindings/c/rules.h"
#include "core/base/sized.h"

static const director_replay_config default_config = {sizeof default_config, .verify = true};

void director_replay_config_init(director_replay_config *config, size_t size) {
    dr_sized_init(config, size, &default_config, sizeof default_config);
}

bool director_looks_like_recording(const void *bytes, size_t length) {
    return bytes && dr_looks_like_recording((dr_bytes){bytes, length});
}

static void replay_create_match(director_replay *replay, const director_value *recorded) {
    director_config config;
    director_config_init(&config, sizeof config);
    dr_visitor visitor = dr_visitor_reading(recorded, NULL);
    bool vetoes = false;
    dr_config_visit(&config, &vetoes, &visitor);
    /* Just when a heap fills depends on the collector. With room to spare, the replay's does not
     * fill before the snapshot that was taken when the recorded one did. */
    config.script_memory *= config.script_memory <= SIZE_MAX / 2 ? 2 : 1;
    config.allocator = replay->config.allocator;
    config.veto = vetoes ? dr_replay_veto : NULL;
    config.check = config.check ? dr_replay_verdict : NULL;
    config.veto_user = config.check_user = replay;
    director_status status =
        visitor.failed ? DIRECTOR_INVALID_ARGUMENT : director_create(&config, &replay->handle);
    if (status == DIRECTOR_INVALID_ARGUMENT)
        dr_replay_fail(replay, DIRECTOR_BAD_DATA, "the recording's config is damaged");
    if (status != DIRECTOR_OK) {
        dr_replay_fail(replay, status, "%s", director_status_text(status));
        return;
    }
    replay->handle->config.log = replay->config.log;
    replay->handle->config.log_user = replay->config.log_user;
    replay->handle->replay = replay;
    replay->handle->context.checking.silence_accepts = replay->other_rules != NULL;
    replay->handle->context.stepped = dr_replay_check_step;
    dr_format(replay->version, sizeof replay->version, "%s",
              director_as_string(director_field(recorded, "version"), ""));
    replay->info = (director_replay_info){replay->version, config.seed, config.step};
}

static void replay_survey(director_replay *replay) {
    dr_record_group group;
    bool ended = false;
    while (!ended && dr_reader_take(&replay->reader, &group)) {
        ended = group.records->type == DR_RECORD_END;
        for (uint32_t i = 1; i < group.count; i++) {
            replay->info.steps += group.records[i].type == DR_RECORD_STEP;
            replay->info.gaps += group.records[i].type == DR_RECORD_SNAPSHOT;
        }
    }
    replay->sound_blocks = replay->reader.taken.block + 1;
    replay->info.cut_short = !ended && replay->reader.state == DR_BLOCK_CUT;
}

static void read_recording(director_replay *replay) {
    dr_bytes header = dr_stream_view(&replay->reader.stream, 0, DR_RECORDING_HEADER);
    dr_record_group first;
    if (replay->memory.failed) {
        dr_replay_fail_reading(replay, DIRECTOR_OUT_OF_MEMORY);
        return;
    }
    if (!dr_recording_open(header, replay->message, sizeof replay->message)) {
        replay->status = DIRECTOR_BAD_DATA;
        return;
    }
    uint32_t format = dr_recording_format(header);
    dr_reader_rewind(&replay->reader);
    if (dr_reader_take(&replay->reader, &first) && first.records->type == DR_RECORD_CONFIG)
        replay_create_match(replay, &first.records->fields[0]);
    replay->info.format = format;
    if (replay->handle)
        replay_survey(replay);
    if (replay->memory.failed)
        dr_replay_fail(replay, DIRECTOR_OUT_OF_MEMORY, "out of memory");
    else if (!replay->handle)
        dr_replay_fail(replay, DIRECTOR_BAD_DATA, "the recording is %s before its first step",
                       replay->reader.state == DR_BLOCK_CUT ? "cut short" : "damaged");
    else
        dr_replay_restart(replay);
    replay->info.start = director_time(replay->handle);
}

static director_status allocate(const director_replay_config *config, director_replay **made) {
    director_replay_config ours = default_config;
    if (config && !dr_sized_read(&ours, sizeof ours, config))
        return DIRECTOR_INVALID_ARGUMENT;
    dr_memory memory = dr_memory_from(&ours.allocator);
    director_replay *replay = *made = dr_allocate(&memory, sizeof *replay);
    if (!replay)
        return DIRECTOR_OUT_OF_MEMORY;
    ours.verify = ours.verify && !ours.rules;
    ours.follow = ours.follow && !ours.rules;
    replay->memory = memory;
    replay->corrector.memory = &replay->memory;
    replay->config = ours;
    replay->bytes.memory = replay->listing.memory = replay->listed.memory = &replay->memory;
    replay->other_rules = ours.rules ? dr_rules_copy(ours.rules, &ours.allocator) : NULL;
    return ours.rules && !replay->other_rules ? DIRECTOR_OUT_OF_MEMORY : DIRECTOR_OK;
}

/* `status` is that of allocating and filling it. `path` is NULL for bytes in memory. */
static director_status replay_finish(director_replay **replay, director_status status,
                                     const char *path, char *message, size_t capacity) {
    const char *cause = *replay && *(*replay)->message ? (*replay)->message : NULL;
    bool placed = false;
    if (status == DIRECTOR_OK) {
        read_recording(*replay);
        status = (*replay)->status;
        cause = (*replay)->message;
        placed = path && status != DIRECTOR_SCRIPT_ERROR;
    }
    if (status == DIRECTOR_OK)
        return status;
    dr_format(message, capacity, "%s%s%s", placed ? path : "", placed ? ": " : "",
              cause ? cause : director_status_text(status));
    director_replay_close(*replay);
    *replay = NULL;
    return status;
}

static void play_from_memory(director_replay *replay) {
    replay->held = (dr_bytes){replay->bytes.bytes, replay->bytes.length};
    dr_reader_open(&replay->reader, &replay->memory, dr_stream_of(&replay->held));
}

enum { SHORT_RECORDING = 8 << 20 };

/* A pipe can be read only once, so all of it is kept. */
static director_status play_from_file(director_replay *replay, const char *path) {
    dr_file_identity identity;
    uint64_t size = 0;
    if (dr_type_of_file(path, &identity) != DR_PLAIN_FILE) {
        director_status status = dr_read_file(path, DR_MAX_FILE, &replay->bytes, replay->message,
                                              sizeof replay->message);
        play_from_memory(replay);
        return status;
    }
    replay->file = dr_open_file(path, "rb");
    if (!replay->file || !dr_measure_file(replay->file, &size))
        return dr_file_failure(path, replay->message, sizeof replay->message);
    dr_reader_open(&replay->reader, &replay->memory,
                   (dr_stream){dr_read_file_at, replay->file, size});
    /* The stream's window then holds it all, so the file may be replaced or removed. */
    if (size <= SHORT_RECORDING &&
        dr_stream_view(&replay->reader.stream, 0, (size_t)size).length == size) {
        (void)fclose(replay->file);
        replay->file = NULL;
    }
    return DIRECTOR_OK;
}

director_status director_replay_open(const void *bytes, size_t length,
                                     const director_replay_config *config, director_replay **replay,
                                     char *message, size_t capacity) {
    director_replay *made = NULL;
    director_status status =
        replay && (bytes || !length) ? allocate(config, &made) : DIRECTOR_INVALID_ARGUMENT;
    if (status == DIRECTOR_OK) {
        dr_buffer_append(&made->bytes, bytes, length);
        play_from_memory(made);
        status = made->memory.failed ? DIRECTOR_OUT_OF_MEMORY : DIRECTOR_OK;
    }
    status = replay_finish(&made, status, NULL, message, capacity);
    if (replay)
        *replay = made;
    return status;
}

director_status director_replay_open_file(const char *path, const director_replay_config *config,
                                          director_replay **replay, char *message,
                                          size_t capacity) {
    director_replay *made = NULL;
    director_status status = replay && path ? allocate(config, &made) : DIRECTOR_INVALID_ARGUMENT;
    if (status == DIRECTOR_OK)
        status = play_from_file(made, path);
    status = replay_finish(&made, status, path, message, capacity);
    if (replay)
        *replay = made;
    return status;
}

void director_replay_close(director_replay *replay) {
    if (!replay)
        return;
    dr_replay_drop_snapshots(replay);
    director_destroy(replay->handle);
    director_rules_destroy(replay->other_rules);
    dr_reader_close(&replay->reader);
    dr_corrector_close(&replay->corrector);
    if (replay->file)
        (void)fclose(replay->file);
    dr_buffer_release(&replay->bytes);
    dr_buffer_release(&replay->listing);
    dr_arena_release(&replay->listed);
    dr_memory memory = replay->memory;
    dr_free(&memory, replay, sizeof *replay);
}

director_match *director_replay_match(const director_replay *replay) {
    return replay ? replay->handle : NULL;
}

const director_replay_info *director_replay_get_info(const director_replay *replay) {
    return replay ? &replay->info : NULL;
}

director_status director_replay_status(const director_replay *replay) {
    return replay ? replay->status : DIRECTOR_INVALID_ARGUMENT;
}

const char *director_replay_message(const director_replay *replay) {
    return replay ? replay->message : "there is no replay";
}
