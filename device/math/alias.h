// Draws from a discrete distribution in constant time (Walker 1977).
#pragma once

#include "device/data/world.h"
#include "device/math/random.h"

typedef struct alias_draw {
    uint32_t index;
    float rest; // what is left of the random number, uniform in [0, 1]
} alias_draw;

DEVICE_FN alias_draw alias_pick(const alias_entry *table, uint32_t count, uint32_t bits) {
    uint64_t scaled = (uint64_t)bits * count;
    uint32_t bucket = (uint32_t)(scaled >> 32);
    alias_entry entry = table[bucket];
    float coin = bits_to_unit((uint32_t)scaled);
    bool kept = coin < entry.threshold;
    alias_draw draw = {kept ? bucket : entry.alias,
                       kept ? coin / entry.threshold
                            : (coin - entry.threshold) / (1.0f - entry.threshold)};
    return draw;
}
