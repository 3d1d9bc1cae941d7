// A point's way through one BVH, nearest box first. It shares its stack and its steps with a ray's,
// but its keys are squared distances.
#pragma once

#include "device/bvh/walk.h"
#include "device/math/matrix.h"

typedef struct near_walk {
    bvh_walk steps; // its origin is the point
    vec3 stretch;   // of each of the tree's axes, at least, in the world
} near_walk;

// The axes' lengths, if they are at right angles. Shear lets them cancel, by no more than
// Gershgorin's bound.
DEVICE_FN vec3 least_stretch(mat3 to_world, mat3 to_local) {
    vec3 x = v3_normalize(to_world.x), y = v3_normalize(to_world.y), z = v3_normalize(to_world.z);
    float kept = 1.0f - fabsf(v3_dot(x, y)) - fabsf(v3_dot(y, z)) - fabsf(v3_dot(z, x));
    vec3 lengths = v3(v3_length(to_world.x), v3_length(to_world.y), v3_length(to_world.z));
    if (kept > 0.25f)
        return v3_scale(lengths, sqrtf(kept) * 0.9999f);
    return v3_all(1.0f / (v3_length(to_local.x) + v3_length(to_local.y) + v3_length(to_local.z)));
}

DEVICE_FN near_walk near_walk_begin(const bvh_slot *slots, uint32_t root, vec3 point,
                                    vec3 stretch) {
    near_walk walk = {{slots, point, v3_all(0.0f), root, 0}, stretch};
    return walk;
}

DEVICE_FN void near_walk_visit_node(near_walk *walk, walk_entry *stack, float squared_limit) {
    bvh_node node;
    load_constant(&node, &walk->steps.slots[walk_slot(&walk->steps)], sizeof node);
    vec3 from_origin = v3_sub(walk->steps.origin, node.origin);
    uint32_t keys[BVH_WIDTH];
    VECTORIZE
    for (uint32_t i = 0; i < BVH_WIDTH; i++) {
        uint32_t x = node.boxes[0][i], y = node.boxes[1][i], z = node.boxes[2][i];
        vec3 half_size = v3(bits_to_float(x), bits_to_float(y), bits_to_float(z));
        vec3 gap = v3_sub(v3_abs(v3_sub(from_origin, word_centers(x, y, z))), half_size);
        gap = v3_mul(v3_max(gap, v3_all(0.0f)), walk->stretch);
        keys[i] = key_of(v3_dot(gap, gap), i);
    }
    walk_descend(&walk->steps, stack, node.children, keys, squared_limit);
}

// Goes on to the next leaf. False when there is none. The limit is finite.
DEVICE_FN bool near_walk_to_leaf(near_walk *walk, walk_entry *stack, float squared_limit) {
    while (walk_at_node(&walk->steps))
        near_walk_visit_node(walk, stack, squared_limit);
    return walk->steps.link != BVH_NO_LINK;
}
