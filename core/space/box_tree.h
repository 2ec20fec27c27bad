/* A bounding volume hierarchy: finds the items near a box or a ray. */
#ifndef DR_BOX_TREE_H
#define DR_BOX_TREE_H

#include "core/base/geometry.h"

/* Floats, rounded outward. */
typedef struct dr_aabb {
    float low[3], high[3];
} dr_aabb;

typedef struct dr_tree_item {
    dr_aabb box;
    uint32_t index; /* the caller's */
} dr_tree_item;

/* It holds `count` items from `first`. Its children are at `child` and `child + 1`; a leaf has 0.
 */
typedef struct dr_tree_node {
    dr_aabb box;
    uint32_t first, count, child;
} dr_tree_node;

/* The root is node 0. Zeroed is empty; free it with DR_RELEASE. */
typedef DR_ARRAY(dr_tree_node) dr_box_tree;

/* A tree may be grafted onto the leaves of another, which doubles its depth. */
enum { DR_TREE_DEPTH = 72, DR_GRAFTED_DEPTH = 2 * DR_TREE_DEPTH };

dr_aabb dr_aabb_of(const dr_point *points, uint32_t count);
/* The box from `below` under a point to `above` over it, and `reach` to each side. */
dr_aabb dr_aabb_around(dr_point point, double reach, double below, double above);

static inline bool dr_aabbs_overlap(const dr_aabb *a, const dr_aabb *b) {
    return (a->low[0] <= b->high[0]) & (b->low[0] <= a->high[0]) & (a->low[1] <= b->high[1]) &
           (b->low[1] <= a->high[1]) & (a->low[2] <= b->high[2]) & (b->low[2] <= a->high[2]);
}

/* Sorts the items into the tree's order, which depends on nothing but their boxes and order. */
void dr_tree_build(dr_box_tree *tree, dr_memory *memory, dr_tree_item *items, uint32_t count);
/* The same with one item in each leaf. */
void dr_tree_build_fine(dr_box_tree *tree, dr_memory *memory, dr_tree_item *items, uint32_t count);

/* Goes through the items of the leaves that overlap a box. */
typedef struct dr_tree_query {
    const dr_tree_node *nodes;
    dr_aabb box;
    uint32_t item, end, depth, stack[DR_GRAFTED_DEPTH];
    int64_t *work;
} dr_tree_query;

void dr_tree_query_begin(dr_tree_query *query, const dr_box_tree *tree, dr_aabb box, int64_t *work);
/* Writes the next item's place in the tree's order. False at the end. */
bool dr_tree_query_next(dr_tree_query *query, uint32_t *item);

#endif
