/* Builds a new match from rules and a state. These run between dr_enter and dr_leave. */
#ifndef DR_REBUILD_H
#define DR_REBUILD_H

#include "bindings/c/draft_load.h"

/* Appends everything that shapes the future as one table. `report` may be NULL. */
director_status dr_write_state(director_match *handle, dr_buffer *out, bool hashing,
                               dr_state_report report, void *user);
/* Reloads a copy of the rules. `compiled` may be NULL. */
director_status dr_reload(director_match *handle, const director_rules *rules, dr_chunks *compiled);
/* The rest of a reload, whose load was made in the handle's context or has been moved there. It
 * takes over `load` and `rules`. The old Lua state is left in `retired` for the caller to close. */
director_status dr_reload_with(director_match *handle, director_rules *rules, dr_draft_load load,
                               dr_sandbox **retired);
/* Reloads Lua to free memory. Disabled rules stay disabled, and errors stay listed. */
void dr_recover(director_match *handle);
/* Reloads with other tweaks, all of which must apply. It takes them over. `compiled` may be NULL.
 */
director_status dr_retweak(director_match *handle, dr_tweaks *tweaks, dr_chunks *compiled);
/* The rest of that, as dr_reload_with is of a reload. */
director_status dr_retweak_with(director_match *handle, director_rules *rules, dr_draft_load load,
                                dr_sandbox **retired);
/* Loads `rules`, which the handle keeps if it succeeds, and reads a saved state into them.
 * `memory`, unless NULL, takes the place of the state's own director.memory. */
director_status dr_adopt_state(director_match *handle, director_rules *rules,
                               const director_value *state, const director_value *memory,
                               bool rules_changed);
/* Clones the match with script printing off, for the caller to run. The clone borrows the match's
 * space until dr_close_copy, which accepts NULL. */
director_status dr_copy_script(director_match *handle, dr_script **copy);
void dr_close_copy(director_match *handle, dr_script *copy);

#endif
