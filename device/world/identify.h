// Says which of the scene's things a hit is on, and where, in the numbers that callers know.
#pragma once

#include "device/world/surface.h"

typedef struct hit_identity {
    uint32_t object, order, part; // as in a surface_record
    uint32_t primitive;           // within that part
    // Among all those of its model; for a point, its vertex. -1 for a shape, as for a miss.
    int32_t triangle;
} hit_identity;

DEVICE_FN hit_identity identify_hit(const world_view *world, ray_hit hit) {
    hit_identity found = {0, NO_INDEX, 0, 0, -1};
    if (hit.member == NO_INDEX)
        return found;
    const hittable *object = &(*world->d_world)->members[hit.member];
    const surface_record *surface = &world->surfaces[surface_index(object, hit.primitive)];
    found.object = surface->object;
    found.order = surface->order;
    found.part = surface->part;
    found.primitive = primitive_index(object, hit.primitive);
    if (object->slots)
        found.triangle = (int32_t)(world->first_primitives[found.order] + found.primitive);
    return found;
}

// Geometric, unit and outwards.
DEVICE_FN vec3 normal_in_world(const hittable *object, surface_query query) {
    return v3_normalize(
        mat3_apply_transposed(object->to_local, dispatch_surface(object, query).normal));
}

// The weights of a triangle's corners, in its mesh's order. Zero on anything else.
DEVICE_FN vec3 point_barycentric(const hittable *object, surface_point at) {
    if (object->table != &mesh_table)
        return v3_all(0.0f);
    vec2 weights = locate_on_triangle(leaf_triangle(object, at.primitive), at.point).weights;
    vec3 in_leaf = v3(maxf(1.0f - weights.x - weights.y, 0.0f), weights.x, weights.y);
    uint32_t first = first_corner(object, at.primitive);
    return first == 0   ? in_leaf
           : first == 1 ? v3(in_leaf.z, in_leaf.x, in_leaf.y)
                        : v3(in_leaf.y, in_leaf.z, in_leaf.x);
}

DEVICE_FN vec3 hit_barycentric(const world_view *world, ray r, ray_hit hit) {
    if (hit.member == NO_INDEX)
        return v3_all(0.0f);
    const hittable *object = &(*world->d_world)->members[hit.member];
    surface_point at = {ray_at(ray_to_local(object, r), hit.t), hit.primitive};
    return point_barycentric(object, at);
}
