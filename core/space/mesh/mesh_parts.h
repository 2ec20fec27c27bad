/* The inside of a mesh space, for core/space/mesh alone. */
#ifndef DR_MESH_PARTS_H
#define DR_MESH_PARTS_H

#include "core/space/mesh/solids.h"
#include "core/space/mesh/walks.h"

/* Ground that a pass draws from: a run of polygons or, for one that is too large, a rectangle. */
typedef struct dr_mesh_piece {
    uint32_t first,
        count;           /* a count of 0 is the part of one polygon that is in the pass's bounds */
    double area_through; /* of this piece and all before it */
} dr_mesh_piece;

/* A stretch that a route passes through; a point if its ends are equal. */
typedef struct dr_gate {
    dr_point right, left;
    uint32_t polygon; /* that it leads into */
    double link;      /* as director_waypoint's */
} dr_gate;

/* Working memory. Questions that leave the space as it is may still write here. */
typedef struct dr_mesh_scratch {
    dr_walks walks;
    DR_ARRAY(dr_gate) gates;
    bool is_extra_draw; /* the last candidate is one that the pass can do without */
} dr_mesh_scratch;

/* The searches' flood. Its walks are not saved: a restored match finds them again for nothing. */
typedef struct dr_mesh_flood {
    uint64_t key; /* of the level and the walker; 0 for no flood */
    dr_footing origin;
    double walk;  /* how far it goes */
    int64_t paid; /* the work put into it so far */
    bool has_walks;
    dr_walks walks;
} dr_mesh_flood;

typedef struct dr_mesh_space {
    dr_space base;
    dr_mesh mesh;
    bool *closed; /* the match's own, once it differs from the level's */
    dr_mesh_scratch *scratch;

    dr_pass pass;
    dr_bounds bounds;
    DR_ARRAY(dr_mesh_piece) pieces;
    uint64_t draws;
    dr_footing goal; /* where a walk to the target ends */
    dr_walks to_target;
    dr_mesh_flood flood;
    /* On foot from the flood's origin to the target: HUGE_VAL if the flood is of no use to the
     * pass, and NaN until it is first needed. */
    double drift;
} dr_mesh_space;

static inline const dr_mesh *dr_mesh_of(const dr_space *base) {
    return &((const dr_mesh_space *)base)->mesh;
}

/* The low half of a location's key is its polygon plus one, or 0 off the mesh. */
static inline dr_footing dr_footing_of(const dr_location *location) {
    return (dr_footing){location->position, (uint32_t)location->key - 1};
}

static inline uint32_t dr_island_of(const dr_mesh *mesh, uint32_t polygon) {
    return polygon == DR_NO_INDEX ? DR_NO_INDEX : mesh->level->polygons.items[polygon].shown.island;
}

/* mesh_candidates.c */
dr_location dr_mesh_location(const dr_mesh *mesh, dr_footing footing, int64_t *work);
dr_bounds dr_mesh_extent(const dr_space *base, const dr_sampling *sampling);
void dr_mesh_gather(dr_mesh_space *space, int64_t *work);
uint32_t dr_mesh_candidates(const dr_space *base, uint64_t cursor, dr_candidate *batch);

/* mesh_placing.c */
void dr_mesh_begin_pass(dr_space *base, const dr_pass *pass, dr_work *work);
bool dr_mesh_fits(const dr_space *base, const dr_location *location, int64_t *work);
bool dr_mesh_is_taken(const dr_space *base, const dr_location *location, int64_t *work);
bool dr_mesh_may_reach(const dr_space *base, const dr_location *location);
dr_way dr_mesh_find_way(dr_space *base, const dr_location *location, int64_t *work);
void dr_mesh_begin_flood(dr_space *base, const dr_location *location);
dr_way dr_mesh_ask_flood(dr_space *base, const dr_location *location, int64_t allowed,
                         int64_t *work);
void dr_mesh_refill_flood(dr_space *base, const dr_body *body, int32_t size);
bool dr_mesh_is_beside_centre(const dr_space *base, const dr_location *location, int64_t *work);
int64_t dr_mesh_mark_reached(const dr_space *base, dr_point target, const dr_occupants *occupants,
                             bool *reached);

/* mesh_navigation.c */
dr_point dr_mesh_ground(const dr_space *base, const dr_mover *mover, dr_point point);
bool dr_mesh_can_walk_straight(const dr_space *base, const dr_mover *mover, dr_point from,
                               dr_point to);
bool dr_mesh_find_route(const dr_space *base, const dr_mover *mover, dr_point from, dr_point to,
                        int64_t budget, dr_route *route);

/* mesh_changes.c */
void dr_mesh_visit(dr_space *base, dr_visitor *visitor);
/* Puts every part and link back as the level has it. */
void dr_mesh_forget_switches(dr_mesh_space *space);

#endif
