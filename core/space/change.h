/* A change that the host makes to a running match's space: new spots, a rectangle of cells. Each
 * kind of space lists the changes that it takes, and all of them share one input and one record. */
#ifndef DR_CHANGE_H
#define DR_CHANGE_H

#include "core/space/draft.h"
#include "core/space/space.h"

typedef struct dr_change {
    const director_value *data; /* may be anyone's until it has been checked */
    director_player_id player;  /* for a change that is about one */
    dr_point player_position;
    /* Says why the change is refused. To replace the space's level, `apply` leaves a draft of the
     * new one here. */
    dr_draft draft;
    bool has_moved_flow; /* set by an `apply` that revises the level in place */
} dr_change;

/* Tables of these end with {0}. Names and the layout of `data` are in users' recordings. */
typedef struct dr_change_type {
    const char *name;
    /* May be NULL. */
    void (*check)(const dr_space *space, dr_change *change);
    /* Only running out of memory can stop it. */
    void (*apply)(dr_space *space, dr_change *change);
    bool may_move_flow;
} dr_change_type;

#endif
