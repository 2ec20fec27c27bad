/* The files behind a served match: where they are, who may read them, and what is wrong. */
#ifndef DR_SOURCE_H
#define DR_SOURCE_H

#include "bindings/service/state.h"

/* Points a source at its options, and both at copies of their strings and selectors. */
void dr_source_copy_texts(dr_arena *arena, director_source *source,
                          director_level_options *options);
/* Copies a source, which may be NULL. */
director_status dr_served_take_source(dr_served *served, const director_source *source);
void dr_served_release_source(dr_served *served);

/* Whether a path is that of a .lua file. */
bool dr_is_script_path(const char *path);
/* What the owner's matches read is no secret from clients, wherever it lies. */
bool dr_served_may_read(dr_served *served, bool confined, const char *path);
/* Sets `error` to the service's message, or empties it if `status` is DIRECTOR_OK. Gives `status`.
 */
director_status dr_served_keep_error(dr_served *served, dr_buffer *error, director_status status);
/* "file:line: cause" as {file, line, message}. It is in the arena; nil without memory. */
director_value dr_error_value(dr_arena *arena, const char *message);

#endif
