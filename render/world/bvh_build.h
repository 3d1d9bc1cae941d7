// The launch order of a BVH build. The kernels are in device/bvh/.
#pragma once

#include "device/device.h"

// Builds `tree_count` trees at once over `item_count` bvh_items, and returns the slots that they
// share. Each tree's root link goes to `roots`; BVH_NO_LINK for one with no items. `item_slots`,
// unless empty, receives the slot of each item's leaf.
device_buffer bvh_build(device *dev, device_buffer items, uint32_t item_count, uint32_t tree_count,
                        uint32_t *roots, device_buffer item_slots);
