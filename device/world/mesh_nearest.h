// The point of a mesh or a cloud that is nearest to a given one. Distances are those of the world,
// so an instance may be stretched or sheared.
#pragma once

#include "device/bvh/near_walk.h"
#include "device/world/points.h"

enum {
    NODES_A_TURN = 2
};

DEVICE_FN near_walk near_walk_within(const hittable *self, vec3 offset) {
    return near_walk_begin(self->slots, self->root, mat3_apply(self->to_local, offset),
                           least_stretch(self->to_world, self->to_local));
}

typedef struct leaf_corners {
    vec3 a, b, c, d;
} leaf_corners;

// In the world's axes, from `from` in the mesh's space.
DEVICE_FN leaf_corners corners_seen_from(const bvh_slot *slot, mat3 to_world, vec3 from) {
    vec4 axes[3];
    load_constant(axes, slot, sizeof axes);
    vec4 x = axes[0], y = axes[1], z = axes[2];
    leaf_corners seen = {mat3_apply(to_world, v3_sub(v3(x.x, y.x, z.x), from)),
                         mat3_apply(to_world, v3_sub(v3(x.y, y.y, z.y), from)),
                         mat3_apply(to_world, v3_sub(v3(x.z, y.z, z.z), from)),
                         mat3_apply(to_world, v3_sub(v3(x.w, y.w, z.w), from))};
    return seen;
}

// As a hit whose t is the squared distance.
DEVICE_FN local_hit nearest_in_leaf(const bvh_slot *slots, uint32_t slot, mat3 to_world,
                                    vec3 from) {
    leaf_corners seen = corners_seen_from(&slots[slot], to_world, from);
    local_hit first = {nearest_on_triangle(seen.a, seen.b, seen.c).squared, 2 * slot};
    local_hit second = {nearest_on_triangle(seen.d, seen.c, seen.b).squared, 2 * slot + 1};
    return second.t < first.t && !v3_equal(seen.d, seen.b) ? second : first;
}

DEVICE_FN near_point mesh_nearest(const hittable *self, vec3 offset, float squared_limit) {
    walk_entry stack[BVH_STACK_SIZE];
    near_walk walk = near_walk_within(self, offset);
    mat3 to_world = self->to_world;
    vec3 from = walk.steps.origin;
    local_hit best = local_hit_at(INFINITY);
    while (walk.steps.link != BVH_NO_LINK) {
        // Lanes that have found a leaf would idle for too long if the rest went on to theirs.
        for (uint32_t turn = 0; turn < NODES_A_TURN && walk_at_node(&walk.steps); turn++)
            near_walk_visit_node(&walk, stack, squared_limit);
        if (walk_at_node(&walk.steps) || walk.steps.link == BVH_NO_LINK)
            continue;
        local_hit found = nearest_in_leaf(walk.steps.slots, walk_slot(&walk.steps), to_world, from);
        if (improves_on(self, found, best))
            best = found;
        squared_limit = minf(best.t, squared_limit);
        walk_pop(&walk.steps, stack, squared_limit);
    }
    near_point nearest = {{v3_all(0.0f), best.primitive}, best.t};
    if (best.t < INFINITY) {
        leaf_corners seen = corners_seen_from(&self->slots[best.primitive / 2], to_world, from);
        bool is_second = best.primitive & 1;
        nearest_weights found = nearest_on_triangle(
            is_second ? seen.d : seen.a, is_second ? seen.c : seen.b, is_second ? seen.b : seen.c);
        nearest.at.point = triangle_point(leaf_triangle(self, best.primitive), found.weights);
    }
    return nearest;
}

DEVICE_FN near_point nearer_within(const hittable *self, near_point best, near_point found) {
    local_hit hit = {found.squared, found.at.primitive},
              best_hit = {best.squared, best.at.primitive};
    return improves_on(self, hit, best_hit) ? found : best;
}

DEVICE_FN near_point points_nearest(const hittable *self, vec3 offset, float squared_limit) {
    walk_entry stack[BVH_STACK_SIZE];
    near_walk walk = near_walk_within(self, offset);
    near_point best = near_nothing();
    while (near_walk_to_leaf(&walk, stack, squared_limit)) {
        uint32_t primitive = 2 * walk_slot(&walk.steps);
        vec4 ball = leaf_point(self, primitive);
        vec3 from_center = mat3_apply(self->to_world, v3_sub(walk.steps.origin, v4_xyz(ball)));
        vec3 outwards =
            nearest_on_round(self->to_world, v3_scale(from_center, 1.0f / ball.w), ROUND_SPHERE);
        near_point found =
            near_point_at(self, offset, v3_add_scaled(v4_xyz(ball), outwards, ball.w), primitive);
        best = nearer_within(self, best, found);
        squared_limit = minf(best.squared, squared_limit);
        walk_pop(&walk.steps, stack, squared_limit);
    }
    return best;
}
