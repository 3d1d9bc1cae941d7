// The Z-order curve, which keeps neighbours in space near each other in a row.
#pragma once

#include "device/math/compat.h"

// Puts two zeros after each of 21 bits.
DEVICE_FN uint64_t spread_bits(uint64_t bits) {
    bits = (bits | bits << 32) & 0x001f00000000ffffu;
    bits = (bits | bits << 16) & 0x001f0000ff0000ffu;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fu;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3u;
    return (bits | bits << 2) & 0x1249249249249249u;
}
