/* Reading a served match's rules and level from its source, at first and again. A reload is a job,
 * which is run and then continued until it is over. */
#ifndef DR_RELOADING_H
#define DR_RELOADING_H

#include "bindings/service/state.h"

enum { DR_RELOAD_ALL = DIRECTOR_RELOAD_RULES | DIRECTOR_RELOAD_LEVEL };

typedef enum dr_reload_cause {
    DR_RELOAD_FIRST, /* nobody is told. An attached match has its files, so they are only noted */
    DR_RELOAD_ASKED, /* by a client. It is not logged, since the answer tells the outcome */
    DR_RELOAD_HOSTS
} dr_reload_cause;

/* `rules` may be NULL, for the job to read them. NULL without memory. */
director_service_job *dr_reload_begin(dr_served *served, unsigned parts,
                                      const director_rules *rules, dr_reload_cause cause,
                                      bool in_background);
/* True if the job must run again. */
bool dr_reload_continue(dr_served *served, director_service_job *job);
/* Of one that is over. It sets the service's message. */
director_status dr_reload_outcome(director_service *service, const director_service_job *job);

/* The whole of a DR_RELOAD_FIRST, on this thread. */
director_status dr_served_read_source(dr_served *served);
/* Reads the rule files as they are now. */
director_status dr_served_read_rules(dr_served *served, director_rules *rules);

#endif
