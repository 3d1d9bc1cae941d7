// The second stage of a build: PLOC (Meister and Bittner 2018). In each round every cluster picks
// the neighbour along the curve with which it makes the smallest box, and those that pick each
// other merge. Rounds go on until each tree is one cluster.
//
// A launch for each round would take longer than the work. So a team takes a chunk of the curve and
// runs many rounds on it in shared memory. It sees a margin of its neighbours' clusters too, but
// leaves a cluster that picks one of those for a later pass.
#pragma once

#include "device/bvh/wide_cost.h"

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

DEVICE_FN uint32_t gap_of_rank(uint32_t rank) {
    return (rank & 0xffffu) >> 1;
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

// Each pair is ranked once, by its first cluster, and both hear of it. What they hear is the rank
// inverted, so that 0 is no offer, over a bit that is set if the other lies ahead.
DEVICE_FN void make_offers(cluster_window window, uint32_t index, uint32_t tallest,
                           uint32_t *best_offers) {
    bvh_cluster self = window.clusters[index];
    uint32_t best = 0;
    if (cluster_height(&self) > tallest)
        return;
    UNROLL
    for (uint32_t gap = 1; gap <= CLUSTER_MARGIN; gap++) {
        bvh_cluster other = window.clusters[minu(index + gap, window.count - 1)];
        uint32_t offer = ~pair_rank(aabb_half_area(aabb_union(self.box, other.box)), index, gap)
                         << 1;
        if (index + gap < window.count &&
            other.tree_and_height - (cluster_tree(&self) << 8) <= tallest) {
            best = maxu(best, offer | 1);
            team_max(&best_offers[index + gap], offer);
        }
    }
    team_max(&best_offers[index], best);
}

DEVICE_FN uint32_t partner_wanted(const cluster_args *args, cluster_window window, uint32_t index,
                                  const uint32_t *best_offers) {
    if (in_margin(window, index))
        return index;
    if (args->pass >= CHOOSING_PASSES)
        return blind_neighbour(window, index, args->pass);
    uint32_t offer = best_offers[index], gap = offer ? gap_of_rank(~offer >> 1) : 0;
    return offer & 1 ? index + gap : index - gap;
}

// Each leaf is the first of the later cluster in at most one merge, which numbers the new node.
DEVICE_FN bvh_cluster merge_pair(const cluster_args *args, bvh_cluster left, bvh_cluster right) {
    uint32_t tree_and_height = maxu(left.tree_and_height, right.tree_and_height) + 1;
    binary_node parent;
    parent.box = aabb_union(left.box, right.box);
    parent.left = left.node;
    parent.right = right.node;
    parent.height = tree_and_height & 255;
    weigh_node(&parent, left.costs, right.costs);
    bvh_cluster merged = {parent.box, tree_and_height, args->item_count + right.first_leaf,
                          left.first_leaf, parent.costs};
    args->nodes[merged.node] = parent;
    if (args->parents)
        args->parents[left.node] = args->parents[right.node] = merged.node;
    return merged;
}

// One round. Returns how many clusters it leaves in `merged`. It finds the offers zeroed, and
// leaves them so.
DEVICE_FN uint32_t merge_round(const cluster_args *args, cluster_window window, bvh_cluster *merged,
                               uint32_t tallest, uint32_t *best_offers) {
    TEAM_SHARED uint32_t partners[TEAM_LANES], places[TEAM_LANES];
    FOR_EACH_LANE (i, window.count) {
        make_offers(window, i, tallest, best_offers);
    }
    team_sync();
    FOR_EACH_LANE (i, window.count) {
        uint32_t wanted = partner_wanted(args, window, i, best_offers);
        partners[i] = partner_wanted(args, window, wanted, best_offers) == i ? wanted : i;
        places[i] = partners[i] >= i;
    }
    uint32_t survivors = team_scan(places, window.count);
    FOR_EACH_LANE (i, window.count) {
        best_offers[i] = 0;
        if (partners[i] == i)
            merged[places[i]] = window.clusters[i];
        else if (partners[i] > i)
            merged[places[i]] = merge_pair(args, window.clusters[i], window.clusters[partners[i]]);
    }
    team_sync();
    return survivors;
}

// Odd passes move the chunks' edges, so that no pair is kept apart for long.
DEVICE_FN uint32_t chunk_start(uint32_t chunk, uint32_t pass, uint32_t count) {
    bool shifted = chunk && (pass & 1) && count > CLUSTER_CHUNK;
    return minu(chunk * CLUSTER_CHUNK - (shifted ? CLUSTER_CHUNK / 2 : 0), count);
}

// Leaves a chunk's survivors at the start of its place in `survivors`.
DEVICE_FN void merge_clusters(const cluster_args *args, uint32_t chunk) {
    TEAM_SHARED bvh_cluster buffers[2][TEAM_LANES];
    TEAM_SHARED uint32_t best_offers[TEAM_LANES];
    uint32_t count = args->count ? args->count : args->chunk_offsets[args->chunk_count];
    uint32_t first = chunk_start(chunk, args->pass, count),
             end = chunk_start(chunk + 1, args->pass, count);
    if (first == end) {
        args->chunk_offsets[chunk] = 0;
        return;
    }
    cluster_window window = {buffers[0], 0, minu(first, CLUSTER_MARGIN),
                             minu(count - end, CLUSTER_MARGIN)};
    uint32_t margins = window.before + window.after;
    window.count = end - first + margins;
    FOR_EACH_LANE (i, window.count) {
        window.clusters[i] = args->clusters[first - window.before + i];
        best_offers[i] = 0;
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
        window.count = merge_round(args, window, merged, tallest_allowed(is_whole ? before : count),
                                   best_offers);
        window.clusters = merged;
        if (window.count == before)
            break;
    }

    FOR_EACH_LANE (i, window.count) {
        const bvh_cluster *cluster = &window.clusters[i];
        if (!in_margin(window, i))
            args->survivors[chunk * CLUSTER_CHUNK + i - window.before] = *cluster;
        if (i > 0 && cluster_tree(cluster) == cluster_tree(cluster - 1))
            atomic_raise(&args->chunk_offsets[args->chunk_count + 1], args->pass + 1);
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
        args->clusters[place] = args->survivors[index];
}
