// A closed cylinder of radius 1, from y = -1 to y = 1.
#pragma once

#include "device/math/sampling.h"
#include "device/shapes/quadric.h"
#include "device/world/hittable.h"

enum {
    CYLINDER_SIDE,
    CYLINDER_CAP
};

// Inside it is inside both an endless tube and a slab.
DEVICE_FN local_hit cylinder_hit(const hittable *self, ray r, float t_min, float t_max) {
    (void)self, (void)t_max;
    ray across = ray_make(v3(r.origin.x, 0.0f, r.origin.z), v3(r.direction.x, 0.0f, r.direction.z));
    crossings tube = cross_unit_sphere(across);
    bool along_axis = v3_largest(v3_abs(across.direction)) <= fabsf(r.direction.y) * 0x1p-30f;
    if (along_axis) {
        tube.near = v3_dot(across.origin, across.origin) <= 1.0f ? -INFINITY : INFINITY;
        tube.far = INFINITY;
    }
    float inverse = safe_inverse(r.direction).y;
    float low = (-1.0f - r.origin.y) * inverse, high = (1.0f - r.origin.y) * inverse;
    float near = maxf(tube.near, minf(low, high)), far = minf(tube.far, maxf(low, high));
    if (!(near <= far))
        return local_hit_at(INFINITY);
    local_hit hit = first_beyond(near, far, t_min);
    hit.primitive = hit.t == low || hit.t == high ? CYLINDER_CAP : CYLINDER_SIDE;
    return hit;
}

DEVICE_FN local_surface cylinder_surface(const hittable *self, surface_query query) {
    (void)self;
    vec3 near = query.at.point;
    if (query.at.primitive == CYLINDER_CAP) {
        float side = copysignf(1.0f, near.y);
        near =
            v3_scale(near, FACE_REACH / maxf(sqrtf(square(near.x) + square(near.z)), FACE_REACH));
        return plain_surface(v3(near.x, side, near.z), v3(0.0f, side, 0.0f),
                             v2(0.5f + 0.5f * near.x, 0.5f + 0.5f * side * near.z),
                             v3(2.0f, 0.0f, 0.0f), v3(0.0f, 0.0f, 2.0f * side));
    }
    vec3 normal = v3_normalize_or(v3(near.x, 0.0f, near.z), v3(1.0f, 0.0f, 0.0f));
    near.y = clampf(near.y, -FACE_REACH, FACE_REACH);
    return plain_surface(v3(normal.x, near.y, normal.z), normal,
                         v2(turn_about_y(normal), 0.5f - 0.5f * near.y), turn_derivative(normal),
                         v3(0.0f, -2.0f, 0.0f));
}

// Uniform by area: of six parts, one is each cap's.
DEVICE_FN surface_point cylinder_sample(const emitter *source, vec3 viewer, bits2 u,
                                        const hittable *self) {
    (void)source, (void)viewer, (void)self;
    float along = 6.0f * bits_to_unit(u.x) - 3.0f, past_side = fabsf(along) - 2.0f;
    vec2 ring = circle_point(past_side > 0.0f ? sqrtf(past_side) : 1.0f, bits_to_unit(u.y));
    surface_point at = {v3(ring.x, clampf(0.5f * along, -1.0f, 1.0f), ring.y),
                        (uint32_t)(past_side > 0.0f ? CYLINDER_CAP : CYLINDER_SIDE)};
    return at;
}

DEVICE_FN float cylinder_pdf(const emitter *source, vec3 viewer, vec3 point) {
    (void)source, (void)viewer, (void)point;
    return 1.0f / (6.0f * PI);
}

// Where the nearest point of the endless tube lies beyond a cap, that cap is nearer than the side.
DEVICE_FN near_point cylinder_nearest(const hittable *self, vec3 offset, float squared_limit) {
    (void)squared_limit;
    mat3 m = self->to_world;
    vec3 axis = v3_normalize(m.y);
    mat3 end_on = {v3_across(m.x, axis), m.y, v3_across(m.z, axis)};
    vec3 side = nearest_on_round(end_on, offset, ROUND_CIRCLE);
    side.y =
        clampf(v3_dot(v3_sub(offset, mat3_apply(m, side)), axis) / v3_length(m.y), -1.0f, 1.0f);
    near_point best = near_point_at(self, offset, side, CYLINDER_SIDE);
    for (int end = -1; end <= 1; end += 2) {
        vec3 cap = nearest_on_round(m, v3_add_scaled(offset, m.y, (float)-end), ROUND_DISK);
        cap.y = (float)end;
        best = nearer_of(best, near_point_at(self, offset, cap, CYLINDER_CAP));
    }
    return best;
}
