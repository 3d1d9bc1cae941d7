// A ray's way through one BVH, nearest box first, a step at a time. What to do at a leaf is the
// caller's business.
#pragma once

#include "device/backend/schedule.h"
#include "device/data/bvh.h"
#include "device/math/ray.h"

// Distances to boxes are off by a few units in the last place, and so are those to triangles. Far
// ends are widened by this many, so that no box that holds a hit is ever missed (Ize 2013).
#define DISTANCE_SLACK 32u

// A child's key is the distance at which the ray enters it, with its place among the children in
// the low bits. Sorting the keys as integers then sorts the children.
#define KEY_PLACE_BITS 31u
#define KEY_MISSED 0xffffffffu

typedef struct ALIGNED(8) walk_entry {
    uint32_t link, key;
} walk_entry;

// Its stack is a separate array, so that the rest can stay in registers.
typedef struct bvh_walk {
    const bvh_slot *slots;
    vec3 origin, inverse_direction;
    uint32_t link; // what to visit next; BVH_NO_LINK at the end
    uint32_t depth;
} bvh_walk;

DEVICE_FN void walk_aim(bvh_walk *walk, const bvh_slot *slots, ray r) {
    walk->slots = slots;
    walk->origin = r.origin;
    walk->inverse_direction = safe_inverse(r.direction);
}

DEVICE_FN bvh_walk walk_begin(const bvh_slot *slots, uint32_t root, ray r) {
    bvh_walk walk;
    walk_aim(&walk, slots, r);
    walk.link = root;
    walk.depth = 0;
    return walk;
}

DEVICE_FN bool walk_at_node(const bvh_walk *walk) {
    return !(walk->link & BVH_LEAF);
}

DEVICE_FN uint32_t walk_slot(const bvh_walk *walk) {
    return walk->link >> 3;
}

DEVICE_FN void walk_push(bvh_walk *walk, walk_entry *stack, uint32_t link, uint32_t key) {
    walk_entry entry = {link, key};
    stack[walk->depth++] = entry;
}

// Moves to the latest box that was put aside and still starts before `t_max`.
DEVICE_FN void walk_pop(bvh_walk *walk, const walk_entry *stack, float t_max) {
    uint32_t last_key = float_to_bits(t_max) + DISTANCE_SLACK + KEY_PLACE_BITS;
    walk->link = BVH_NO_LINK;
    while (walk->depth) {
        walk_entry entry = stack[--walk->depth];
        if (entry.key <= last_key) {
            walk->link = entry.link;
            break;
        }
    }
}

// The key of a child whose three slabs the ray enters at `near` and leaves at `far`. A NaN misses.
DEVICE_FN uint32_t child_key(vec3 near, vec3 far, float t_max, uint32_t place) {
#ifdef __CUDACC__
    // Floats that are not negative sort as their bits do, and Hopper has three-way integer min and
    // max.
    int entry =
        __vimax3_s32_relu(__float_as_int(near.x), __float_as_int(near.y), __float_as_int(near.z));
    int exit = __vimin3_s32(__float_as_int(far.x), __float_as_int(far.y), __float_as_int(far.z));
    bool crosses =
        entry <= __viaddmin_s32(exit, DISTANCE_SLACK, __float_as_int(t_max) + DISTANCE_SLACK);
    uint32_t entry_bits = (uint32_t)entry;
#else
    float entry = maxf(v3_largest(near), 0.0f);
    float exit = minf(t_max, minf(far.x, minf(far.y, far.z)));
    bool crosses = entry <= exit * (1.0f + DISTANCE_SLACK * 0x1p-24f);
    uint32_t entry_bits = float_to_bits(entry);
#endif
    return crosses ? (entry_bits & ~KEY_PLACE_BITS) | place * BVH_LINK_STEP : KEY_MISSED;
}

DEVICE_FN vec3 word_centers(uint32_t x, uint32_t y, uint32_t z) {
    return v3(bits_to_float(x << 16), bits_to_float(y << 16), bits_to_float(z << 16));
}

DEVICE_FN void order_keys(uint32_t *a, uint32_t *b) {
    uint32_t smaller = minu(*a, *b);
    *b = maxu(*a, *b);
    *a = smaller;
}

// Moves to the nearest child, and puts the others aside.
DEVICE_FN void walk_descend(bvh_walk *walk, walk_entry *stack, uint32_t children, uint32_t *keys,
                            float t_max) {
    order_keys(&keys[0], &keys[1]);
    order_keys(&keys[2], &keys[3]);
    order_keys(&keys[0], &keys[2]);
    order_keys(&keys[1], &keys[3]);
    order_keys(&keys[1], &keys[2]);
    UNROLL
    for (uint32_t i = BVH_WIDTH - 1; i > 0; i--)
        if (keys[i] != KEY_MISSED)
            walk_push(walk, stack, children + (keys[i] & KEY_PLACE_BITS), keys[i]);
    walk->link = children + (keys[0] & KEY_PLACE_BITS);
    if (keys[0] == KEY_MISSED)
        walk_pop(walk, stack, t_max);
}

// Finds the keys of the present node's children, and returns the link to the first.
DEVICE_FN uint32_t walk_test_children(const bvh_walk *walk, float t_max, uint32_t *keys) {
    bvh_node node;
    load_constant(&node, &walk->slots[walk_slot(walk)], sizeof node);
    vec3 inverse = walk->inverse_direction, spread = v3_abs(inverse);
    vec3 to_origin = v3_mul(v3_sub(node.origin, walk->origin), inverse);
    VECTORIZE
    for (uint32_t i = 0; i < BVH_WIDTH; i++) {
        uint32_t x = node.boxes[0][i], y = node.boxes[1][i], z = node.boxes[2][i];
        vec3 half_size = v3(bits_to_float(x), bits_to_float(y), bits_to_float(z));
        vec3 middle = v3_product_plus(word_centers(x, y, z), inverse, to_origin);
        keys[i] = child_key(v3_product_plus(half_size, v3_negate(spread), middle),
                            v3_product_plus(half_size, spread, middle), t_max, i);
    }
    return node.children;
}

DEVICE_FN void walk_visit_node(bvh_walk *walk, walk_entry *stack, float t_max) {
    uint32_t keys[BVH_WIDTH], children = walk_test_children(walk, t_max, keys);
    walk_descend(walk, stack, children, keys, t_max);
}

// For a ray that any hit will stop. It needs no sorting, and the last children are the leaves,
// which may stop it at once: a wall's large triangles lie near the root.
DEVICE_FN void walk_visit_node_last_first(bvh_walk *walk, walk_entry *stack, float t_max) {
    uint32_t keys[BVH_WIDTH], children = walk_test_children(walk, t_max, keys);
    walk->link = BVH_NO_LINK;
    UNROLL
    for (uint32_t i = 0; i < BVH_WIDTH; i++) {
        if (keys[i] == KEY_MISSED)
            continue;
        if (walk->link != BVH_NO_LINK)
            walk_push(walk, stack, walk->link, 0);
        walk->link = children + i * BVH_LINK_STEP;
    }
    if (walk->link == BVH_NO_LINK)
        walk_pop(walk, stack, t_max);
}

// Goes on to the next leaf. False when there is none.
DEVICE_FN bool walk_to_leaf(bvh_walk *walk, walk_entry *stack, float t_max) {
    while (walk_at_node(walk))
        walk_visit_node(walk, stack, t_max);
    return walk->link != BVH_NO_LINK;
}
