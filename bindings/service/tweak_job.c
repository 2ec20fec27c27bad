#include "bindings/service/tweak_job.h"

typedef struct tweak_job {
    director_service_job job;
    director_load_job *load;
} tweak_job;

static void run_tweak_job(director_service_job *job) {
    director_load_prepare(((tweak_job *)job)->load);
}

static void release_tweak_job(director_service_job *job) {
    director_load_job_destroy(((tweak_job *)job)->load);
}

director_service_job *dr_tweak_job_open(const director_service *service, director_load_job *load) {
    static const dr_job_type type = {sizeof(tweak_job), run_tweak_job, release_tweak_job};
    tweak_job *self = dr_job_open(&type, service, true);
    if (!self) {
        director_load_job_destroy(load);
        return NULL;
    }
    self->load = load;
    return &self->job;
}

director_status dr_tweak_job_finish(dr_served *served, director_service_job *job) {
    return dr_served_check(served,
                           director_load_finish(served->view.match, ((tweak_job *)job)->load));
}
