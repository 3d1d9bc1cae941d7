// Goes through a finished tree from the leaves up, in one launch. A thread climbs from each leaf,
// and at each node all but the last to arrive stop.
#pragma once

#include "device/backend/schedule.h"
#include "device/kernel_list.h"

// A leaf's last word is its rotations, and a node's is a box, which is never so small. A
// splat's leaf is different, so trees of splats cannot be climbed.
DEVICE_FN bool slot_is_leaf(const bvh_slot *slot) {
    return slot->leaf.identity.rotations < 16;
}

DEVICE_FN void link_slots(const tree_links *tree, uint32_t slot) {
    if (slot_is_leaf(&tree->slots[slot]))
        return;
    const bvh_node *node = &tree->slots[slot].node;
    uint32_t count = 0;
    while (count < BVH_WIDTH && node->boxes[0][count] != BVH_NO_BOX)
        count++;
    for (uint32_t i = 0; i < count; i++)
        tree->parents[(node->children >> 3) + i] = slot << 3 | count;
}

typedef struct climber {
    uint32_t slot;
    uint32_t first_child, child_count;
} climber;

// True if this thread is now at the parent, and sees all that was written for its children.
DEVICE_FN bool climb(const tree_links *tree, climber *at) {
    uint32_t parent = tree->parents[at->slot];
    if (parent == BVH_NO_LINK || !arrives_last(&tree->arrivals[parent >> 3], parent & 7))
        return false;
    at->slot = parent >> 3;
    at->first_child = tree->slots[at->slot].node.children >> 3;
    at->child_count = parent & 7;
    return true;
}
