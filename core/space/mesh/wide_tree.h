/* A box tree with four children to a node, laid out so that compilers test all four at once. The
 * solid triangles are kept in one, since rays are most of what a placement on a mesh costs. */
#ifndef DR_WIDE_TREE_H
#define DR_WIDE_TREE_H

#include "core/space/box_tree.h"

enum { DR_WIDE = 4 };

/* A branch is a node's index times 8; or, for a leaf, its first item's times 8 plus its count. */
typedef struct dr_wide_node {
    float sides[2][3][DR_WIDE]; /* low and high, by axis and child */
    uint32_t branches[DR_WIDE];
} dr_wide_node;

/* The root is node 0. Zeroed is empty; free it with DR_RELEASE. */
typedef DR_ARRAY(dr_wide_node) dr_wide_tree;

/* Items keep their order. Boxes grow by `spare`, which must cover the rounding of a ray to floats.
 */
void dr_wide_tree_build(dr_wide_tree *tree, dr_memory *memory, const dr_box_tree *from,
                        float spare);

typedef struct dr_wide_ray {
    float from[3], inverse[3];
    int near_side[3];
} dr_wide_ray;

dr_wide_ray dr_wide_ray_of(dr_point from, dr_point along);

/* Gives true to stop. */
typedef bool dr_leaf_test(void *user, uint32_t first, uint32_t count);

/* Each calls `test` for the leaves that something touches, and gives whether it was stopped. Along
 * a ray, nearer leaves tend to come first. */
bool dr_wide_tree_overlap(const dr_wide_tree *tree, const dr_aabb *box, dr_leaf_test *test,
                          void *user, int64_t *work);
bool dr_wide_tree_cast(const dr_wide_tree *tree, const dr_wide_ray *ray, dr_leaf_test *test,
                       void *user, int64_t *work);

#endif
