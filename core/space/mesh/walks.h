/* An any-angle search over the polygons. Every length that it gives is that of a way which really
 * exists, and is close to the shortest. It grows only as far as each question needs, so many
 * questions about one origin share its work. */
#ifndef DR_WALKS_H
#define DR_WALKS_H

#include "core/space/frontier.h"
#include "core/space/mesh/walker.h"
#include "core/space/space.h"

/* One way into a polygon: straight from the last turn, through a window in a portal. At an origin,
 * after a link, and for a large body, the window is a point and so is the turn itself. */
typedef struct dr_arrival {
    dr_point turn, right, left;
    double walked;  /* up to the turn */
    double cost[3]; /* of going on to the portal's right end, middle and left end */
    uint32_t polygon, portal;
    uint32_t parent, sibling; /* the arrival before it, and the last one in the same polygon */
} dr_arrival;

/* Start one as {memory}. Its arrays are kept from one search to the next. */
typedef struct dr_walks {
    dr_memory *memory;
    dr_walker walker;
    bool backward; /* the walks lead to the origins, not from them */
    DR_ARRAY(dr_arrival) arrivals;
    DR_ARRAY(uint32_t)
    latest; /* by polygon; never cleared, so it counts only if the arrival agrees */
    dr_frontier frontier;
    dr_footing aim;
} dr_walks;

typedef struct dr_walk {
    double length;    /* HUGE_VAL if there is no way */
    uint32_t arrival; /* its last */
} dr_walk;

/* When to stop looking. */
typedef struct dr_walk_limits {
    double length;
    int64_t work;     /* the walker's, in all */
    bool any_will_do; /* within `length`; otherwise it looks for the shortest */
} dr_walk_limits;

/* Does the part of the first search whose time grows with the level. */
void dr_walks_prepare(dr_walks *walks, const dr_mesh_level *level);
void dr_walks_begin(dr_walks *walks, const dr_walker *walker, bool backward);
void dr_walks_add_origin(dr_walks *walks, dr_footing origin, double walked);
void dr_walks_release(dr_walks *walks);

/* Searches toward a point. With no polygon there, it floods. */
dr_walk dr_walks_search(dr_walks *walks, dr_footing goal, dr_walk_limits limits);
/* A search of its own for a body that is not large, which heads for `to` and enters each polygon
 * once. It is several times faster, but its way may be longer than the shortest. It gives the
 * length with DR_HAS_WAY. DR_NO_WAY is none of any length, DR_WAY_UNLIKELY is none that it found
 * short enough, and DR_WAY_UNKNOWN is that the work ran out. */
dr_way dr_walks_hurry(dr_walks *walks, dr_footing from, dr_footing to, dr_walk_limits limits,
                      double *length);
/* Takes the search one arrival further, which always adds to the walker's work. */
void dr_walks_expand(dr_walks *walks);

/* Whether there is nothing left to expand that could give a walk of that length. */
static inline bool dr_walks_are_past(const dr_walks *walks, double length) {
    return walks->frontier.count == 0 || walks->frontier.items[0].cost > length;
}

/* The shortest by the arrivals from number `first` on. Its work goes to `work`, not the walker. */
double dr_walks_length(dr_walks *walks, dr_footing goal, uint32_t first, int64_t *work);
/* Whether a large body goes from an arrival to a point in its polygon by way of the middle. */
bool dr_walks_detour(dr_walks *walks, const dr_arrival *arrival, dr_point to);

double dr_mesh_link_length(const dr_mesh_level *level, const dr_portal *portal);

#endif
