/* What a player sees: a range, a cone and a camera's rectangle. */
#ifndef DR_VIEW_H
#define DR_VIEW_H

#include "core/placement/placement.h"

/* Whether a viewer sees any part of a figure. These add their work to `work`. */
bool dr_viewer_sees(const dr_surroundings *surroundings, const dr_viewer *viewer,
                    const dr_figure *figure, int64_t *work);
/* Whether no viewer does. */
bool dr_is_unseen(const dr_surroundings *surroundings, const dr_figure *figure, int64_t *work);
/* The same from past and coming viewpoints: DR_ELIGIBLE, or which of them sees it. */
dr_refusal dr_check_other_views(const dr_surroundings *surroundings, const dr_figure *figure,
                                int64_t *work);

#endif
