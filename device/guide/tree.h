// Finds the guide's cell for a point of a surface.
#pragma once

#include "device/data/guide.h"

#define PLACE_BITS 22u // of each coordinate within a cube: two for the root, and one a level

// Surfaces that face different ways see different light, however close they are.
DEVICE_FN uint32_t facing_of(vec3 normal) {
    uint32_t axis = v3_largest_axis(v3_abs(normal));
    return 2 * axis + (v3_axis(normal, axis) < 0.0f);
}

DEVICE_FN uint32_t place_in_cube(float from_middle) {
    const float half = 1u << (PLACE_BITS - 1);
    return (uint32_t)clampf(from_middle * half + half, 0.0f, 2.0f * half - 1.0f);
}

DEVICE_FN uint32_t guide_find_node(const guide_view *guide, vec3 point, vec3 normal) {
    vec3 from_eye = v3_scale(v3_sub(point, guide->eye), 1.0f / guide->unit);
    uint32_t exponent = float_to_bits(maxf(v3_largest(v3_abs(from_eye)), 0.5f)) >> 23;
    uint32_t cube = minu(exponent - 126, GUIDE_CUBES - 1);
    from_eye = v3_scale(from_eye, bits_to_float((127 - cube) << 23));
    uint32_t x = place_in_cube(from_eye.x), y = place_in_cube(from_eye.y);
    uint32_t z = place_in_cube(from_eye.z), shift = PLACE_BITS - 2;
    uint32_t index =
        (cube * 6 + facing_of(normal)) * 64 + (x >> shift | y >> shift << 2 | z >> shift << 4);
    // A tree gains at most one level a lesson, and there are fewer lessons than bits.
    for (uint32_t node; (node = guide->nodes[index]) & NODE_HAS_CHILDREN;) {
        shift--;
        index = (node & NODE_INDEX) +
                ((x >> shift & 1) | (y >> shift & 1) << 1 | (z >> shift & 1) << 2);
    }
    return index;
}

DEVICE_FN uint32_t guide_cell_of(const guide_view *guide, uint32_t node) {
    return guide->nodes[node] & NODE_INDEX;
}

DEVICE_FN node_box root_box(const guide_view *guide, uint32_t root) {
    float size = 0.5f * guide->unit * (float)(1u << root / (6 * 64));
    vec3 part = v3((float)(root & 3), (float)(root >> 2 & 3), (float)(root >> 4 & 3));
    node_box box = {v3_add_scaled(guide->eye, v3_sub(part, v3_all(1.5f)), size), size,
                    root / 64 % 6};
    return box;
}

DEVICE_FN node_box child_box(node_box box, uint32_t child) {
    vec3 part = v3((float)(child & 1), (float)(child >> 1 & 1), (float)(child >> 2));
    box.size *= 0.5f;
    box.middle = v3_add_scaled(box.middle, v3_sub(part, v3_all(0.5f)), box.size);
    return box;
}
