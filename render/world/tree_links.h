// Readies finished trees to be climbed from their leaves; see device/bvh/climb.h.
#pragma once

#include "device/device.h"

static inline uint32_t slot_count(device_buffer slots) {
    return (uint32_t)(slots.bytes / sizeof(bvh_slot));
}

// Fills `links` unless that has been done, and returns them as kernels want them.
tree_links tree_link(device *dev, device_buffer slots, device_buffer *links);
