// The winding number of a point: the share of all directions in which it sees the back of a
// surface, less that in which it sees a front. It is 1 inside a closed mesh and 0 outside, and
// passes smoothly from one to the other across a hole (Jacobson et al. 2013).
#pragma once

#include "device/query/moments.h"

// A subtree counts as one patch from this many of its radii away. The first is right to within a
// quarter or so; the others are for points that it leaves in doubt.
#define ROUGH_FARNESS 1.6f
#define FINE_FARNESS 4.0f
#define FINEST_FARNESS 12.0f
#define ROUGH_DOUBT 0.3f
#define FINE_DOUBT 0.05f

typedef struct winding_walk {
    const tree_moment *moments;
    vec3 point; // in the tree's space
    mat3 to_world;
    float volume_scale, squared_farness;
    uint32_t children, depth; // that are still to be looked at, as in a tree_moment
    float solid_angle;
} winding_walk;

DEVICE_FN winding_walk winding_walk_begin(const tree_moment *moments, uint32_t root, vec3 point,
                                          mat3 to_world, float farness) {
    winding_walk walk = {moments,
                         point,
                         to_world,
                         fabsf(mat3_determinant(to_world)),
                         square(farness * longest_stretch(to_world)),
                         root == BVH_NO_LINK ? 0 : (root & ~7u) | 1,
                         0,
                         0.0f};
    return walk;
}

// Adds up what is far, as far as the next leaf that is not. False when there is none.
DEVICE_FN bool winding_walk_to_leaf(winding_walk *walk, uint32_t *stack, uint32_t *slot) {
    while ((walk->children & 7) || walk->depth) {
        if (!(walk->children & 7))
            walk->children = stack[--walk->depth];
        walk->children--;
        *slot = (walk->children >> 3) + (walk->children & 7);
        tree_moment moment;
        load_constant(&moment, &walk->moments[*slot], sizeof moment);
        vec3 offset = v3_sub(moment.center, walk->point), seen = mat3_apply(walk->to_world, offset);
        float squared = v3_dot(seen, seen);
        if (squared >= walk->squared_farness * square(moment.radius)) {
            float inverse = 1.0f / sqrtf(maxf(squared, 1e-30f));
            walk->solid_angle += v3_dot(v3_scale(offset, inverse), moment.area_normal) *
                                 (walk->volume_scale * inverse) * inverse;
        } else if (!moment.children) {
            return true;
        } else {
            if (walk->children & 7)
                stack[walk->depth++] = walk->children;
            walk->children = moment.children;
        }
    }
    return false;
}

DEVICE_FN float mesh_solid_angle(const hittable *object, const tree_moment *moments, vec3 point,
                                 float farness) {
    uint32_t stack[BVH_STACK_SIZE], slot;
    winding_walk walk = winding_walk_begin(moments, object->root, point_to_local(object, point),
                                           object->to_world, farness);
    float mirror = copysignf(1.0f, mat3_determinant(object->to_world));
    while (winding_walk_to_leaf(&walk, stack, &slot)) {
        leaf_corners seen = corners_seen_from(&object->slots[slot], walk.to_world, walk.point);
        vec3 none = v3_all(0.0f), b = v3_normalize_or(seen.b, none),
             c = v3_normalize_or(seen.c, none);
        float angle = signed_solid_angle(v3_normalize_or(seen.a, none), b, c);
        if (!v3_equal(seen.d, seen.b))
            angle += signed_solid_angle(v3_normalize_or(seen.d, none), c, b);
        walk.solid_angle += mirror * angle;
    }
    return walk.solid_angle;
}

// See hittable.h for what this asks of a shape.
DEVICE_FN bool shape_holds(const hittable *object, vec3 point) {
    vec3 local = point_to_local(object, point), up = v3(0.0f, 1.0f, 0.0f);
    return object->table->hit(object, ray_make(local, up), 0.0f, FAR_AWAY).t < INFINITY &&
           object->table->hit(object, ray_make(local, v3_negate(up)), 0.0f, FAR_AWAY).t < INFINITY;
}

DEVICE_FN float winding_number(const query_args *args, const hittable_list *list, vec3 point,
                               float farness) {
    uint32_t stack[BVH_STACK_SIZE], slot;
    winding_walk walk =
        winding_walk_begin(args->list_moments, list->root, point, mat3_identity(), farness);
    while (winding_walk_to_leaf(&walk, stack, &slot)) {
        uint32_t member = list->slots[slot].leaf.identity.primitives[0];
        const hittable *object = &list->members[member];
        if (object->table == &mesh_table)
            walk.solid_angle += mesh_solid_angle(
                object, args->members[member % list->member_count].of_slots, point, farness);
        else if (!object->slots && shape_holds(object, point))
            walk.solid_angle += 4.0f * PI;
    }
    return walk.solid_angle / (4.0f * PI);
}

DEVICE_FN bool is_inside(const query_args *args, const hittable_list *list, vec3 point) {
    for (uint32_t pass = 0;; pass++) {
        float farness = pass == 0 ? ROUGH_FARNESS : pass == 1 ? FINE_FARNESS : FINEST_FARNESS;
        float excess = winding_number(args, list, point, farness) - 0.5f;
        if (pass == 2 || !(fabsf(excess) < (pass == 0 ? ROUGH_DOUBT : FINE_DOUBT)))
            return excess > 0.0f;
    }
}
