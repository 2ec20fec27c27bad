/* The walks from a mesh's starts to all of it, as a player and with everything open. */
#ifndef DR_FLOW_FIELD_H
#define DR_FLOW_FIELD_H

#include "core/space/mesh/surface.h"

/* One way into a polygon. At a start and after a link, its window is a point. */
typedef struct dr_inflow {
    dr_point turn, right, left;
    double walked; /* up to the turn */
    double rank;   /* about the walk to the window, and always more than the way before it has */
    uint32_t polygon, sibling; /* the last one in the same polygon */
} dr_inflow;

typedef struct dr_flow_field {
    DR_ARRAY(dr_inflow) inflows; /* in order of rank */
    DR_ARRAY(uint32_t) latest;   /* by polygon; DR_NO_INDEX if it has none */
} dr_flow_field;

/* Fills the level's field, which must be zeroed, and its polygons' flow. It measures only what may
 * differ from `earlier`, which may be NULL, and gives the same bits either way. */
void dr_flow_field_measure(dr_mesh_level *level, const dr_mesh_level *earlier,
                           const dr_footing *starts, uint32_t start_count);

#endif
