#include "bindings/service/job.h"

#include "bindings/service/state.h"

void *dr_job_open(const dr_job_type *type, const director_service *service, bool in_background) {
    dr_memory memory = dr_memory_from(in_background ? NULL : &service->config.allocator);
    director_service_job *job = dr_allocate(&memory, type->size);
    if (job)
        *job = (director_service_job){type, memory, in_background};
    return job;
}

void director_service_job_run(director_service_job *job) {
    if (!job || job->has_run)
        return;
    job->has_run = true;
    job->type->run(job);
}

void director_service_job_destroy(director_service_job *job) {
    if (!job)
        return;
    job->type->release(job);
    dr_memory last = job->memory;
    dr_free(&last, job, job->type->size);
}
