// The launch order of a BVH build. The kernels are in device/bvh/.
#pragma once

#include "device/device.h"

typedef struct bvh_desc {
    device_buffer items; // of bvh_item, from which several trees may be built at once
    uint32_t tree_count;
    bool refine;              // spend several times as long on a better tree
    uint32_t *roots;          // receives each tree's link; BVH_NO_LINK for one with no items
    device_buffer item_slots; // unless empty, receives each item's slot, for the caller to fill
} bvh_desc;

// Returns the slots that the trees share.
device_buffer bvh_build(device *dev, const bvh_desc *desc);
