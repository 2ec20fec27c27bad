/* How a match tells its recording what happens. These are only for a handle with a recorder. */
#ifndef DR_RECORDER_H
#define DR_RECORDER_H

#include "bindings/c/handle.h"

/* dr_perform, with the input and its outcomes written down. */
director_status dr_perform_recorded(director_match *handle, const dr_input *input);
/* Answers given to a query are no part of the match, and are left out. */
void dr_record_verdict(director_match *handle, uint64_t check, const director_answer *answer);
void dr_record_veto(director_match *handle, bool refused);
void dr_record_answer(director_match *handle, const char *name, const director_value *arguments,
                      bool succeeded, const director_value *result);

/* These bracket a query that runs the rules' own code, between dr_enter and dr_leave. Such code
 * should change nothing; if it does, the recording takes a snapshot. State that is too large to
 * compare gives false, and needs no second call: the query is recorded, for a replay to make too.
 */
bool dr_record_before_query(director_match *handle, const char *topic,
                            const director_value *argument);
void dr_record_after_query(director_match *handle);

#endif
