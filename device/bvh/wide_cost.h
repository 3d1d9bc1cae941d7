// The cheapest way to cut a binary tree into four-wide nodes, by dynamic programming (Ylitie,
// Karras and Laine 2017). A tree's cost is the summed area of its wide nodes, since the chance that
// a ray visits a node goes with its area.
#pragma once

#include "device/backend/schedule.h"
#include "device/kernel_list.h"

typedef struct child_split {
    uint32_t left_children;
    float cost;
} child_split;

// Shares out `children` places, 2 to 4, between two subtrees.
DEVICE_FN child_split best_split(const binary_node *left, const binary_node *right,
                                 uint32_t children) {
    child_split best = {1, left->costs[0] + right->costs[children - 2]};
    for (uint32_t on_left = 2; on_left < children; on_left++) {
        float cost = left->costs[on_left - 1] + right->costs[children - on_left - 1];
        if (cost < best.cost) {
            best.left_children = on_left;
            best.cost = cost;
        }
    }
    return best;
}

DEVICE_FN binary_node binary_parent(const binary_node *nodes, uint32_t left_index,
                                    uint32_t right_index) {
    binary_node left = nodes[left_index], right = nodes[right_index], parent;
    parent.box = aabb_union(left.box, right.box);
    parent.left = left_index;
    parent.right = right_index;
    parent.height = maxu(left.height, right.height) + 1;
    parent.costs[0] = aabb_half_area(parent.box) + best_split(&left, &right, BVH_WIDTH).cost;
    parent.costs[1] = minf(best_split(&left, &right, 2).cost, parent.costs[0]);
    parent.costs[2] = minf(best_split(&left, &right, 3).cost, parent.costs[1]);
    return parent;
}

// Fills in every inner node from its children. A thread climbs from each leaf, and at each node the
// first of the two to arrive stops.
DEVICE_FN void measure_nodes(const measure_nodes_args *args, uint32_t leaf) {
    uint32_t node = args->parents[leaf];
    while (node != NO_INDEX && arrives_last(&args->arrivals[node - args->item_count], 2)) {
        binary_node *inner = &args->nodes[node];
        node = args->parents[node];
        *inner = binary_parent(args->nodes, inner->left, inner->right);
        if (inner->height > BVH_STACK_SIZE)
            atomic_max(args->too_tall, true);
    }
}
