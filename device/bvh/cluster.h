// The second stage of a build: PLOC (Meister and Bittner 2018). In each round every cluster picks
// the neighbour along the curve with which it makes the smallest box, and those that pick each
// other merge. Rounds go on until each tree is one cluster.
#pragma once

#include "device/backend/schedule.h"
#include "device/bvh/wide_cost.h"
#include "device/kernel_list.h"

#ifndef SEARCH_RADIUS
#define SEARCH_RADIUS 8
#endif
enum {
    // Real scenes need fewer than 100 rounds. After this many, clusters pair off blindly.
    CHOOSING_ROUNDS = 160
};

DEVICE_FN uint32_t cluster_tree(bvh_cluster cluster) {
    return cluster.tree_and_height >> 8;
}

DEVICE_FN bool same_tree(const cluster_args *args, uint32_t a, uint32_t b) {
    return cluster_tree(args->clusters[a]) == cluster_tree(args->clusters[b]);
}

DEVICE_FN uint32_t cluster_height(bvh_cluster cluster) {
    return cluster.tree_and_height & 255;
}

// Ranks the pair (first, first + gap); lower is better. Both see the same rank, and no two pairs of
// one cluster tie, so the best pair of all always merges. Areas are rounded and ties alternate
// along the curve: otherwise a regular grid would merge one pair a round.
DEVICE_FN uint32_t pair_rank(float half_area, uint32_t first, uint32_t gap) {
    return (float_to_bits(half_area) & 0x7fff0000u) | gap << 1 | (first / gap & 1);
}

// Blind pairing finishes within log2(count) + 2 levels. Clusters that would leave no room for those
// sit out, so no tree is ever taller than the traversal stack.
DEVICE_FN uint32_t tallest_allowed(uint32_t count) {
    uint32_t log2_rounded_up = (float_to_bits((float)count) >> 23) - 126;
    return BVH_STACK_SIZE - 3 - log2_rounded_up;
}

DEVICE_FN uint32_t blind_neighbour(const cluster_args *args, uint32_t index, uint32_t count) {
    // Alternating, because a tree's last two clusters may lie either way.
    uint32_t other = (index + args->round) & 1 ? index - 1 : index + 1;
    return other < count && same_tree(args, index, other) ? other : index;
}

DEVICE_FN uint32_t best_neighbour(const cluster_args *args, uint32_t index, uint32_t count) {
    bvh_cluster self = args->clusters[index];
    uint32_t tallest = tallest_allowed(count), best = index, best_rank = UINT32_MAX;
    if (cluster_height(self) > tallest)
        return index;
    UNROLL
    for (uint32_t step = 0; step < 2 * SEARCH_RADIUS; step++) {
        uint32_t gap = step / 2 + 1, other = step & 1 ? index + gap : index - gap;
        bvh_cluster candidate = args->clusters[other < count ? other : index];
        float half_area = aabb_half_area(aabb_union(self.box, candidate.box));
        uint32_t rank = pair_rank(half_area, minu(index, other), gap);
        if (other < count && rank < best_rank && cluster_tree(candidate) == cluster_tree(self) &&
            cluster_height(candidate) <= tallest) {
            best = other;
            best_rank = rank;
        }
    }
    return best;
}

DEVICE_FN void find_neighbours(const cluster_args *args, uint32_t index) {
    uint32_t count = args->count->clusters;
    if (index == 0)
        args->new_count->unfinished = false;
    args->neighbours[index] = args->round < CHOOSING_ROUNDS ? best_neighbour(args, index, count)
                                                            : blind_neighbour(args, index, count);
}

// The cluster that this one merges with, or itself. The earlier of the two survives.
DEVICE_FN uint32_t merge_partner(const cluster_args *args, uint32_t index) {
    uint32_t neighbour = args->neighbours[index];
    return args->neighbours[neighbour] == index ? neighbour : index;
}

DEVICE_FN void mark_survivors(const cluster_args *args, uint32_t index) {
    args->ranks[index] = merge_partner(args, index) >= index;
    bool second_of_its_tree = index > 0 && same_tree(args, index, index - 1) &&
                              (index == 1 || !same_tree(args, index, index - 2));
    if (second_of_its_tree)
        atomic_max(&args->new_count->unfinished, true);
}

DEVICE_FN void merge_clusters(const cluster_args *args, uint32_t index) {
    uint32_t count = args->count->clusters, partner = merge_partner(args, index);
    if (index == count - 1)
        args->new_count->clusters = args->ranks[index] + (partner >= index);
    if (partner < index)
        return;
    bvh_cluster cluster = args->clusters[index];
    if (partner > index) {
        // Each merge removes a cluster, so counting those numbers the new nodes without atomics.
        uint32_t merges_before = (args->item_count - count) + (partner - args->ranks[partner]);
        binary_node parent = binary_parent(args->nodes, cluster.node, args->clusters[partner].node);
        cluster.box = parent.box;
        cluster.node = args->item_count + merges_before;
        cluster.tree_and_height = cluster_tree(cluster) << 8 | parent.height;
        args->nodes[cluster.node] = parent;
    }
    args->new_clusters[args->ranks[index]] = cluster;
}
