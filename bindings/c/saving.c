/* Saves and hashes. docs/formats.md describes the bytes. */
#include "bindings/c/files.h"
#include "bindings/c/handle.h"

#include <string.h>

#define MAGIC "DIRSAVE\n"
#define MAX_SAVE ((size_t)1 << 30)
enum { VERSION = 1, VERSION_AT = 8, RULES_AT = 16, HEADER = 24, CHECKSUM = 8 };

static void put_word(dr_buffer *out, uint64_t word) {
    uint8_t bytes[8];
    for (int i = 0; i < 8; i++)
        bytes[i] = (uint8_t)(word >> (8 * i));
    dr_buffer_append(out, bytes, sizeof bytes);
}

static uint64_t word_at(const char *bytes) {
    uint64_t word = 0;
    for (int i = 0; i < 8; i++)
        word |= (uint64_t)(uint8_t)bytes[i] << (8 * i);
    return word;
}

typedef struct save_check {
    director_match *handle;
    director_status status;
} save_check;

static void refuse_loss(void *user, dr_place place, const char *message, bool lost) {
    save_check *check = user;
    if (!lost)
        dr_warn(&check->handle->match->problems, place, "%s", message);
    else if (check->status == DIRECTOR_OK && place.file)
        check->status = dr_fail(check->handle, DIRECTOR_SCRIPT_ERROR, "%s:%d: %s", place.file,
                                place.line, message);
    else if (check->status == DIRECTOR_OK)
        check->status = dr_fail(check->handle, DIRECTOR_SCRIPT_ERROR, "%s", message);
}

director_status director_save(director_match *match, const void **bytes, size_t *length) {
    director_status status = dr_admit(match);
    if (status != DIRECTOR_OK)
        return status;
    if (!bytes || !length)
        return dr_fail(match, DIRECTOR_INVALID_ARGUMENT, "there is nowhere to put the save");
    dr_buffer *out = &match->bytes;
    save_check check = {match, DIRECTOR_OK};
    dr_enter(match);
    dr_buffer_truncate(out, 0);
    dr_buffer_add(out, MAGIC);
    put_word(out, VERSION);
    put_word(out, director_rules_hash(match->rules));
    status = dr_write_state(match, out, refuse_loss, &check);
    put_word(out, dr_hash(0, out->bytes, out->length));
    status = dr_leave(match, status == DIRECTOR_OK ? check.status : status);
    *bytes = status == DIRECTOR_OK ? out->bytes : NULL;
    *length = status == DIRECTOR_OK ? out->length : 0;
    return status;
}

director_status director_hash(director_match *match, uint64_t *hash) {
    director_status status = dr_admit(match);
    if (status != DIRECTOR_OK)
        return status;
    if (!hash)
        return dr_fail(match, DIRECTOR_INVALID_ARGUMENT, "there is nowhere to put the hash");
    dr_buffer state = {.memory = &match->context.memory};
    dr_enter(match);
    status = dr_write_state(match, &state, NULL, NULL);
    *hash = dr_hash(0, state.bytes, state.length);
    dr_buffer_release(&state);
    return dr_leave(match, status);
}

static director_status check_frame(director_match *handle, const char *bytes, size_t length) {
    if (length < VERSION_AT || memcmp(bytes, MAGIC, VERSION_AT) != 0)
        return dr_fail(handle, DIRECTOR_BAD_DATA, "this is not a director save");
    if (length >= RULES_AT && word_at(bytes + VERSION_AT) > VERSION)
        return dr_fail(handle, DIRECTOR_BAD_DATA,
                       "the save has format version %llu, which is newer than this director's (%d)",
                       (unsigned long long)word_at(bytes + VERSION_AT), VERSION);
    if (length <= HEADER + CHECKSUM ||
        word_at(bytes + length - CHECKSUM) != dr_hash(0, bytes, length - CHECKSUM))
        return dr_fail(handle, DIRECTOR_BAD_DATA, "the save is damaged or cut short");
    return DIRECTOR_OK;
}

director_status dr_apply_restore(director_match *handle, const director_value *save) {
    const char *bytes = save->as.string;
    director_status status = check_frame(handle, bytes, save->count);
    if (status != DIRECTOR_OK)
        return status;
    dr_arena arena = {&handle->context.memory};
    const director_value *state =
        dr_decode(&arena, bytes + HEADER, save->count - HEADER - CHECKSUM);
    status = state ? dr_adopt_state(handle, state,
                                    word_at(bytes + RULES_AT) != director_rules_hash(handle->rules))
                   : dr_fail(handle, DIRECTOR_BAD_DATA, "the save is damaged");
    dr_arena_release(&arena);
    return status;
}

director_status director_restore(director_match *match, const void *bytes, size_t length) {
    director_status status = dr_admit(match);
    if (status != DIRECTOR_OK)
        return status;
    if (!bytes && length)
        return dr_fail(match, DIRECTOR_INVALID_ARGUMENT, "the save is null");
    if (length > MAX_SAVE)
        return dr_fail(match, DIRECTOR_OVER_LIMIT, "a save can be at most 1 GB");
    director_value save = {DIRECTOR_STRING, (uint32_t)length, .as.string = bytes};
    return dr_submit(match, &(dr_input){DR_INPUT_RESTORE, .with.value = save});
}

director_status director_save_file(director_match *match, const char *path) {
    const void *bytes = NULL;
    size_t length = 0;
    director_status status = director_save(match, &bytes, &length);
    if (status != DIRECTOR_OK)
        return status;
    return dr_replace_file(path, bytes, length, match->message, sizeof match->message);
}

director_status director_restore_file(director_match *match, const char *path) {
    director_status status = dr_admit(match);
    if (status != DIRECTOR_OK)
        return status;
    dr_buffer save = {.memory = &match->context.memory};
    status = dr_read_file(path, MAX_SAVE, &save, match->message, sizeof match->message);
    if (status == DIRECTOR_OK) {
        status = director_restore(match, save.bytes, save.length);
        if (status != DIRECTOR_OK)
            dr_fail(match, status, "%s: %s", path, match->message);
    }
    dr_buffer_release(&save);
    return status;
}
