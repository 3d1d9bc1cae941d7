// An optional stage for long renders: move subtrees to where they make the tree cheaper (Meister
// and Bittner 2018). In each round every node finds its best place, and moves that do not clash are
// made.
#pragma once

#include "device/backend/schedule.h"
#include "device/kernel_list.h"

typedef struct search_entry {
    uint32_t node;
    float gain; // of the move, before paying for this node and those below it to grow
} search_entry;

DEVICE_FN uint32_t sibling_of(const reinsert_args *args, uint32_t node) {
    const binary_node *parent = &args->nodes[args->parents[node]];
    return parent->left == node ? parent->right : parent->left;
}

// Branch and bound: a place cannot cost less than the moved box's own area.
DEVICE_FN void search_subtree(const binary_node *nodes, aabb moved, search_entry at,
                              node_move *best) {
    search_entry stack[BVH_STACK_SIZE];
    float least_cost = aabb_half_area(moved);
    for (uint32_t depth = 0;; at = stack[--depth]) {
        while (at.gain - least_cost > best->gain) {
            binary_node node = nodes[at.node];
            float gain = at.gain - aabb_half_area(aabb_union(node.box, moved));
            if (gain > best->gain) {
                best->gain = gain;
                best->target = at.node;
            }
            if (node.height == 0)
                break;
            search_entry left = {node.left, gain + aabb_half_area(node.box)};
            search_entry right = {node.right, left.gain};
            if (depth < BVH_STACK_SIZE && right.gain - least_cost > best->gain)
                stack[depth++] = right;
            at = left;
        }
        if (depth == 0)
            return;
    }
}

// Climbs towards the root, searching the other branch at each step. Taking the node out saves its
// parent's area, and shrinks each ancestor that the search has passed.
DEVICE_FN node_move best_move(const reinsert_args *args, uint32_t node) {
    const binary_node *nodes = args->nodes;
    uint32_t parent = args->parents[node];
    float gain = aabb_half_area(nodes[parent].box);
    node_move best = {gain * 1e-3f, NO_INDEX};
    aabb shrunk = aabb_empty();
    for (uint32_t branch = node; args->parents[branch] != NO_INDEX;
         branch = args->parents[branch]) {
        search_entry other = {sibling_of(args, branch), gain};
        search_subtree(nodes, nodes[node].box, other, &best);
        shrunk = aabb_union(shrunk, nodes[other.node].box);
        if (branch != node)
            gain += aabb_half_area(nodes[args->parents[branch]].box) - aabb_half_area(shrunk);
    }
    return best;
}

// Greater for a greater gain, and never equal.
DEVICE_FN uint64_t move_priority(const reinsert_args *args, uint32_t node) {
    return (uint64_t)float_to_bits(args->moves[node].gain) << 32 | node;
}

enum {
    NODES_TOUCHED = 6
};

// The nodes whose links a move reads or writes.
DEVICE_FN uint32_t touched_node(const reinsert_args *args, uint32_t node, uint32_t which) {
    uint32_t parent = args->parents[node], target = args->moves[node].target;
    uint32_t touched[NODES_TOUCHED] = {
        node, sibling_of(args, node), parent, args->parents[parent], target, args->parents[target]};
    return touched[which];
}

// Roots and their children stay, so that each tree keeps its root.
DEVICE_FN void propose_moves(const reinsert_args *args, uint32_t node) {
    node_move move = {0.0f, NO_INDEX};
    uint32_t parent = args->parents[node];
    if (parent != NO_INDEX && args->parents[parent] != NO_INDEX)
        move = best_move(args, node);
    args->moves[node] = move;
    if (move.target == NO_INDEX)
        return;
    UNROLL
    for (uint32_t i = 0; i < NODES_TOUCHED; i++)
        atomic_max64(&args->claims[touched_node(args, node, i)], move_priority(args, node));
}

// A move goes ahead if it holds all its nodes. Two moves into each other's subtrees would still
// make a cycle, so it also gives way to a better move of any of the target's ancestors.
DEVICE_FN void approve_moves(const reinsert_args *args, uint32_t node) {
    uint32_t target = args->moves[node].target;
    uint64_t priority = move_priority(args, node);
    bool approved = target != NO_INDEX;
    for (uint32_t i = 0; approved && i < NODES_TOUCHED; i++)
        approved = args->claims[touched_node(args, node, i)] == priority;
    for (uint32_t above = target; approved && above != NO_INDEX; above = args->parents[above])
        approved =
            args->claims[above] != move_priority(args, above) || args->claims[above] < priority;
    args->approved[node] = approved;
}

DEVICE_FN void replace_child(const reinsert_args *args, uint32_t child, uint32_t replacement) {
    uint32_t parent = args->parents[child];
    binary_node *node = &args->nodes[parent];
    *(node->left == child ? &node->left : &node->right) = replacement;
    args->parents[replacement] = parent;
}

// The node's parent goes with it, and joins it to the target.
DEVICE_FN void make_moves(const reinsert_args *args, uint32_t node) {
    args->claims[node] = 0;
    if (!args->approved[node])
        return;
    uint32_t parent = args->parents[node], target = args->moves[node].target;
    replace_child(args, parent, sibling_of(args, node));
    replace_child(args, target, parent);
    args->nodes[parent].left = target;
    args->nodes[parent].right = node;
    args->parents[target] = parent;
}
