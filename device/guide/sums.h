// Sums in fixed point, which come out the same whatever the order of their terms.
#pragma once

#include "device/backend/schedule.h"
#include "device/data/guide.h"

#define SUM_UNIT 0x1p28f
// So that sums do not overflow. It bends what is learned, and never the picture.
#define LARGEST_GAIN 4096.0f
#define TAME_LIMIT 30.0f

DEVICE_FN void add_to_sum(int64_t *sum, float term) {
    int64_t fixed = (int64_t)(term * SUM_UNIT);
    if (fixed)
        atomic_add64(sum, fixed);
}

DEVICE_FN void add_to_sums(int64_t *sums, vec3 terms) {
    add_to_sum(&sums[0], terms.x);
    add_to_sum(&sums[1], terms.y);
    add_to_sum(&sums[2], terms.z);
}

DEVICE_FN void add_to_tally(tally *tallies, uint32_t item, float term) {
    atomic_add64(&tallies[item % TALLY_COUNT].sum, (int64_t)(term * TALLY_UNIT));
    atomic_add64(&tallies[item % TALLY_COUNT].tame_sum,
                 (int64_t)(minf(term, TAME_LIMIT) * TALLY_UNIT));
    atomic_add64(&tallies[item % TALLY_COUNT].count, 1);
}

// Also turns NaN into 0.
DEVICE_FN float bounded_gain(float gain) {
    return gain > 0.0f ? minf(gain, LARGEST_GAIN) : 0.0f;
}

DEVICE_FN float sum_value(int64_t sum) {
    return (float)sum * (1.0f / SUM_UNIT);
}

// Of a sum that cannot be negative, unless it has overflowed.
DEVICE_FN float sum_size(int64_t sum) {
    return (float)(uint64_t)sum * (1.0f / SUM_UNIT);
}

DEVICE_FN vec3 sums_value(const int64_t *sums) {
    return v3(sum_value(sums[0]), sum_value(sums[1]), sum_value(sums[2]));
}
