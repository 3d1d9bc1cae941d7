// The last stage of a build: cut the binary tree into wide nodes, a level a launch, and encode
// them.
#pragma once

#include "device/backend/schedule.h"
#include "device/bvh/wide_cost.h"
#include "device/kernel_list.h"

DEVICE_FN void plan_roots(const collapse_args *args, uint32_t index) {
    bvh_cluster root = args->root_clusters[index];
    slot_plan plan = {root.node, 0, 0, 0};
    args->plans[index] = plan;
    args->roots[root.tree_and_height >> 8] =
        index << 3 | (root.node < args->item_count ? BVH_LEAF : 0);
    atomic_add(&args->level->count, 1);
}

// Follows the choices that the costs were computed from. Returns how many children it found.
DEVICE_FN uint32_t choose_children(const collapse_args *args, uint32_t parent, uint32_t *children) {
    uint32_t places[BVH_WIDTH] = {BVH_WIDTH}, count = 1;
    children[0] = parent;
    for (uint32_t i = 0; i < count;) {
        const binary_node *node = &args->nodes[children[i]];
        bool may_open = places[i] > 1 && children[i] >= args->item_count;
        uint32_t on_left = may_open ? places_on_left(node, places[i]) : 0;
        if (!on_left) {
            i++;
            continue;
        }
        children[count] = node->right;
        places[count++] = places[i] - on_left;
        children[i] = node->left;
        places[i] = on_left;
    }
    return count;
}

DEVICE_FN void plan_level(const collapse_args *args, uint32_t index) {
    bvh_level level = args->level[0];
    if (index == 0)
        args->level[1].first = level.first + level.count;
    slot_plan plan = args->plans[level.first + index];
    if (plan.node < args->item_count)
        return;
    binary_node node = args->nodes[plan.node];

    // A subtree that stays binary needs one stack entry a level. Widen only while that still fits.
    uint32_t children[BVH_WIDTH] = {node.left, node.right}, count = 2;
    if (plan.stack_used + (BVH_WIDTH - 1) + (node.height - 1u) <= BVH_STACK_SIZE)
        count = choose_children(args, plan.node, children);

    uint32_t first = level.first + level.count + atomic_add(&args->level[1].count, count);
    uint32_t inner_count = 0, leaves_from = count;
    for (uint32_t i = 0; i < count; i++) {
        slot_plan child = {children[i], plan.stack_used + count - 1, 0, 0};
        uint32_t place = child.node >= args->item_count ? inner_count++ : --leaves_from;
        args->plans[first + place] = child;
    }
    plan.children = first << 3 | (BVH_WIDTH - inner_count);
    plan.child_count = count;
    args->plans[level.first + index] = plan;
}

// A word of bvh_node.boxes that covers [low, high] and `margin` more.
DEVICE_FN uint32_t encode_interval(float low, float high, float margin) {
    uint32_t center_bits = (float_to_bits(0.5f * (low + high)) + 0x8000u) >> 16;
    float center = bits_to_float(center_bits << 16);
    uint32_t half_size = float_to_bits(maxf(high - center, center - low) + margin);
    // The whole word is read as the half size, so the centre's bits are part of its mantissa.
    uint32_t word = (half_size & 0xffff0000u) | center_bits;
    return word < half_size ? word + 0x10000u : word;
}

DEVICE_FN bvh_node encode_node(aabb bounds, uint32_t children, const aabb *boxes, uint32_t count) {
    bvh_node node;
    node.origin = aabb_center(bounds);
    node.children = children;
    // Covers the rounding, in the box test and in the triangle test, that grows with the node's
    // size. That which grows with distance is covered when the ray is tested.
    float margin = maxf(v3_largest(aabb_size(bounds)) * 0x1p-20f, 1e-30f);
    UNROLL
    for (uint32_t i = 0; i < BVH_WIDTH; i++) {
        vec3 low = v3_sub(boxes[i].min, node.origin), high = v3_sub(boxes[i].max, node.origin);
        UNROLL
        for (uint32_t axis = 0; axis < 3; axis++)
            node.boxes[axis][i] =
                i < count ? encode_interval(v3_axis(low, axis), v3_axis(high, axis), margin)
                          : BVH_NO_BOX;
    }
    return node;
}

// A leaf gets its item's id, unless its owner wants to know where it is, and fill it.
DEVICE_FN void encode_slots(const collapse_args *args, uint32_t slot) {
    slot_plan plan = args->plans[slot];
    binary_node node = args->nodes[plan.node];
    if (node.height) {
        const slot_plan *children = args->plans + (plan.children >> 3);
        aabb boxes[BVH_WIDTH];
        UNROLL
        for (uint32_t i = 0; i < BVH_WIDTH; i++)
            boxes[i] = i < plan.child_count ? args->nodes[children[i].node].box : node.box;
        args->slots[slot].node = encode_node(node.box, plan.children, boxes, plan.child_count);
        return;
    }
    leaf_identity identity = {{node.left, 0}, 0, 0};
    if (args->item_slots)
        args->item_slots[node.right] = slot;
    else
        args->slots[slot].leaf.identity = identity;
}
