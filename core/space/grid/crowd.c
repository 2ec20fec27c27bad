#include "core/space/grid/crowd.h"

#include <math.h>

enum { WORK_PER_NEAR_AGENT = 12 };

/* Goes through the agents that may overlap a thing placed within some cells of a point. */
typedef struct crowd_walk {
    const dr_occupants *agents;
    dr_point point;
    double cell_size;
    int32_t cells; /* from the point to the furthest that the thing covers */
    dr_nearby nearby;
} crowd_walk;

/* An agent stands anywhere in its cell, and covers half of its size in whole cells beyond that. */
static double reach_of_agent(const crowd_walk *walk, int32_t size) {
    int32_t cells = walk->cells + size / 2;
    return (cells + 0.51) * walk->cell_size;
}

static crowd_walk walk_crowd(const dr_grid *grid, const dr_occupants *agents, dr_cell cell,
                             int32_t reach, int32_t size, int64_t *work) {
    crowd_walk walk = {agents, dr_grid_centre(grid, cell), grid->cell_size, reach + size / 2};
    walk.nearby =
        dr_nearby_begin(agents, walk.point, reach_of_agent(&walk, dr_size_bound(agents)), 0, work);
    return walk;
}

static inline bool next_in_crowd(crowd_walk *walk, uint32_t *index) {
    const dr_occupants *agents = walk->agents;
    while (dr_nearby_next(&walk->nearby, index))
        if (dr_greater(fabs(agents->x[*index] - walk->point.x),
                       fabs(agents->y[*index] - walk->point.y)) <=
            reach_of_agent(walk, agents->size[*index]))
            return true;
    return false;
}

/* The cells where a thing of `size` would overlap an agent. */
static dr_box denied_by(const dr_grid *grid, const dr_occupants *agents, uint32_t index,
                        int32_t size) {
    dr_point position = dr_occupant_position(agents, index);
    dr_box box = dr_footprint(dr_grid_cell_at(grid, position), agents->size[index]);
    return (dr_box){{box.low.x - size / 2, box.low.y - size / 2, box.low.floor},
                    {box.high.x + (size - 1) / 2, box.high.y + (size - 1) / 2, box.high.floor}};
}

bool dr_is_taken(const dr_grid *grid, const dr_occupants *agents, dr_cell cell, int32_t size,
                 int64_t *work) {
    crowd_walk walk = walk_crowd(grid, agents, cell, 0, size, work);
    for (uint32_t i; next_in_crowd(&walk, &i);) {
        dr_box denied = denied_by(grid, agents, i, size);
        *work += WORK_PER_NEAR_AGENT;
        if (dr_box_contains(&denied, cell))
            return true;
    }
    return false;
}

void dr_crowd_draw(dr_crowd *crowd, const dr_grid *grid, const dr_occupants *agents, dr_cell centre,
                   int32_t size, int64_t *work) {
    crowd_walk walk = walk_crowd(grid, agents, centre, DR_CROWD_REACH, size, work);
    *crowd = (dr_crowd){dr_box_around(centre, DR_CROWD_REACH, 0)};
    for (uint32_t i; next_in_crowd(&walk, &i);) {
        dr_box denied = dr_box_overlap(denied_by(grid, agents, i, size), crowd->box);
        *work += WORK_PER_NEAR_AGENT;
        for (int32_t y = denied.low.y; !dr_box_is_empty(denied) && y <= denied.high.y; y++)
            crowd->rows[y - crowd->box.low.y] |= ((2U << (denied.high.x - denied.low.x)) - 1)
                                                 << (denied.low.x - crowd->box.low.x);
    }
}
