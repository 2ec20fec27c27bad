/* The level of a served match: read once for all the matches that have its files, and shared. */
#ifndef DR_SERVED_LEVEL_H
#define DR_SERVED_LEVEL_H

#include "bindings/service/state.h"

typedef struct dr_level_update {
    bool reread;  /* otherwise it is read only if the rules now declare another */
    bool install; /* otherwise it is only noted */
    bool in_background;
    uint64_t save; /* the service's `saves`, which what is read must be no older than */

    director_service_job *reading; /* for the caller to run and destroy; may be NULL */
    uint64_t reading_for;          /* a hash of what the rules declared when that began */

    director_status status;
    bool has_changed, was_broken;
} dr_level_update;

/* Begins the reading that the update would need now, if it needs one. This may be left out. */
void dr_level_update_begin(dr_served *served, dr_level_update *update);
/* True if a reading has to run first. Otherwise it is over, and has set the service's message. */
bool dr_level_update_continue(dr_served *served, dr_level_update *update);

#endif
