// The second stage of a build: PLOC (Meister and Bittner 2018). In each round every cluster picks
// the neighbour along the curve with which it makes the smallest box, and those that pick each
// other merge. Rounds go on until each tree is one cluster.
//
// A launch for each round would take longer than the work. So a team takes a chunk of the curve and
// runs many rounds on it in shared memory. It sees a margin of its neighbours' clusters too, but
// leaves a cluster that picks one of those for a later pass.
#pragma once

#include "device/backend/schedule.h"
#include "device/kernel_list.h"

enum {
    MOST_ROUNDS_A_PASS = 16,
    // Real scenes need fewer than 20 passes. After this many, clusters pair off blindly.
    CHOOSING_PASSES = 48
};

typedef struct cluster_window {
    bvh_cluster *clusters;
    uint32_t count;
    uint32_t before, after; // how many at each end are the margin
} cluster_window;

DEVICE_FN bool in_margin(cluster_window window, uint32_t index) {
    return index < window.before || index >= window.count - window.after;
}

DEVICE_FN uint32_t cluster_tree(const bvh_cluster *cluster) {
    return cluster->tree_and_height >> 8;
}

DEVICE_FN uint32_t cluster_height(const bvh_cluster *cluster) {
    return cluster->tree_and_height & 255;
}

// Ranks the pair (first, first + gap); lower is better. Both see the same rank, and no two pairs of
// one cluster tie, so the best pair of all always merges. Areas are rounded and ties alternate
// along the curve: otherwise a regular grid would merge one pair a round.
DEVICE_FN uint32_t pair_rank(float half_area, uint32_t first, uint32_t gap) {
    uint32_t alternation = (first & gap & (0 - gap)) != 0;
    return (float_to_bits(half_area) & 0x7fff0000u) | gap << 1 | alternation;
}

// Blind pairing finishes within log2(count) + 2 levels. Clusters that would leave no room for those
// sit out, so no tree is ever taller than the traversal stack.
DEVICE_FN uint32_t tallest_allowed(uint32_t count) {
    uint32_t log2_rounded_up = (float_to_bits((float)count) >> 23) - 126;
    return BVH_STACK_SIZE - 3 - log2_rounded_up;
}

// Pairs alternate from pass to pass, because a tree's last two clusters may lie either way.
DEVICE_FN uint32_t blind_neighbour(cluster_window window, uint32_t index, uint32_t pass) {
    uint32_t other = (index - window.before + pass) & 1 ? index - 1 : index + 1;
    bool same_tree = other < window.count &&
                     cluster_tree(&window.clusters[other]) == cluster_tree(&window.clusters[index]);
    return same_tree ? other : index;
}

DEVICE_FN uint32_t best_neighbour(cluster_window window, uint32_t index, uint32_t tallest) {
    bvh_cluster self = window.clusters[index];
    uint32_t best = index, best_rank = UINT32_MAX;
    if (cluster_height(&self) > tallest)
        return index;
    uint32_t end = minu(index + CLUSTER_MARGIN + 1, window.count);
    for (uint32_t other = index - minu(index, CLUSTER_MARGIN); other < end; other++) {
        const bvh_cluster *candidate = &window.clusters[other];
        uint32_t first = minu(index, other), gap = maxu(index, other) - first;
        uint32_t rank = pair_rank(aabb_half_area(aabb_union(self.box, candidate->box)), first, gap);
        bool allowed = candidate->tree_and_height - (cluster_tree(&self) << 8) <= tallest;
        if (gap && allowed && rank < best_rank) {
            best = other;
            best_rank = rank;
        }
    }
    return best;
}

// Each leaf is the first of the later cluster in at most one merge, which numbers the new node.
DEVICE_FN bvh_cluster merge_pair(const cluster_args *args, bvh_cluster left, bvh_cluster right) {
    bvh_cluster merged = {aabb_union(left.box, right.box), args->item_count + right.first_leaf,
                          left.first_leaf, maxu(left.tree_and_height, right.tree_and_height) + 1};
    args->nodes[merged.node].left = left.node;
    args->nodes[merged.node].right = right.node;
    args->parents[left.node] = args->parents[right.node] = merged.node;
    return merged;
}

