// Binary search among records that are sorted by one of their numbers.
#pragma once

#include "device/math/compat.h"

// The last of `count` records whose key is at most `value`, or else the first. `key` is the first
// record's, and each takes `stride` bytes.
DEVICE_FN uint32_t last_at_most(const uint32_t *key, size_t stride, uint32_t count,
                                uint32_t value) {
    uint32_t low = 0;
    for (; count > 1; count -= count / 2)
        low += key[(low + count / 2) * (stride / sizeof *key)] <= value ? count / 2 : 0;
    return low;
}
