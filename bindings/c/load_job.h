/* A load that is made in a stand-in for the handle's context, so that any thread can make it. */
#ifndef DR_LOAD_JOB_H
#define DR_LOAD_JOB_H

#include "bindings/c/handle.h"

/* A console definition, if `name` is NULL, or else a live setting. */
typedef struct dr_put_off_tweak {
    const char *name;
    director_value value;
} dr_put_off_tweak;

/* Begins a load of the handle's own rules with `wanted`, which is what the tweak would leave. */
director_status dr_load_job_begin_tweak(director_match *handle, dr_put_off_tweak tweak,
                                        const dr_tweaks *wanted, director_load_job **job);
/* NULL for a job that director_load_begin made. */
const dr_put_off_tweak *dr_load_job_tweak(const director_load_job *job);

/* Reloads, using as much of the job's work as still fits the handle. */
director_status dr_load_job_install(director_load_job *job, director_match *handle);
/* The same for dr_retweak. */
director_status dr_load_job_retweak(director_load_job *job, director_match *handle,
                                    dr_tweaks *tweaks);

#endif
