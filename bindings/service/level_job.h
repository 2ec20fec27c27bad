/* Reading and baking a level, as a job. It has copies of all that it needs. */
#ifndef DR_LEVEL_JOB_H
#define DR_LEVEL_JOB_H

#include "bindings/service/state.h"

typedef struct dr_level_job {
    director_service_job job;
    dr_arena arena;
    director_source source;
    director_level_options options;
    director_value declaration; /* nil for none */
    bool confined;
    dr_paths allowed;
    dr_buffer text; /* the level itself, for a source with no files */

    director_status status;
    char message[DR_SERVICE_MESSAGE];
    director_level *level; /* may be NULL */
    dr_paths files;        /* that it opened. One that it was refused comes last */
    uint64_t stamp;        /* of those files, as each was when it was opened */

    /* In the background, what the host's callbacks have yet to be told. */
    DR_ARRAY(director_log_entry) notes;
    const char *baked_file;
    size_t baked_tiles;
} dr_level_job;

/* For a match's source. `declaration` may be NULL. Each of these gives NULL without memory, and a
 * job that is not in the background if the level's allocator or reader must stay on this thread. */
dr_level_job *dr_level_job_for_source(dr_served *served, const director_value *declaration,
                                      bool confined, bool in_background);
/* For a level that a request holds, as text or as JSON. It opens no file. */
dr_level_job *dr_level_job_for_value(director_service *service, const director_value *level,
                                     bool in_background);
/* Whether any of its files has been saved since it was read. */
bool dr_level_job_is_stale(const dr_level_job *self);
/* Gives the job's status, and sets the service's message. */
director_status dr_level_job_report(director_service *service, const dr_level_job *self);

#endif
