/* Work that needs nothing of the service, so that any thread can do it. */
#ifndef DR_SERVICE_JOB_H
#define DR_SERVICE_JOB_H

#include "core/base/memory.h"

#include <director/service.h>

typedef struct dr_job_type {
    size_t size; /* of a struct that begins with a director_service_job */
    void (*run)(director_service_job *job);
    void (*release)(director_service_job *job); /* all but the struct itself */
} dr_job_type;

struct director_service_job {
    const dr_job_type *type;
    dr_memory memory;
    bool in_background; /* otherwise the service's thread runs it, and waits */
    bool has_run;       /* clear it to have the job run again */
};

/* Zeroed but for the above, or NULL. In the background it has malloc, and otherwise the service's
 * allocator. */
void *dr_job_open(const dr_job_type *type, const director_service *service, bool in_background);

#endif
