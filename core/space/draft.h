/* A level that is being built. Every part is checked and copied, whatever it was read from. */
#ifndef DR_DRAFT_H
#define DR_DRAFT_H

#include "core/space/level.h"

/* The first failure sticks, and makes every later call do nothing. */
typedef struct dr_draft {
    director_level *level;
    director_status status;
    char message[256];
    /* The level that this one revises, or NULL. It only saves work: the result is the same. */
    const director_level *earlier;
} dr_draft;

/* Gives a draft that has not failed its level, zeroed, for the kind of space to fill in. */
bool dr_draft_begin(dr_draft *draft, const dr_level_type *type,
                    const director_allocator *allocator);
void dr_draft_fail(dr_draft *draft, director_status status, const char *format, ...)
    DR_PRINTF(3, 4);
/* Whether nothing has failed, allocation included. */
bool dr_draft_is_sound(dr_draft *draft);
/* Fails the draft if it already has `limit` of something. */
bool dr_draft_has_room(dr_draft *draft, uint32_t count, int limit, const char *what);
void dr_draft_add_marker(dr_draft *draft, const director_marker *marker);
void dr_draft_add_zone(dr_draft *draft, const director_zone *zone);
/* Adds another level's markers and zones in their order, since things refer to them by index. */
void dr_draft_copy_landmarks(dr_draft *draft, const director_level *from);
/* The level with one reference, or NULL. Either way the draft no longer owns anything. */
director_level *dr_draft_finish(dr_draft *draft);

#endif
