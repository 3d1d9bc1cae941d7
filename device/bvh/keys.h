// Tests a ray against a node's four boxes. Most of a ray's time goes here.
//
// A GPU does integer work, comparisons included, at half the rate of multiplications. So its
// spellings below move what they can to the multipliers.
#pragma once

#include "device/data/bvh.h"

// Distances to boxes are off by a few units in the last place, and so are those to triangles. Far
// ends are widened by this many, so that no box that holds a hit is ever missed (Ize 2013).
#define DISTANCE_SLACK 32u

// A child's key is the distance at which the ray enters it, with its place among the children in
// the low bits. Sorting the keys as integers then sorts the children. A miss has the top bit set.
#define KEY_PLACE_BITS 31u
#define KEY_MISSED 0xffffffffu

// The greatest key of a box that starts before `t_max`, which is finite and not negative.
DEVICE_FN uint32_t last_key_before(float t_max) {
    return float_to_bits(t_max) + DISTANCE_SLACK + KEY_PLACE_BITS;
}

// The same for any `t_max`: none lets a miss in.
DEVICE_FN uint32_t last_key_within(float t_max) {
    return last_key_before(minf(maxf(t_max, 0.0f), 0x1p127f));
}

#ifdef __CUDACC__
// With a mask that it could see, nvcc would take two instructions for a key.
static __constant__ uint32_t key_distance_bits = ~KEY_PLACE_BITS;
#endif

DEVICE_FN uint32_t key_of(float distance, uint32_t place) {
#ifdef __CUDACC__
    uint32_t key;
    asm("lop3.b32 %0, %1, %2, %3, 0xea;" // a & b | c
        : "=r"(key)
        : "r"(float_to_bits(distance)), "r"(key_distance_bits), "r"(place * BVH_LINK_STEP));
    return key;
#else
    return (float_to_bits(distance) & ~KEY_PLACE_BITS) | place * BVH_LINK_STEP;
#endif
}

// The key of a child whose three slabs the ray enters at `near` and leaves at `far`.
// A NaN in `near` is beyond any limit.
DEVICE_FN uint32_t child_key(vec3 near, vec3 far, uint32_t place) {
    const float widening = 1.0f + DISTANCE_SLACK * 0x1p-23f;
#ifdef __CUDACC__
    // Floats that are not negative sort as their bits do, and Hopper has three-way integer min and
    // max.
    float entry = __int_as_float(
        __vimax3_s32_relu(__float_as_int(near.x), __float_as_int(near.y), __float_as_int(near.z)));
    float exit = __int_as_float(
        __vimin3_s32(__float_as_int(far.x), __float_as_int(far.y), __float_as_int(far.z)));
    float inside = product_plus(exit, widening, -entry);
    return key_of(entry, place) | (float_to_bits(inside) & 0x80000000u);
#else
    float entry = maxf(v3_largest(near), 0.0f), exit = v3_smallest(far);
    return entry <= exit * widening ? key_of(entry, place) : KEY_MISSED;
#endif
}

DEVICE_FN float word_center(uint32_t word) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    // As a pair of 16-bit floats: (low, low) * (1, 0) + (0, 0).
    asm("{ .reg .b16 low, high; .reg .b32 both, factors, zeros;"
        "  mov.b32 {low, high}, %0; mov.b32 both, {low, low};"
        "  mov.b32 factors, 0x3f800000; mov.b32 zeros, 0;"
        "  fma.rn.bf16x2 %0, both, factors, zeros; }"
        : "+r"(word));
    return bits_to_float(word);
#else
    return bits_to_float(word << 16);
#endif
}

DEVICE_FN vec3 word_centers(uint32_t x, uint32_t y, uint32_t z) {
    return v3(word_center(x), word_center(y), word_center(z));
}

DEVICE_FN void find_child_keys(const bvh_node *node, vec3 origin, vec3 inverse_direction,
                               uint32_t *keys) {
    vec3 spread = v3_abs(inverse_direction);
    vec3 to_origin = v3_mul(v3_sub(node->origin, origin), inverse_direction);
    VECTORIZE
    for (uint32_t i = 0; i < BVH_WIDTH; i++) {
        uint32_t x = node->boxes[0][i], y = node->boxes[1][i], z = node->boxes[2][i];
        vec3 half_size = v3(bits_to_float(x), bits_to_float(y), bits_to_float(z));
        vec3 middle = v3_product_plus(word_centers(x, y, z), inverse_direction, to_origin);
        keys[i] = child_key(v3_product_plus(v3_negate(half_size), spread, middle),
                            v3_product_plus(half_size, spread, middle), i);
    }
}

DEVICE_FN void order_keys(uint32_t *a, uint32_t *b) {
    uint32_t smaller = minu(*a, *b);
    *b = maxu(*a, *b);
    *a = smaller;
}

DEVICE_FN void sort_keys(uint32_t *keys) {
    order_keys(&keys[0], &keys[1]);
    order_keys(&keys[2], &keys[3]);
    order_keys(&keys[0], &keys[2]);
    order_keys(&keys[1], &keys[3]);
    order_keys(&keys[1], &keys[2]);
}
