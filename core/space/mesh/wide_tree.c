#include "core/space/mesh/wide_tree.h"

#include <assert.h>
#include <float.h>

enum { BRANCH_SCALE = 8, WIDE_STACK = (DR_WIDE - 1) * DR_TREE_DEPTH + 2, WORK_PER_WIDE_NODE = 3 };

typedef struct widening {
    dr_wide_tree *tree;
    dr_memory *memory;
    const dr_tree_node *nodes;
    float spare;
} widening;

/* Opens the child with the most items, until there are four. */
static uint32_t choose_children(const dr_tree_node *nodes, uint32_t root,
                                uint32_t chosen[DR_WIDE]) {
    uint32_t count = 1;
    for (chosen[0] = root; count < DR_WIDE;) {
        uint32_t largest = 0;
        for (uint32_t i = 1; i < count; i++)
            largest = nodes[chosen[i]].count > nodes[chosen[largest]].count ? i : largest;
        uint32_t child = nodes[chosen[largest]].child;
        if (!child)
            break;
        chosen[largest] = child;
        chosen[count++] = child + 1;
    }
    return count;
}

/* Gives the branch that stands for a node. A child that is not used has a box that holds nothing.
 */
static uint32_t widen_node(const widening *job, uint32_t root) {
    uint32_t index = job->tree->count, chosen[DR_WIDE];
    if (!DR_PUSH(job->memory, *job->tree))
        return 0;
    uint32_t count = choose_children(job->nodes, root, chosen);
    dr_wide_node node = {0};
    for (uint32_t i = 0; i < DR_WIDE; i++) {
        const dr_tree_node *child = i < count ? &job->nodes[chosen[i]] : NULL;
        for (int axis = 0; axis < 3; axis++) {
            node.sides[0][axis][i] = child ? child->box.low[axis] - job->spare : FLT_MAX;
            node.sides[1][axis][i] = child ? child->box.high[axis] + job->spare : -FLT_MAX;
        }
        assert(!child || child->child || child->count < BRANCH_SCALE);
        if (child)
            node.branches[i] = child->child ? widen_node(job, chosen[i])
                                            : child->first * BRANCH_SCALE + child->count;
    }
    job->tree->items[index] = node;
    return index * BRANCH_SCALE;
}

void dr_wide_tree_build(dr_wide_tree *tree, dr_memory *memory, const dr_box_tree *from,
                        float spare) {
    if (from->count && !memory->failed)
        widen_node(&(widening){tree, memory, from->items, spare}, 0);
}

bool dr_wide_tree_overlap(const dr_wide_tree *tree, const dr_aabb *box, dr_leaf_test *test,
                          void *user, int64_t *work) {
    uint32_t stack[WIDE_STACK], depth = tree->count > 0;
    for (stack[0] = 0; depth;) {
        uint32_t branch = stack[--depth];
        if (branch % BRANCH_SCALE) {
            if (test(user, branch / BRANCH_SCALE, branch % BRANCH_SCALE))
                return true;
            continue;
        }
        const dr_wide_node *node = &tree->items[branch / BRANCH_SCALE];
        const float(*low)[DR_WIDE] = node->sides[0], (*high)[DR_WIDE] = node->sides[1];
        uint32_t hits[DR_WIDE];
        for (int i = 0; i < DR_WIDE; i++)
            hits[i] = (low[0][i] <= box->high[0]) & (box->low[0] <= high[0][i]) &
                      (low[1][i] <= box->high[1]) & (box->low[1] <= high[1][i]) &
                      (low[2][i] <= box->high[2]) & (box->low[2] <= high[2][i]);
        for (int i = 0; i < DR_WIDE; i++) {
            stack[depth] = node->branches[i];
            depth += hits[i];
        }
        *work += WORK_PER_WIDE_NODE;
    }
    return false;
}

static float later_of(float a, float b) {
    return a > b ? a : b;
}

static float sooner_of(float a, float b) {
    return a < b ? a : b;
}

static inline float meet_side(const dr_wide_ray *ray, const dr_wide_node *node, int is_far,
                              int axis, int child) {
    return (node->sides[ray->near_side[axis] ^ is_far][axis][child] - ray->from[axis]) *
           ray->inverse[axis];
}

/* The share of the ray at which it enters each child's box; 2 if it does not. */
static inline void enter_children(const dr_wide_ray *ray, const dr_wide_node *node,
                                  float *restrict shares) {
    for (int i = 0; i < DR_WIDE; i++) {
        float enters =
            later_of(later_of(meet_side(ray, node, 0, 0, i), meet_side(ray, node, 0, 1, i)),
                     later_of(meet_side(ray, node, 0, 2, i), 0));
        float leaves =
            sooner_of(sooner_of(meet_side(ray, node, 1, 0, i), meet_side(ray, node, 1, 1, i)),
                      sooner_of(meet_side(ray, node, 1, 2, i), 1));
        shares[i] = enters <= leaves * 1.000001F ? enters : 2;
    }
}

dr_wide_ray dr_wide_ray_of(dr_point from, dr_point along) {
    const double origin[] = {from.x, from.y, from.z}, way[] = {along.x, along.y, along.z};
    dr_wide_ray ray;
    for (int axis = 0; axis < 3; axis++) {
        ray.from[axis] = (float)dr_greater(dr_lesser(origin[axis], 1e30), -1e30);
        ray.inverse[axis] = fabs(way[axis]) > 1e-20 ? (float)(1 / way[axis]) : 1e20F;
        ray.near_side[axis] = ray.inverse[axis] < 0;
    }
    return ray;
}

bool dr_wide_tree_cast(const dr_wide_tree *tree, const dr_wide_ray *ray, dr_leaf_test *test,
                       void *user, int64_t *work) {
    uint32_t stack[WIDE_STACK], depth = tree->count > 0;
    for (stack[0] = 0; depth;) {
        uint32_t branch = stack[--depth];
        if (branch % BRANCH_SCALE) {
            if (test(user, branch / BRANCH_SCALE, branch % BRANCH_SCALE))
                return true;
            continue;
        }
        const dr_wide_node *node = &tree->items[branch / BRANCH_SCALE];
        float shares[DR_WIDE];
        enter_children(ray, node, shares);
        int first = shares[1] < shares[0], second = 2 + (shares[3] < shares[2]);
        int nearest = shares[second] < shares[first] ? second : first;
        for (int turn = DR_WIDE - 1; turn >= 0; turn--) {
            stack[depth] = node->branches[nearest ^ turn];
            depth += (shares[nearest ^ turn] < 2) & (stack[depth] != 0);
        }
        *work += WORK_PER_WIDE_NODE;
    }
    return false;
}
