// A box in integers that sort as its floats do, so that atomics can grow it. Zero is empty.
#pragma once

#include "device/math/aabb.h"

typedef struct ordered_box {
    uint32_t negated_min[3], max[3];
} ordered_box;

DEVICE_FN uint32_t float_to_ordered(float value) {
    uint32_t bits = float_to_bits(value);
    return bits >> 31 ? ~bits : bits | 0x80000000u;
}

DEVICE_FN float ordered_to_float(uint32_t ordered) {
    return bits_to_float(ordered >> 31 ? ordered & 0x7fffffffu : ~ordered);
}

DEVICE_FN aabb ordered_box_read(const ordered_box *box) {
    vec3 negated_min =
        v3(ordered_to_float(box->negated_min[0]), ordered_to_float(box->negated_min[1]),
           ordered_to_float(box->negated_min[2]));
    vec3 max = v3(ordered_to_float(box->max[0]), ordered_to_float(box->max[1]),
                  ordered_to_float(box->max[2]));
    return aabb_make(v3_negate(negated_min), max);
}
