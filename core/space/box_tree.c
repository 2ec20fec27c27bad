#include "core/space/box_tree.h"

#include <assert.h>
#include <float.h>

/* Below DEEPEST_CHOICE a node is halved as it lies, which bounds the depth whatever the input. */
enum { LEAF_ITEMS = 4, TREE_BINS = 16, DEEPEST_CHOICE = 40 };

static const dr_aabb no_aabb = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};

static float float_below(double number) {
    number = dr_greater(dr_lesser(number, 1e30), -1e30);
    return (float)(number - fabs(number) * 2e-7 - 1e-9);
}

static dr_aabb aabb_between(dr_point low, dr_point high) {
    return (dr_aabb){{float_below(low.x), float_below(low.y), float_below(low.z)},
                     {-float_below(-high.x), -float_below(-high.y), -float_below(-high.z)}};
}

static void join_aabb(dr_aabb *box, const dr_aabb *other) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = other->low[axis] < box->low[axis] ? other->low[axis] : box->low[axis];
        box->high[axis] = other->high[axis] > box->high[axis] ? other->high[axis] : box->high[axis];
    }
}

dr_aabb dr_aabb_of(const dr_point *points, uint32_t count) {
    if (count == 0)
        return no_aabb;
    dr_point low = points[0], high = low;
    for (const dr_point *at = points + 1; at < points + count; at++) {
        low = (dr_point){dr_lesser(low.x, at->x), dr_lesser(low.y, at->y), dr_lesser(low.z, at->z)};
        high = (dr_point){dr_greater(high.x, at->x), dr_greater(high.y, at->y),
                          dr_greater(high.z, at->z)};
    }
    return aabb_between(low, high);
}

dr_aabb dr_aabb_around(dr_point point, double reach, double below, double above) {
    return aabb_between((dr_point){point.x - reach, point.y - reach, point.z - below},
                        (dr_point){point.x + reach, point.y + reach, point.z + above});
}

static double aabb_surface(const dr_aabb *box) {
    double x = (double)box->high[0] - box->low[0], y = (double)box->high[1] - box->low[1];
    return x * y + (x + y) * ((double)box->high[2] - box->low[2]);
}

/* Equal slices of the range of the items' centres, along one axis. */
typedef struct tree_slicing {
    int axis;
    double low, scale;
} tree_slicing;

static double item_centre(const dr_tree_item *item, int axis) {
    return (double)item->box.low[axis] + item->box.high[axis];
}

static int bin_of_item(const tree_slicing *slicing, const dr_tree_item *item) {
    return (int)((item_centre(item, slicing->axis) - slicing->low) * slicing->scale);
}

static tree_slicing slice_longest_axis(const dr_tree_item *items, uint32_t count) {
    tree_slicing slicing = {0};
    double longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = HUGE_VAL, high = -HUGE_VAL;
        for (uint32_t i = 0; i < count; i++) {
            low = dr_lesser(low, item_centre(&items[i], axis));
            high = dr_greater(high, item_centre(&items[i], axis));
        }
        if (high - low > longest) {
            longest = high - low;
            slicing = (tree_slicing){axis, low, (TREE_BINS - 0.01) / longest};
        }
    }
    return slicing;
}

/* The last bin of the first child, by the surface area heuristic. */
static int cheapest_split(const tree_slicing *slicing, const dr_tree_item *items, uint32_t count) {
    dr_aabb boxes[TREE_BINS], before = no_aabb, after = no_aabb;
    uint32_t counts[TREE_BINS] = {0}, passed = 0;
    double costs[TREE_BINS];
    for (int bin = 0; bin < TREE_BINS; bin++)
        boxes[bin] = no_aabb;
    for (uint32_t i = 0; i < count; i++) {
        int bin = bin_of_item(slicing, &items[i]);
        join_aabb(&boxes[bin], &items[i].box);
        counts[bin]++;
    }
    for (int bin = 0; bin < TREE_BINS; bin++) {
        join_aabb(&before, &boxes[bin]);
        passed += counts[bin];
        costs[bin] = passed * aabb_surface(&before);
    }
    int best = TREE_BINS - 2;
    for (int bin = TREE_BINS - 2, beyond = 0; bin >= 0; bin--) {
        join_aabb(&after, &boxes[bin + 1]);
        beyond += (int)counts[bin + 1];
        costs[bin] += beyond * aabb_surface(&after);
        best = costs[bin] < costs[best] ? bin : best;
    }
    return best;
}

