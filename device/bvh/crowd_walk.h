// A ray's way through a BVH whose boxes overlap, so that it must visit nearly all that it meets.
// Their distances are not worth keeping, and its stack has one entry for a node's children.
#pragma once

#include "device/bvh/walk.h"

// The children of one node that are still to be visited. Their places take a byte each, marked by
// its top bit, with the nearest lowest.
typedef struct ALIGNED(8) siblings {
    uint32_t children, places;
} siblings;

typedef struct crowd_walk {
    bvh_walk steps;
    siblings left;
    uint32_t depth;
} crowd_walk;

DEVICE_FN crowd_walk crowd_walk_begin(const bvh_slot *slots, uint32_t root, ray r) {
    crowd_walk walk = {walk_begin(slots, root, r), {0, 0}, 0};
    return walk;
}

DEVICE_FN void crowd_walk_next(crowd_walk *walk, const siblings *stack) {
    siblings *left = &walk->left;
    if (!left->places && walk->depth)
        *left = stack[--walk->depth];
    walk->steps.link =
        left->places ? left->children + (left->places & KEY_PLACE_BITS) : BVH_NO_LINK;
    left->places >>= 8;
}

DEVICE_FN void crowd_walk_visit_node(crowd_walk *walk, siblings *stack, uint32_t last_key) {
    uint32_t keys[BVH_WIDTH];
    siblings met = {walk_test_children(&walk->steps, keys), 0};
    sort_keys(keys);
    UNROLL
    for (uint32_t i = BVH_WIDTH; i-- > 0;)
        if (keys[i] <= last_key)
            met.places = met.places * 256 + 128 + (keys[i] & KEY_PLACE_BITS);
    if (met.places && walk->left.places)
        stack[walk->depth++] = walk->left;
    if (met.places)
        walk->left = met;
    crowd_walk_next(walk, stack);
}
