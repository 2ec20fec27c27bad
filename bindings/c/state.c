#include "bindings/c/state.h"

#include "bindings/c/rebuild.h"
#include "core/state/framing.h"
#include "core/state/recording/match_digest.h"

director_status dr_write_save(director_match *handle, dr_buffer *out, dr_state_report report,
                              void *user) {
    dr_save_begin(out, director_rules_hash(handle->rules));
    director_status status = dr_write_state(handle, out, false, report, user);
    dr_save_end(out);
    return status;
}

director_status dr_hash_state(director_match *handle, dr_buffer *scratch, uint64_t *hash) {
    dr_buffer_truncate(scratch, 0);
    director_status status = dr_write_state(handle, scratch, true, NULL, NULL);
    *hash = dr_hash(0, scratch->bytes, scratch->length);
    return status;
}

/* The entries of lasting state that a step's digest covers: more in each 10th and 100th step. */
enum { DIGESTED_ENTRIES = 256, MORE_DIGESTED = 4 };

static bool digest_state(director_match *handle, int64_t entries, uint64_t turn,
                         dr_state_digest *digest) {
    if (!dr_script_digest_state(handle->script, entries, turn, digest))
        return false;
    digest->value = dr_mix(digest->value) ^ dr_match_digest(handle->match, turn);
    return true;
}

bool dr_digest_step(director_match *handle, dr_state_digest *digest) {
    const dr_clock *clock = &handle->match->clock;
    uint64_t step = (uint64_t)(clock->now / clock->step);
    if (step % 100 == 0)
        return digest_state(handle, (int64_t)DIGESTED_ENTRIES * MORE_DIGESTED * MORE_DIGESTED,
                            step / 100, digest);
    if (step % 10 == 0)
        return digest_state(handle, (int64_t)DIGESTED_ENTRIES * MORE_DIGESTED, step / 10, digest);
    return digest_state(handle, DIGESTED_ENTRIES, step - step / 10, digest);
}

bool dr_digest_scripts(director_match *handle, uint64_t *value) {
    dr_state_digest digest = {0};
    bool is_whole = digest_state(handle, (int64_t)DIGESTED_ENTRIES * MORE_DIGESTED, 0, &digest) &&
                    digest.is_whole;
    *value = digest.value;
    return is_whole;
}

static director_status restore_save(director_match *handle, const director_value *save,
                                    director_rules *rules, const director_value *memory) {
    dr_bytes encoded;
    uint64_t saved_rules;
    if (!dr_save_open((dr_bytes){save->as.string, save->count}, &encoded, &saved_rules,
                      handle->message, sizeof handle->message))
        return DIRECTOR_BAD_DATA;
    dr_arena arena = {&handle->context.memory};
    const director_value *state = dr_decode(&arena, encoded.at, encoded.length);
    director_status status = state ? dr_adopt_state(handle, rules, state, memory,
                                                    saved_rules != director_rules_hash(rules))
                                   : dr_fail(handle, DIRECTOR_BAD_DATA, "the save is damaged");
    dr_arena_release(&arena);
    return status;
}

director_status dr_restore_with(director_match *handle, const director_value *save,
                                director_rules *rules) {
    return restore_save(handle, save, rules, NULL);
}

director_status dr_restore_keeping_memory(director_match *handle, const director_value *save) {
    dr_buffer bytes = {&handle->context.memory};
    dr_arena arena = {&handle->context.memory};
    director_status status = DIRECTOR_OK;
    if (dr_script_get_memory(handle->script, NULL, true, &bytes)) {
        const director_value *memory = dr_decode(&arena, bytes.bytes, bytes.length);
        status =
            memory ? restore_save(handle, save, handle->rules, memory) : DIRECTOR_OUT_OF_MEMORY;
    } else {
        status = dr_fail_with(handle, dr_script_fault(handle->script));
    }
    dr_buffer_release(&bytes);
    dr_arena_release(&arena);
    return status;
}
