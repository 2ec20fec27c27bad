/* Whether a candidate can walk to the pass's target: by the space's quick try, and failing that by
 * its flood, which may take several steps. */
#ifndef DR_WAYS_H
#define DR_WAYS_H

#include "core/placement/placement.h"

/* Lasts for one call into the search. Zeroed, it reads the flood and puts no work into it. */
typedef struct dr_ways {
    bool may_fill, may_begin;
    bool trusts_flood;  /* an unlikely way counts as none */
    bool spares_flood;  /* the same, once the quick try has failed too */
    bool prefers_flood; /* so many will ask that a flood is less work than their quick tries */
    bool resumes;       /* the quick try has already failed for this candidate */
    bool leaves_half;   /* of the work that is left, when it fills the flood */

    /* What came of it. */
    bool is_undecided; /* the last candidate was refused only because the flood has no answer */
    bool has_begun, has_filled;
    bool has_answer;  /* from a flood that it put work into */
    bool needs_begin; /* it was left undecided for lack of `may_begin` */
} dr_ways;

bool dr_has_way(dr_ways *ways, dr_space *space, const dr_location *location, dr_work *work);

#endif
