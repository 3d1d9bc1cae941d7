// Sums up each subtree of a BVH as one patch, for winding.h.
#pragma once

#include "device/bvh/climb.h"
#include "device/world/tables.h"

DEVICE_FN float longest_stretch(mat3 m) {
    vec3 x = v3_abs(mat3_apply_transposed(m, m.x)), y = v3_abs(mat3_apply_transposed(m, m.y));
    return sqrtf(v3_largest(v3_add(v3_add(x, y), v3_abs(mat3_apply_transposed(m, m.z)))));
}

// A triangle that was split is in several leaves. The others stay zero, and so count for nothing.
DEVICE_FN void weigh_triangles(const moment_args *args, uint32_t primitive) {
    uint32_t place = args->triangle_leaves[primitive], slot = place / 2;
    if (place & 1) // the second of a pair, or in no leaf at all
        return;
    leaf_corners at = corners_seen_from(&args->tree.slots[slot], mat3_identity(), v3_all(0.0f));
    vec3 ab = v3_sub(at.b, at.a), ac = v3_sub(at.c, at.a), ad = v3_sub(at.d, at.a);
    vec3 first = v3_cross(ab, ac), second = v3_cross(v3_sub(ac, ad), v3_sub(ab, ad));
    float area = v3_length(first) + v3_length(second);
    if (!(area > 0.0f))
        return;
    vec3 middle =
        v3_scale(v3_add_scaled(v3_add(ab, ac), ad, v3_length(second) / area), 1.0f / 3.0f);
    float radius = maxf(maxf(v3_length(middle), v3_length(v3_sub(ab, middle))),
                        maxf(v3_length(v3_sub(ac, middle)), v3_length(v3_sub(ad, middle))));
    tree_moment moment = {v3_add(at.a, middle), radius, v3_scale(v3_add(first, second), 0.5f), 0};
    args->moments[slot] = moment;
    args->weights[slot] = area;
}

// Solids are closed, so from outside their balls they count for nothing.
DEVICE_FN void weigh_members(const moment_args *args, uint32_t slot) {
    if (!slot_is_leaf(&args->tree.slots[slot]))
        return;
    const hittable_list *list = *args->d_world;
    uint32_t member = args->tree.slots[slot].leaf.identity.primitives[0];
    const hittable *object = &list->members[member];
    aabb box = args->member_boxes[member].box;
    tree_moment moment = {aabb_center(box), 0.5f * v3_length(aabb_size(box)), v3_all(0.0f), 0};
    if (object->table == &mesh_table && object->root != BVH_NO_LINK) {
        tree_moment own = args->members[member % list->member_count].of_slots[object->root >> 3];
        mat3 m = object->to_world;
        vec3 normal = mat3_apply_transposed(object->to_local, own.area_normal);
        vec3 center = v3_add(mat3_apply(m, own.center), object->position);
        moment.radius = minf(own.radius * longest_stretch(m),
                             moment.radius + v3_length(v3_sub(center, moment.center)));
        moment.center = center;
        moment.area_normal = v3_scale(normal, fabsf(mat3_determinant(m)));
    }
    args->moments[slot] = moment;
    args->weights[slot] = square(moment.radius);
}

DEVICE_FN void sum_children(const moment_args *args, climber at) {
    const tree_moment *children = args->moments + at.first_child;
    const float *weights = args->weights + at.first_child;
    tree_moment sum = {v3_all(0.0f), 0.0f, v3_all(0.0f), at.first_child << 3 | at.child_count};
    float weight = 0.0f;
    for (uint32_t i = 0; i < at.child_count; i++) {
        weight += weights[i];
        if (weights[i] > 0.0f)
            sum.center = v3_lerp(sum.center, children[i].center, weights[i] / weight);
        sum.area_normal = v3_add(sum.area_normal, children[i].area_normal);
    }
    for (uint32_t i = 0; i < at.child_count; i++)
        if (weights[i] > 0.0f)
            sum.radius = maxf(sum.radius, v3_length(v3_sub(children[i].center, sum.center)) +
                                              children[i].radius);
    args->moments[at.slot] = sum;
    args->weights[at.slot] = weight;
}

DEVICE_FN void sum_moments(const moment_args *args, uint32_t slot) {
    if (!slot_is_leaf(&args->tree.slots[slot]))
        return;
    for (climber at = {slot, 0, 0}; climb(&args->tree, &at);)
        sum_children(args, at);
}
