/* A match's state as a save or a hash. These run between dr_enter and dr_leave.
 * docs/reference/formats.md describes the bytes. */
#ifndef DR_STATE_H
#define DR_STATE_H

#include "bindings/c/handle.h"

/* Each replaces what the buffer holds. */
director_status dr_write_save(director_match *handle, dr_buffer *out, dr_state_report report,
                              void *user);
director_status dr_hash_state(director_match *handle, dr_buffer *scratch, uint64_t *hash);
/* What a recording holds of the state after a step. It takes a bounded time, so large lasting state
 * is covered a part at a time. False when out of memory. */
bool dr_digest_step(director_match *handle, dr_state_digest *digest);
/* A digest that changes whenever a script has changed anything. False if their state is too large
 * to be read quickly. */
bool dr_digest_scripts(director_match *handle, uint64_t *value);
/* The handle keeps `rules`, which may be its own, if it succeeds. */
director_status dr_restore_with(director_match *handle, const director_value *save,
                                director_rules *rules);
/* The same under the handle's own rules, with director.memory left as it is now. */
director_status dr_restore_keeping_memory(director_match *handle, const director_value *save);

#endif
