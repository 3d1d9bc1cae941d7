// Keys that put points which go the same way through the trees side by side.
#pragma once

#include "device/math/morton.h"
#include "device/query/answer.h"

// Along a space-filling curve through 256³ cells, which repeat beyond the scene.
DEVICE_FN uint32_t place_key(const query_args *args, vec3 point) {
    vec3 cell = v3_scale(v3_sub(point, args->grid_corner), args->grid_scale);
    uint32_t key = 0;
    UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        int32_t index = (int32_t)floorf(clampf(v3_axis(cell, axis), -1e9f, 1e9f));
        key |= (uint32_t)spread_bits((uint32_t)index & 255) << axis;
    }
    return key;
}

DEVICE_FN void find_sort_keys(const query_args *args, uint32_t row) {
    vec3 point;
    args->keys[row] = asked_point(args, row, &point) ? place_key(args, point) : 0;
    args->unsorted_rows[row] = row;
}
