/* Slow work that can leave the game's thread (docs/programmers/live.md). director::live does all
 * of this on libuv's pool; these calls are for a host with threads of its own.
 *
 * A job is begun on the match's thread, and then serves one thread at a time, whichever that is.
 * The match may go on meanwhile, or be destroyed. No callback of the match's is called from the
 * job's thread, and neither is its allocator unless `config.thread_safe_allocator` is set. */
#ifndef DIRECTOR_BACKGROUND_H
#define DIRECTOR_BACKGROUND_H

#include <director/director.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- A load in three calls ---- */

typedef struct director_load_job director_load_job;

/* `rules` are not read until the job is prepared or finished, and must then stay as they are until
 * it is destroyed. Many jobs may share them. */
DIRECTOR_API director_status director_load_begin(director_match *match, const director_rules *rules,
                                                 director_load_job **job);
/* As director_eval and director_set. But a definition, or a setting that needs the rules to be
 * loaded again, is left to `*job`, whose finish gives the outcome. Otherwise `*job` is NULL. */
DIRECTOR_API director_status director_eval_begin(director_match *match, const char *code,
                                                 const director_value **result,
                                                 director_load_job **job);
DIRECTOR_API director_status director_set_begin(director_match *match, const char *name,
                                                director_value value, director_load_job **job);
/* Any thread. Compiles and runs the files. What they print, and any mistake, wait for the finish.
 */
DIRECTOR_API void director_load_prepare(director_load_job *job);
/* The match's thread. It has the result of director_load, in recordings too, and pays only for
 * carrying the state over. It runs the files again, without compiling them, if the match has been
 * tweaked since the job began or has an allocator that is not thread-safe. */
DIRECTOR_API director_status director_load_finish(director_match *match, director_load_job *job);
/* Those that it began with. */
DIRECTOR_API const director_rules *director_load_job_rules(const director_load_job *job);
/* Any thread. After the finish, this is what frees the old Lua state. Accepts NULL. */
DIRECTOR_API void director_load_job_destroy(director_load_job *job);

/* ---- A query in two calls ---- */

typedef struct director_query_job director_query_job;

/* Fails as director_query would. It copies what the answer depends on, with malloc, and leaves the
 * judging of places for `area`, `spots` and `spot` to the run. */
DIRECTOR_API director_status director_query_begin(director_match *match, const char *topic,
                                                  const director_value *argument,
                                                  director_query_job **job);
/* Any thread. The answer as it was at the beginning, which lasts as long as the job. NULL when out
 * of memory. */
DIRECTOR_API const director_value *director_query_job_run(director_query_job *job);
/* Any thread that may release the match's level. Accepts NULL. */
DIRECTOR_API void director_query_job_destroy(director_query_job *job);

#ifdef __cplusplus
}
#endif

#endif
