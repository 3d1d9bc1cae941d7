#include "render/world/bvh_build.h"

// The buffers that outlive a stage.
typedef struct builder {
    device *dev;
    uint32_t item_count, tree_count;
    device_buffer nodes, clusters[2], cluster_counts;
} builder;

// Waiting for a GPU costs as much as a round of work, so several rounds are queued between looks at
// the result. Those after the last useful one change nothing.
static uint32_t rounds_between_looks(const device *dev) {
    return device_describe(dev)->is_gpu ? 8 : 1;
}

static uint32_t bits_to_hold(uint32_t largest) {
    return largest ? 32 - (uint32_t)__builtin_clz(largest) : 0;
}

static void sort_into_clusters(const builder *b, device_buffer items) {
    device_scratch scratch = {.dev = b->dev};
    uint32_t count = b->item_count, tree_bits = bits_to_hold(b->tree_count - 1);
    device_buffer bounds = scratch_alloc(&scratch, b->tree_count * sizeof(ordered_box));
    device_buffer keys = scratch_alloc(&scratch, 2 * sizeof(uint64_t) * count);
    device_buffer order = scratch_alloc(&scratch, 2 * sizeof(uint32_t) * count);
    morton_args args = {.items = items.address,
                        .item_count = count,
                        .bits_per_axis = (64 - tree_bits) / 3,
                        .tree_bounds = bounds.address,
                        .keys = keys.address,
                        .order = order.address,
                        .clusters = b->clusters[0].address,
                        .nodes = b->nodes.address,
                        .count = b->cluster_counts.address};
    device_fill(b->dev, bounds, 0);
    launch_bound_trees(b->dev, work_exactly((count - 1) / ITEMS_PER_BOUNDING_THREAD + 1), &args);
    launch_find_morton_keys(b->dev, work_exactly(count), &args);
    args.order =
        device_sort(b->dev, keys, order, count, tree_bits + 3 * args.bits_per_axis).address;
    launch_start_clusters(b->dev, work_exactly(count), &args);
    scratch_free(&scratch);
}

// Returns the buffer that holds the last clusters, one for each tree that has items.
static device_buffer merge_until_done(const builder *b) {
    device_scratch scratch = {.dev = b->dev};
    device_buffer neighbours = scratch_alloc(&scratch, b->item_count * sizeof(uint32_t));
    device_buffer ranks = scratch_alloc(&scratch, b->item_count * sizeof(uint32_t));
    device_buffer counts[2] = {
        buffer_slice(b->cluster_counts, 0, sizeof(cluster_count)),
        buffer_slice(b->cluster_counts, sizeof(cluster_count), sizeof(cluster_count))};
    cluster_count left = {b->item_count, true};
    uint32_t round = 0;
    while (left.unfinished) {
        for (uint32_t i = 0; i < rounds_between_looks(b->dev); i++, round++) {
            uint32_t from = round & 1, to = from ^ 1;
            cluster_args args = {.clusters = b->clusters[from].address,
                                 .count = counts[from].address,
                                 .new_clusters = b->clusters[to].address,
                                 .new_count = counts[to].address,
                                 .neighbours = neighbours.address,
                                 .ranks = ranks.address,
                                 .nodes = b->nodes.address,
                                 .item_count = b->item_count,
                                 .round = round};
            work_size size = work_counted(left.clusters, counts[from]);
            launch_find_neighbours(b->dev, size, &args);
            launch_mark_survivors(b->dev, size, &args);
            device_scan(b->dev, ranks, left.clusters);
            launch_merge_clusters(b->dev, size, &args);
        }
        device_download(b->dev, &left, counts[round & 1], sizeof left);
    }
    scratch_free(&scratch);
    return buffer_slice(b->clusters[round & 1], 0, left.clusters * sizeof(bvh_cluster));
}

// Returns how many slots the plans fill.
static uint32_t plan_levels(const builder *b, collapse_args *args, device_buffer levels) {
    uint32_t depth = 0, most = b->tree_count;
    for (;;) {
        for (uint32_t i = 0; i < rounds_between_looks(b->dev); i++, depth++) {
            size_t offset = depth * sizeof(bvh_level);
            device_buffer count =
                buffer_slice(levels, offset + offsetof(bvh_level, count), sizeof(uint32_t));
            args->level = buffer_slice(levels, offset, 2 * sizeof(bvh_level)).address;
            launch_plan_level(b->dev, work_counted(most, count), args);
            most = minu(most * BVH_WIDTH, b->item_count);
        }
        bvh_level seen[BVH_MOST_LEVELS];
        device_download(b->dev, seen, levels, sizeof seen);
        for (uint32_t level = 0; level <= depth; level++)
            if (seen[level].count == 0)
                return seen[level].first;
    }
}

static device_buffer collapse(const builder *b, device_buffer root_clusters, uint32_t *roots,
                              device_buffer item_slots) {
    device_scratch scratch = {.dev = b->dev};
    device_buffer levels = scratch_alloc(&scratch, BVH_MOST_LEVELS * sizeof(bvh_level));
    device_buffer root_links = scratch_alloc(&scratch, b->tree_count * sizeof(uint32_t));
    collapse_args args = {
        .root_clusters = root_clusters.address,
        .nodes = b->nodes.address,
        .plans = scratch_alloc(&scratch, 2 * sizeof(slot_plan) * b->item_count).address,
        .level = levels.address,
        .roots = root_links.address,
        .item_slots = item_slots.address};
    device_fill(b->dev, levels, 0);
    device_fill(b->dev, root_links, 0xff);
    launch_plan_roots(b->dev, work_exactly((uint32_t)(root_clusters.bytes / sizeof(bvh_cluster))),
                      &args);
    uint32_t slot_count = plan_levels(b, &args, levels);
    device_download(b->dev, roots, root_links, b->tree_count * sizeof *roots);
    device_buffer slots = device_alloc(b->dev, slot_count * sizeof(bvh_slot));
    args.slots = slots.address;
    launch_encode_slots(b->dev, work_exactly(slot_count), &args);
    scratch_free(&scratch);
    return slots;
}

device_buffer bvh_build(device *dev, device_buffer items, uint32_t item_count, uint32_t tree_count,
                        uint32_t *roots, device_buffer item_slots) {
    if (item_count == 0) {
        memset(roots, 0xff, tree_count * sizeof *roots);
        return (device_buffer){{0}, 0};
    }
    device_scratch scratch = {.dev = dev};
    builder b = {.dev = dev, .item_count = item_count, .tree_count = tree_count};
    b.nodes = scratch_alloc(&scratch, 2 * sizeof(binary_node) * item_count);
    b.clusters[0] = scratch_alloc(&scratch, item_count * sizeof(bvh_cluster));
    b.clusters[1] = scratch_alloc(&scratch, item_count * sizeof(bvh_cluster));
    b.cluster_counts = scratch_alloc(&scratch, 2 * sizeof(cluster_count));
    sort_into_clusters(&b, items);
    device_buffer slots = collapse(&b, merge_until_done(&b), roots, item_slots);
    scratch_free(&scratch);
    return slots;
}
