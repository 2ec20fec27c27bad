/* A console definition or a setting that needs the rules to be loaded again, as a job. */
#ifndef DR_TWEAK_JOB_H
#define DR_TWEAK_JOB_H

#include "bindings/service/state.h"

/* Takes over the load. NULL without memory. */
director_service_job *dr_tweak_job_open(const director_service *service, director_load_job *load);
director_status dr_tweak_job_finish(dr_served *served, director_service_job *job);

#endif
