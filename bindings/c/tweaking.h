/* Applies console lines and live settings. These run between dr_enter and dr_leave. */
#ifndef DR_TWEAKING_H
#define DR_TWEAKING_H

#include "bindings/c/handle.h"

/* For DR_INPUT_EVAL, _TRY, _DEFINE and _SET. A console line leaves its result in `bytes`. */
director_status dr_apply_tweak(director_match *handle, const dr_input *input);
/* Begins the load that a definition or a setting needs. It may be called outside dr_enter. */
director_status dr_begin_tweak(director_match *handle, const dr_input *input,
                               director_load_job **job);

#endif