/* Moves the first child's items to the front, and gives their number. */
static uint32_t split_items(dr_tree_item *items, uint32_t count) {
    tree_slicing slicing = slice_longest_axis(items, count);
    if (slicing.scale == 0)
        return count / 2;
    int last = cheapest_split(&slicing, items, count);
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (bin_of_item(&slicing, &items[i]) > last)
            continue;
        dr_tree_item moved = items[i];
        items[i] = items[front];
        items[front++] = moved;
    }
    assert(front > 0 && front < count);
    return front;
}

static void grow_node(dr_box_tree *tree, dr_memory *memory, dr_tree_item *items, uint32_t index,
                      int depth, uint32_t leaf_items) {
    assert(depth < DR_TREE_DEPTH - 1);
    dr_tree_node node = tree->items[index];
    if (node.count > leaf_items && DR_RESERVE(memory, *tree, (size_t)tree->count + 2)) {
        bool chooses = depth < DEEPEST_CHOICE && node.count > LEAF_ITEMS;
        uint32_t front = chooses ? split_items(items + node.first, node.count) : node.count / 2;
        node.child = tree->count;
        tree->items[tree->count++] = (dr_tree_node){no_aabb, node.first, front};
        tree->items[tree->count++] =
            (dr_tree_node){no_aabb, node.first + front, node.count - front};
        for (uint32_t child = node.child; child < node.child + 2; child++) {
            grow_node(tree, memory, items, child, depth + 1, leaf_items);
            join_aabb(&node.box, &tree->items[child].box);
        }
    }
    for (uint32_t i = 0; !node.child && i < node.count; i++)
        join_aabb(&node.box, &items[node.first + i].box);
    tree->items[index] = node;
}

static void grow_tree(dr_box_tree *tree, dr_memory *memory, dr_tree_item *items, uint32_t count,
                      uint32_t leaf_items) {
    if (count == 0 || !DR_RESERVE(memory, *tree, 1))
        return;
    tree->items[tree->count++] = (dr_tree_node){no_aabb, 0, count};
    grow_node(tree, memory, items, 0, 0, leaf_items);
}

void dr_tree_build(dr_box_tree *tree, dr_memory *memory, dr_tree_item *items, uint32_t count) {
    grow_tree(tree, memory, items, count, LEAF_ITEMS);
}

void dr_tree_build_fine(dr_box_tree *tree, dr_memory *memory, dr_tree_item *items, uint32_t count) {
    grow_tree(tree, memory, items, count, 1);
}

void dr_tree_query_begin(dr_tree_query *query, const dr_box_tree *tree, dr_aabb box,
                         int64_t *work) {
    query->nodes = tree->items;
    query->box = box;
    query->item = query->end = query->stack[0] = 0;
    query->depth = tree->count > 0;
    query->work = work;
}

bool dr_tree_query_next(dr_tree_query *query, uint32_t *item) {
    while (query->item == query->end) {
        if (query->depth == 0)
            return false;
        const dr_tree_node *node = &query->nodes[query->stack[--query->depth]];
        ++*query->work;
        if (!dr_aabbs_overlap(&node->box, &query->box))
            continue;
        if (node->child) {
            query->stack[query->depth++] = node->child + 1;
            query->stack[query->depth++] = node->child;
        } else {
            query->item = node->first;
            query->end = node->first + node->count;
        }
    }
    *item = query->item++;
    *query->work += 3;
    return true;
}
