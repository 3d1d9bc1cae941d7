// An instance of a triangle mesh, or of several that share a tree.
#pragma once

#include "device/bvh/walk.h"
#include "device/math/alias.h"
#include "device/math/sampling.h"
#include "device/world/hittable.h"
#include "device/world/triangle.h"

typedef struct triangle {
    vec3 a, ab, ac; // a corner and the edges that leave it
} triangle;

// Whether a hit within one hittable is nearer than `best`, or as near and of an earlier primitive.
DEVICE_FN bool improves_on(const hittable *self, local_hit hit, local_hit best) {
    if (hit.t != best.t || hit.t == INFINITY)
        return hit.t < best.t;
    uint32_t surface = surface_index(self, hit.primitive);
    uint32_t best_surface = surface_index(self, best.primitive);
    return surface != best_surface
               ? surface < best_surface
               : primitive_index(self, hit.primitive) < primitive_index(self, best.primitive);
}

// On one surface, or on any for NO_INDEX. The world's traversal has this loop folded into its own;
// see list.h.
DEVICE_FN local_hit mesh_hit_on(const hittable *self, uint32_t surface, ray r, float t_min,
                                float t_max) {
    walk_entry stack[BVH_STACK_SIZE];
    bvh_walk walk = walk_begin(self->slots, self->root, r);
    sheared_ray sheared = shear_ray(r);
    local_hit best = local_hit_at(INFINITY);
    while (walk_to_leaf(&walk, stack, minf(best.t, t_max))) {
        sheared_leaf seen = shear_leaf(&sheared, &walk.slots[walk_slot(&walk)].leaf);
        while (seen.candidates) {
            uint32_t which = take_candidate(&seen);
            local_hit hit = {hit_triangle(&sheared, &seen, which).t, 2 * walk_slot(&walk) + which};
            if (hit.t > t_min && improves_on(self, hit, best) &&
                (surface == NO_INDEX || surface == surface_index(self, hit.primitive)))
                best = hit;
        }
        walk_pop(&walk, stack, minf(best.t, t_max));
    }
    return best;
}

// Completes the table. Traversal knows a mesh by its table, and walks its tree itself.
DEVICE_FN local_hit mesh_hit(const hittable *self, ray r, float t_min, float t_max) {
    return mesh_hit_on(self, NO_INDEX, r, t_min, t_max);
}

DEVICE_FN triangle leaf_triangle(const hittable *self, uint32_t primitive) {
    vec4 axes[3];
    load_constant(axes, &self->slots[primitive / 2], sizeof axes);
    vec4 x = axes[0], y = axes[1], z = axes[2];
    vec3 one = v3(x.y, y.y, z.y), two = v3(x.z, y.z, z.z);
    vec3 a = primitive & 1 ? v3(x.w, y.w, z.w) : v3(x.x, y.x, z.x);
    triangle t = {a, v3_sub(primitive & 1 ? two : one, a), v3_sub(primitive & 1 ? one : two, a)};
    return t;
}

// `weights` are those of the second and third corners.
DEVICE_FN vec3 triangle_point(triangle t, vec2 weights) {
    return v3_add(t.a, v3_add_scaled(v3_scale(t.ab, weights.x), t.ac, weights.y));
}

DEVICE_FN vec3 blend3(vec3 a, vec3 b, vec3 c, vec2 weights) {
    return v3_add_scaled(v3_add_scaled(a, v3_sub(b, a), weights.x), v3_sub(c, a), weights.y);
}

DEVICE_FN vec4 blend4(vec4 a, vec4 b, vec4 c, vec2 weights) {
    vec3 xyz = blend3(v4_xyz(a), v4_xyz(b), v4_xyz(c), weights);
    return v4(xyz.x, xyz.y, xyz.z, a.w + (b.w - a.w) * weights.x + (c.w - a.w) * weights.y);
}

// Which of a triangle's corners its leaf lists first.
DEVICE_FN uint32_t first_corner(const hittable *self, uint32_t primitive) {
    return leaf_identity_of(self, primitive).rotations >> 2 * (primitive & 1) & 3;
}