// One round. Returns how many clusters it leaves in `merged`.
DEVICE_FN uint32_t merge_round(const cluster_args *args, cluster_window window, bvh_cluster *merged,
                               uint32_t tallest) {
    TEAM_SHARED uint32_t neighbours[TEAM_LANES], places[TEAM_LANES];
    FOR_EACH_LANE (i, window.count) {
        neighbours[i] = in_margin(window, i)           ? i
                        : args->pass < CHOOSING_PASSES ? best_neighbour(window, i, tallest)
                                                       : blind_neighbour(window, i, args->pass);
    }
    team_sync();
    FOR_EACH_LANE (i, window.count) {
        places[i] = neighbours[i] >= i || neighbours[neighbours[i]] != i;
    }
    uint32_t survivors = team_scan(places, window.count);
    FOR_EACH_LANE (i, window.count) {
        uint32_t partner = neighbours[neighbours[i]] == i ? neighbours[i] : i;
        if (partner == i)
            merged[places[i]] = window.clusters[i];
        else if (partner > i)
            merged[places[i]] = merge_pair(args, window.clusters[i], window.clusters[partner]);
    }
    team_sync();
    return survivors;
}

// Odd passes move the chunks' edges, so that no pair is kept apart for long.
DEVICE_FN uint32_t chunk_start(const cluster_args *args, uint32_t chunk) {
    bool shifted = chunk && (args->pass & 1) && args->count > CLUSTER_CHUNK;
    return minu(chunk * CLUSTER_CHUNK - (shifted ? CLUSTER_CHUNK / 2 : 0), args->count);
}

// Leaves a chunk's survivors at the start of its place in `survivors`.
DEVICE_FN void merge_clusters(const cluster_args *args, uint32_t chunk) {
    TEAM_SHARED bvh_cluster buffers[2][TEAM_LANES];
    uint32_t first = chunk_start(args, chunk), end = chunk_start(args, chunk + 1);
    cluster_window window = {buffers[0], 0, minu(first, CLUSTER_MARGIN),
                             minu(args->count - end, CLUSTER_MARGIN)};
    uint32_t margins = window.before + window.after;
    window.count = end - first + margins;
    FOR_EACH_LANE (i, window.count) {
        window.clusters[i] = args->clusters[first - window.before + i];
    }
    team_sync();

    // A chunk among others stops early: its larger clusters should meet those beyond the margin.
    bool is_whole = margins == 0;
    uint32_t rounds = args->pass >= CHOOSING_PASSES ? 1
                      : is_whole                    ? TEAM_LANES
                                                    : MOST_ROUNDS_A_PASS;
    uint32_t enough = is_whole ? 1 : margins + (end - first) / 4;
    for (uint32_t round = 0; round < rounds && window.count > enough; round++) {
        bvh_cluster *merged = buffers[~round & 1];
        uint32_t before = window.count;
        window.count =
            merge_round(args, window, merged, tallest_allowed(is_whole ? before : args->count));
        window.clusters = merged;
        if (window.count == before)
            break;
    }

    FOR_EACH_LANE (i, window.count) {
        const bvh_cluster *cluster = &window.clusters[i];
        if (!in_margin(window, i))
            args->survivors[first + i - window.before] = *cluster;
        if (i > 0 && cluster_tree(cluster) == cluster_tree(cluster - 1))
            atomic_max(&args->chunk_offsets[args->chunk_count + 1], true);
    }
    FOR_EACH_LANE (i, 1) {
        args->chunk_offsets[chunk] = window.count - margins;
    }
}

// After the chunks' counts are scanned: closes the gaps between them.
DEVICE_FN void gather_clusters(const cluster_args *args, uint32_t index) {
    uint32_t chunk = index / CLUSTER_CHUNK;
    uint32_t place = args->chunk_offsets[chunk] + index % CLUSTER_CHUNK;
    if (place < args->chunk_offsets[chunk + 1])
        args->clusters[place] = args->survivors[chunk_start(args, chunk) + index % CLUSTER_CHUNK];
}
