// Fits a mesh's tree to its moved vertices, or a list's to its members. The tree keeps its shape,
// and so may wear out; the sums of its boxes' areas tell the host when.
#pragma once

#include "device/bvh/climb.h"
#include "device/bvh/collapse.h"
#include "device/bvh/mesh_leaves.h"

DEVICE_FN aabb refit_leaf(bvh_leaf *leaf, const mesh_source *source) {
    leaf_identity identity = leaf->identity;
    if (!source->indices) {
        leaf_set_point(leaf, source, identity.primitives[0]);
        return point_box(source, identity.primitives[0]);
    }
    uint32_t rotations;
    triangle_pair pair =
        pair_led_by(source, identity.primitives[0], identity.primitives[1], &rotations);
    leaf_set_corners(leaf, pair.a, pair.b, pair.c, pair.d);
    return pair_box(pair);
}

DEVICE_FN fitted_box refit_node(bvh_node *node, uint32_t links, const fitted_box *children,
                                uint32_t count) {
    fitted_box sum = {aabb_empty(), 0.0f, 0.0f};
    aabb boxes[BVH_WIDTH];
    UNROLL
    for (uint32_t i = 0; i < BVH_WIDTH; i++) {
        fitted_box child = children[minu(i, count - 1)];
        boxes[i] = child.box;
        sum.box = aabb_union(sum.box, child.box);
        sum.node_area += i < count ? child.node_area : 0.0f;
        sum.leaf_area += i < count ? child.leaf_area : 0.0f;
    }
    sum.node_area += aabb_half_area(sum.box);
    *node = encode_node(sum.box, links, boxes, count);
    return sum;
}

DEVICE_FN void refit_leaves(const refit_leaves_args *args, uint32_t index) {
    uint32_t slot = index % args->slot_count, first = index - slot;
    tree_links tree = args->tree;
    if (!slot_is_leaf(&tree.slots[slot]))
        return;
    bvh_slot *slots = args->refitted + first;
    fitted_box *fitted = args->fitted + first;
    tree.arrivals += first;
    bvh_leaf leaf;
    leaf.identity = tree.slots[slot].leaf.identity;
    fitted_box own = {aabb_empty(), 0.0f, 0.0f};
    if (args->member_boxes) {
        own.box = args->member_boxes[leaf.identity.primitives[0]].box;
    } else {
        mesh_source source = args->source;
        source.positions += (size_t)(index / args->slot_count) * args->vertex_count;
        own.box = refit_leaf(&leaf, &source);
        slots[slot].leaf = leaf;
    }
    own.leaf_area = aabb_half_area(own.box);
    fitted[slot] = own;
    for (climber at = {slot, 0, 0}; climb(&tree, &at);)
        fitted[at.slot] = refit_node(&slots[at.slot].node, tree.slots[at.slot].node.children,
                                     fitted + at.first_child, at.child_count);
}