DEVICE_FN void add_attributes(local_surface *surface, const hittable *self, surface_query query,
                              triangle t, vec2 weights) {
    mesh_attributes arrays = query.all_attributes[query.attributes];
    uint32_t primitive = query.at.primitive;
    const uint32_t *indices = arrays.indices + 3 * (size_t)primitive_index(self, primitive);
    uint32_t first = first_corner(self, primitive);
    uint32_t a = indices[first], b = indices[next_axis(first)];
    uint32_t c = indices[next_axis(next_axis(first))];
    if (arrays.normals)
        surface->shading_normal =
            blend3(arrays.normals[a], arrays.normals[b], arrays.normals[c], weights);
    if (arrays.colors)
        surface->color = blend4(arrays.colors[a], arrays.colors[b], arrays.colors[c], weights);
    if (arrays.tangents && query.tangent_uv_set != NO_INDEX)
        surface->tangent =
            blend4(arrays.tangents[a], arrays.tangents[b], arrays.tangents[c], weights);
    UNROLL
    for (uint32_t set = 0; set < 2; set++) {
        if (!arrays.uvs[set])
            continue;
        vec2 uv = arrays.uvs[set][a], at_b = arrays.uvs[set][b], at_c = arrays.uvs[set][c];
        vec2 ab = v2(at_b.x - uv.x, at_b.y - uv.y), ac = v2(at_c.x - uv.x, at_c.y - uv.y);
        surface->uv[set] = v2(uv.x + ab.x * weights.x + ac.x * weights.y,
                              uv.y + ab.y * weights.x + ac.y * weights.y);
        float area = ab.x * ac.y - ab.y * ac.x;
        if (set == query.tangent_uv_set && fabsf(area) > 1e-20f) {
            surface->dp_du = v3_add_scaled(v3_scale(t.ab, ac.y / area), t.ac, -ab.y / area);
            surface->dp_dv = v3_add_scaled(v3_scale(t.ac, ab.x / area), t.ab, -ac.x / area);
        }
    }
}

typedef struct triangle_place {
    vec2 weights;
    vec3 normal;
    float size;
} triangle_place;

DEVICE_FN triangle_place locate_on_triangle(triangle t, vec3 point) {
    // In units of the triangle's size, so that no scale of scene overflows a product.
    float size = v3_largest(v3_max(v3_abs(t.ab), v3_abs(t.ac))), inverse_size = 1.0f / size;
    vec3 ab = v3_scale(t.ab, inverse_size), ac = v3_scale(t.ac, inverse_size);
    vec3 from_a = v3_scale(v3_sub(point, t.a), inverse_size), across = v3_cross(ab, ac);
    vec3 normal = v3_normalize_or(across, v3(0.0f, 1.0f, 0.0f));
    float inverse_area = 1.0f / v3_dot(across, normal);
    vec2 weights;
    weights.x = clampf(v3_dot(v3_cross(from_a, ac), normal) * inverse_area, 0.0f, 1.0f);
    weights.y = clampf(v3_dot(v3_cross(ab, from_a), normal) * inverse_area, 0.0f, 1.0f - weights.x);
    triangle_place found = {weights, normal, size};
    return found;
}

DEVICE_FN local_surface mesh_surface(const hittable *self, surface_query query) {
    triangle t = leaf_triangle(self, query.at.primitive);
    triangle_place found = locate_on_triangle(t, query.at.point);
    vec2 weights = found.weights;
    float inverse_size = 1.0f / found.size;
    // A point on the very edge lies in the next triangle too, and could leak through it.
    float inwards = minf(16.0f * ROUNDING * (1.0f + v3_largest(v3_abs(t.a)) * inverse_size), 0.25f);
    vec3 point = triangle_point(
        t, v2(lerpf(weights.x, 1.0f / 3.0f, inwards), lerpf(weights.y, 1.0f / 3.0f, inwards)));
    local_surface surface =
        plain_surface(point, found.normal, v2(0.0f, 0.0f), v3_all(0.0f), v3_all(0.0f));
    surface.error =
        v3_scale(v3_add_scaled(v3_abs(point), v3_all(found.size), 4.0f), 2.0f * ROUNDING);
    if (query.attributes != NO_INDEX)
        add_attributes(&surface, self, query, t, weights);
    return surface;
}

// Uniform over one of an emitter's triangles.
DEVICE_FN surface_point mesh_sample_triangle(const emitter *source, uint32_t index, vec2 u,
                                             const hittable *self) {
    uint32_t primitive = source->triangle_leaves[index];
    surface_point at = {triangle_point(leaf_triangle(self, primitive), sample_triangle(u)),
                        primitive};
    return at;
}

// Uniform by area.
DEVICE_FN surface_point mesh_sample(const emitter *source, vec3 viewer, bits2 u,
                                    const hittable *self) {
    (void)viewer;
    alias_draw draw = alias_pick(source->triangles, source->triangle_count, u.x);
    return mesh_sample_triangle(source, draw.index, v2(draw.rest, bits_to_unit(u.y)), self);
}

DEVICE_FN float mesh_pdf(const emitter *source, vec3 viewer, vec3 point) {
    (void)viewer, (void)point;
    return source->inverse_area;
}
