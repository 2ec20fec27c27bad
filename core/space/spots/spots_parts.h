/* The inside of a space of spots, for core/space/spots alone. */
#ifndef DR_SPOTS_PARTS_H
#define DR_SPOTS_PARTS_H

#include "core/space/frontier.h"
#include "core/space/spots/spots_level.h"

/* Spacings: how far from a point its nearest spot is looked for. */
enum { DR_SPOT_REACH = 64 };

typedef struct dr_given_walk {
    director_spot_id spot;
    uint64_t arrival; /* the spot's, when the walk was given */
    double length;    /* negative if there is no way */
} dr_given_walk;

/* What the host last said of the walks to one player. */
typedef struct dr_player_walks {
    director_player_id player;
    dr_point position;            /* the player's, at the time */
    DR_ARRAY(dr_given_walk) list; /* in order of `spot` */
} dr_player_walks;

/* A spot's state in a search along edges. It counts only while `search` is the current one. */
typedef struct dr_spot_mark {
    uint64_t search;
    double walked;
    int32_t from;
} dr_spot_mark;

/* The working memory of a search along edges. */
typedef struct dr_spot_trails {
    dr_frontier frontier;
    DR_ARRAY(dr_spot_mark) marks; /* by spot */
    uint64_t searches;
} dr_spot_trails;

/* The searches' flood. Edges lead one way, so it goes from one candidate toward the target. Its
 * trails are not saved: a restored match finds them again for nothing. */
typedef struct dr_spots_flood {
    uint64_t key; /* of the spots and the body; 0 for no flood */
    director_spot_id from, to;
    double walk;       /* how far it goes */
    int64_t paid;      /* the work put into it so far */
    uint64_t arrivals; /* the set's when `trails` began, since they hold indices; 0 before that */
    dr_spot_trails trails;
} dr_spots_flood;

/* The pass's next candidates: those whose ranks lie in a range. */
typedef struct dr_spot_band {
    dr_frontier spots; /* that have yet to be drawn. Their cost is their rank */
    uint64_t end, width;
} dr_spot_band;

/* Working memory. Questions that leave the space as it is may still write here. */
typedef struct dr_spots_scratch {
    dr_spot_band band;
    dr_spot_trails trails;
} dr_spots_scratch;

typedef struct dr_spots_space {
    dr_space base;
    dr_spot_set set;
    DR_ARRAY(dr_player_walks) walks;
    dr_spots_scratch *scratch;
    dr_spots_flood flood;

    dr_pass pass;
    bool is_sliced;             /* the pass has too many spots to gather */
    const director_spot *entry; /* the nearest to the pass's target, if walks follow edges */
} dr_spots_space;

/* A location's key is its spot's index plus one, or 0 for a place that is no spot. */
dr_location dr_spot_location(const dr_spots_space *space, const director_spot *spot);

static inline const director_spot *dr_spot_at(const dr_space *base, const dr_location *location) {
    const dr_spots_space *space = (const dr_spots_space *)base;
    return location->key ? &space->set.spots.items[location->key - 1].given : NULL;
}

static inline uint32_t dr_spot_index(const dr_spots_space *space, const director_spot *spot) {
    return (uint32_t)((const dr_stored_spot *)spot - space->set.spots.items);
}

static inline const director_spot *dr_nearest_spot(const dr_spots_space *space, dr_point point) {
    return dr_spot_set_nearest(&space->set, point, DR_SPOT_REACH * space->base.spacing, NULL);
}

static inline director_walks dr_spots_walks(const dr_space *base) {
    return dr_spots_level_of(base->level)->settings.walks;
}

/* spots_candidates.c */
dr_bounds dr_spots_extent(const dr_space *base, const dr_sampling *sampling);
void dr_spots_begin_pass(dr_space *base, const dr_pass *pass, dr_work *work);
uint32_t dr_spots_candidates(const dr_space *base, uint64_t cursor, dr_candidate *batch);
/* Whether a body has room on a spot, and moves in a way that suits it. */
bool dr_spot_admits(const director_spot *spot, const dr_body *body);
bool dr_spots_fits(const dr_space *base, const dr_location *location, int64_t *work);
bool dr_spots_is_taken(const dr_space *base, const dr_location *location, int64_t *work);

/* spots_walking.c */
/* Does the part of the first search along edges whose time grows with the number of spots. */
void dr_spots_prepare_trails(dr_spots_space *space);
bool dr_spots_may_reach(const dr_space *base, const dr_location *location);
dr_way dr_spots_find_way(dr_space *base, const dr_location *location, int64_t *work);
void dr_spots_begin_flood(dr_space *base, const dr_location *location);
dr_way dr_spots_ask_flood(dr_space *base, const dr_location *location, int64_t allowed,
                          int64_t *work);
void dr_spots_refill_flood(dr_space *base, const dr_body *body, int32_t size);
bool dr_spots_is_beside_centre(const dr_space *base, const dr_location *location, int64_t *work);
bool dr_spots_can_walk_straight(const dr_space *base, const dr_mover *mover, dr_point from,
                                dr_point to);
bool dr_spots_find_route(const dr_space *base, const dr_mover *mover, dr_point from, dr_point to,
                         int64_t budget, dr_route *route);

/* spots_changes.c */
void dr_spots_visit(dr_space *base, dr_visitor *visitor);
/* NULL if the host has given none. */
dr_player_walks *dr_walks_to(const dr_spots_space *space, director_player_id player);
/* NULL if the host has not given this spot's, or the spot has moved since. */
const dr_given_walk *dr_walk_from(const dr_player_walks *walks, const director_spot *spot);

#endif
