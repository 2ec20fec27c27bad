/* Brings saved files to the matches that need them, a few matches at a time. Rules are compiled,
 * run and later freed on libuv's thread pool, and levels are read there, so the loop's thread pays
 * only for each swap. */
#ifndef DR_ROLLOUT_H
#define DR_ROLLOUT_H

#include <director/service.h>

#include <uv.h>

typedef struct dr_rollout dr_rollout;

/* NULL without memory. */
dr_rollout *dr_rollout_open(uv_loop_t *loop, director_service *service);
/* It is freed as the loop runs on. Accepts NULL. */
void dr_rollout_close(dr_rollout *rollout);

/* Copies the rules that every match is to have from now on. NULL is for files that could not be
 * read, which the service will try again and report. False without memory. */
bool dr_rollout_set_rules(dr_rollout *rollout, const director_rules *rules);
/* `parts` are DIRECTOR_RELOAD_ flags. */
void dr_rollout_add(dr_rollout *rollout, const director_served *served, unsigned parts);
/* Begins on what has been added. */
void dr_rollout_go(dr_rollout *rollout);

bool dr_rollout_is_busy(const dr_rollout *rollout);
/* How many reloads it has made. */
uint64_t dr_rollout_reloads(const dr_rollout *rollout);

#endif
