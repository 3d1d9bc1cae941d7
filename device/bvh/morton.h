// The first stage of a build: line the boxes up along a space-filling curve, tree by tree.
#pragma once

#include "device/backend/schedule.h"
#include "device/kernel_list.h"
#include "device/math/morton.h"

DEVICE_FN void ordered_box_grow(ordered_box *shared, aabb box) {
    UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        atomic_raise(&shared->negated_min[axis], float_to_ordered(-v3_axis(box.min, axis)));
        atomic_raise(&shared->max[axis], float_to_ordered(v3_axis(box.max, axis)));
    }
}

// Each thread gathers several items first, because atomics on one address take turns.
DEVICE_FN void bound_trees(const morton_args *args, uint32_t thread) {
    uint32_t first = thread * ITEMS_PER_BOUNDING_THREAD;
    uint32_t end = minu(first + ITEMS_PER_BOUNDING_THREAD, args->item_count);
    uint32_t tree = args->items[first].tree;
    aabb bounds = aabb_empty();
    for (uint32_t i = first; i < end; i++) {
        bvh_item item = args->items[i];
        if (item.tree != tree) {
            ordered_box_grow(&args->tree_bounds[tree], bounds);
            tree = item.tree;
            bounds = aabb_empty();
        }
        bounds = aabb_union(bounds, item.box);
    }
    ordered_box_grow(&args->tree_bounds[tree], bounds);
}

DEVICE_FN void find_morton_keys(const morton_args *args, uint32_t index) {
    bvh_item item = args->items[index];
    aabb bounds = ordered_box_read(&args->tree_bounds[item.tree]);
    // Cells are cubes, so that a long, thin scene is cut across its length first.
    float cells = (float)(1u << args->bits_per_axis);
    vec3 cell = v3_scale(v3_sub(aabb_center(item.box), bounds.min),
                         cells / maxf(v3_largest(aabb_size(bounds)), 1e-30f));
    uint64_t key = (uint64_t)item.tree << 3 * args->bits_per_axis;
    UNROLL
    for (uint32_t axis = 0; axis < 3; axis++)
        key |= spread_bits((uint32_t)clampf(v3_axis(cell, axis), 0.0f, cells - 1.0f)) << axis;
    args->keys[index] = key;
    args->order[index] = index;
}

// After the sort: each box becomes a leaf, and a cluster of its own.
DEVICE_FN void start_clusters(const morton_args *args, uint32_t index) {
    uint32_t item_index = args->order[index];
    bvh_item item = args->items[item_index];
    binary_node leaf = {item.box, item.id, item_index, {{0.0f, 0.0f, 0.0f}}, 0, 0};
    bvh_cluster cluster = {item.box, item.tree << 8, index, index, leaf.costs};
    args->nodes[index] = leaf;
    args->clusters[index] = cluster;
}
