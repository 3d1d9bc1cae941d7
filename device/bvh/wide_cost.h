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
DEVICE_FN child_split best_split(const subtree_costs *left, const subtree_costs *right,
                                 uint32_t children) {
    child_split best = {1, left->filling[0] + right->filling[children - 2]};
    for (uint32_t on_left = 2; on_left < children; on_left++) {
        float cost = left->filling[on_left - 1] + right->filling[children - on_left - 1];
        if (cost < best.cost) {
            best.left_children = on_left;
            best.cost = cost;
        }
    }
    return best;
}

// Of the 1 to 4 places that a node may fill, how many go to its left subtree. 0 if it stays whole.
DEVICE_FN uint32_t places_on_left(const binary_node *node, uint32_t places) {
    return (uint32_t)node->choices >> 2 * places & 3;
}

// Completes a node that has its box.
DEVICE_FN void weigh_node(binary_node *node, subtree_costs left, subtree_costs right) {
    child_split whole = best_split(&left, &right, BVH_WIDTH);
    uint32_t choices = whole.left_children << 2 * BVH_WIDTH;
    float *costs = node->costs.filling;
    costs[0] = aabb_half_area(node->box) + whole.cost;
    UNROLL
    for (uint32_t places = 2; places < BVH_WIDTH; places++) {
        child_split opened = best_split(&left, &right, places);
        costs[places - 1] = minf(opened.cost, costs[places - 2]);
        choices |= costs[places - 1] < costs[0] ? opened.left_children << 2 * places : 0;
    }
    node->choices = (uint16_t)choices;
}

DEVICE_FN binary_node binary_parent(const binary_node *nodes, uint32_t left_index,
                                    uint32_t right_index) {
    binary_node left = nodes[left_index], right = nodes[right_index], parent;
    parent.box = aabb_union(left.box, right.box);
    parent.left = left_index;
    parent.right = right_index;
    parent.height = (uint16_t)minu(maxu(left.height, right.height) + 1, UINT16_MAX);
    weigh_node(&parent, left.costs, right.costs);
    return parent;
}

// After nodes have moved: fills in every inner node from its children. A thread climbs from each
// leaf, and at each node the first of the two to arrive stops.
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
