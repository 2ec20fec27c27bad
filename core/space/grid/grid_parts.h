/* The inside of a grid space, for core/space/grid alone. */
#ifndef DR_GRID_PARTS_H
#define DR_GRID_PARTS_H

#include "core/space/change.h"
#include "core/space/grid/crowd.h"
#include "core/space/grid/flood.h"
#include "core/space/grid/grid_space.h"
#include "core/space/grid/sweep.h"

/* What the grid works out once for a pass. */
typedef struct dr_grid_pass {
    dr_pass asked;
    dr_gait gait; /* not set on the open plane */
    dr_shuffle shuffle;
    uint64_t draws;      /* the shuffle ends at this cursor */
    dr_crowd crowd;      /* drawn for a nearest-first pass */
    dr_flood_plan reach; /* from the target; none if the target is far from any open cell */
    /* Cells on foot from the start of the space's flood to that of `reach`: HUGE_VAL if that flood
     * is of no use, and NaN until it is first needed. */
    double drift;
} dr_grid_pass;

typedef struct dr_grid_space {
    dr_space base;
    dr_grid grid;
    dr_terrain terrain; /* its level is NULL on the open plane */
    /* The searches' flood fill, and the work that they have put into it; INT64_MAX once it is
     * finished. These are saved, and `flood` is not: a restored match fills it again for nothing.
     */
    dr_flood_plan plan;
    int64_t paid;
    dr_flood flood, dry_flood;
    dr_grid_pass pass;
} dr_grid_space;

/* With the water that the level implies. */
static inline uint8_t dr_grid_ground_flags(const dr_grid_space *space, dr_cell cell) {
    if (!space->base.level)
        return 0;
    uint8_t flags = dr_terrain_flags(&space->terrain, cell);
    return flags == DIRECTOR_CELL_BLOCKED && dr_level_implies_water(space->terrain.level)
               ? flags | DIRECTOR_CELL_WATER
               : flags;
}

static inline dr_location dr_location_of(const dr_grid_space *space, dr_cell cell) {
    return (dr_location){dr_grid_centre(&space->grid, cell),
                         (uint64_t)(uint32_t)cell.y << 32 | (uint32_t)cell.x, cell.floor,
                         dr_grid_ground_flags(space, cell)};
}

static inline dr_cell dr_cell_of(const dr_location *location) {
    return (dr_cell){(int32_t)(uint32_t)location->key, (int32_t)(uint32_t)(location->key >> 32),
                     location->floor};
}

/* The open cell that someone at a point walks from: the one under them or, if they have strayed
 * into a wall or off the grid, the nearest within two cells. */
bool dr_grid_nearest_open(const dr_grid_space *space, dr_point point, dr_cell *cell);

/* The cell that a gait must get to, to reach someone at a point: the one they stand on or, if it
 * cannot be there, the nearest from which it can touch them. For a swimmer that is the nearest
 * water within `shore` world units. Adds its work to `work`. */
bool dr_grid_goal(const dr_grid_space *space, const dr_gait *gait, dr_point point, double shore,
                  dr_cell *goal, int64_t *work);

/* As dr_grid_change, for cells along x. */
bool dr_grid_change_row(dr_grid_space *space, dr_cell first, const uint8_t *flags, int32_t count);

/* The functions of dr_space_type, by file. */

/* links.c. Forgetting puts every link back as the level has it. */
void dr_grid_visit_links(dr_grid_space *space, dr_visitor *visitor);
void dr_grid_forget_links(dr_grid_space *space);
/* The change "link", whose data is a name and whether to open the links that have it. */
void dr_grid_check_link(const dr_space *base, dr_change *change);
void dr_grid_set_link(dr_space *base, dr_change *change);

/* candidates.c */
dr_bounds dr_grid_extent(const dr_space *base, const dr_sampling *sampling);
void dr_grid_begin_pass(dr_space *base, const dr_pass *pass, dr_work *work);
uint32_t dr_grid_candidates(const dr_space *base, uint64_t cursor, dr_candidate *batch);
bool dr_grid_fits(const dr_space *base, const dr_location *location, int64_t *work);
bool dr_grid_is_taken(const dr_space *base, const dr_location *location, int64_t *work);

/* reach.c */
void dr_grid_plan_reach(dr_grid_space *space, int64_t *work);
bool dr_grid_may_reach(const dr_space *base, const dr_location *location);
dr_way dr_grid_find_way(dr_space *base, const dr_location *location, int64_t *work);
void dr_grid_begin_flood(dr_space *base, const dr_location *location);
dr_way dr_grid_ask_flood(dr_space *base, const dr_location *location, int64_t allowed,
                         int64_t *work);
void dr_grid_forget_flood(dr_grid_space *space);
/* Forgets the flood if it depends on the flags of a cell that `changed` has. */
void dr_grid_note_change(dr_grid_space *space, dr_cell cell, uint8_t changed);
void dr_grid_refill_flood(dr_space *base, const dr_body *body, int32_t size);
bool dr_grid_is_beside_centre(const dr_space *base, const dr_location *location, int64_t *work);

/* pockets.c */
int64_t dr_grid_mark_reached(const dr_space *base, dr_point target, const dr_occupants *agents,
                             bool *reached);

/* cut_off.c. It takes the agents that pockets.c cannot judge, whose gaits are not plain. */
bool dr_grid_needs_gait(const dr_grid_space *space, const dr_occupants *agents, uint32_t index);
int64_t dr_grid_mark_reached_by_gait(const dr_grid_space *space, dr_point target,
                                     const dr_occupants *agents, bool *reached);

/* navigation.c */
dr_point dr_grid_ground(const dr_space *base, const dr_mover *mover, dr_point point);
bool dr_grid_can_walk_straight(const dr_space *base, const dr_mover *mover, dr_point from,
                               dr_point to);
bool dr_grid_find_route(const dr_space *base, const dr_mover *mover, dr_point from, dr_point to,
                        int64_t budget, dr_route *route);

#endif
