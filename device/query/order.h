// Keys that put rays and points which go the same way through the trees side by side.
#pragma once

#include "device/bvh/morton.h"
#include "device/query/rays.h"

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

// Likewise over an octahedron: its face, and then 64² cells of that.
DEVICE_FN uint32_t direction_key(vec3 direction) {
    vec3 size = v3_abs(direction);
    float scale = 63.9f / (size.x + size.y + size.z);
    uint32_t u = (uint32_t)(size.x * scale), v = (uint32_t)(size.y * scale);
    uint32_t key = (uint32_t)(direction.x < 0.0f) | (uint32_t)(direction.y < 0.0f) << 1 |
                   (uint32_t)(direction.z < 0.0f) << 2;
    UNROLL
    for (uint32_t bit = 6; bit-- > 0;)
        key = key << 2 | (u >> bit & 1) << 1 | (v >> bit & 1);
    return key;
}

DEVICE_FN void find_sort_keys(const query_args *args, uint32_t row) {
    vec3 point;
    uint32_t key = asked_point(args, row, &point) ? place_key(args, point) : 0;
    if (args->asked[ASKED_DIRECTION].data)
        key = (key & ~0x7fffu) | direction_key(ask_ray(args, row).query.direction);
    args->keys[row] = key;
    args->unsorted_rows[row] = row;
}
