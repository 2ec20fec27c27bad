/* Hands a match that was declared in one context over to another. */
#ifndef DR_MOVING_H
#define DR_MOVING_H

#include "core/match/match.h"

/* For a match with no level that has never run or read a state. The contexts must have the same
 * allocator and the same keys for its names. False when out of memory; the
 * match belongs to `context` even then. */
bool dr_match_move(dr_match *match, dr_context *context);

#endif
