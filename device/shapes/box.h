// The cube from -1 to 1.
#pragma once

#include "device/world/hittable.h"

DEVICE_FN local_hit box_hit(const hittable *self, ray r, float t_min, float t_max) {
    (void)self, (void)t_max;
    vec3 inverse = safe_inverse(r.direction);
    vec3 low = v3_mul(v3_sub(v3_all(-1.0f), r.origin), inverse);
    vec3 high = v3_mul(v3_sub(v3_all(1.0f), r.origin), inverse);
    float near = v3_largest(v3_min(low, high)), far = v3_smallest(v3_max(low, high));
    if (!(near <= far))
        return local_hit_at(INFINITY);
    // The face is remembered, because near an edge the point alone cannot tell it.
    local_hit hit = first_beyond(near, far, t_min);
    hit.primitive = hit.t == low.x || hit.t == high.x   ? 0
                    : hit.t == low.y || hit.t == high.y ? 1
                                                        : 2;
    return hit;
}

// Each face shows the whole image, upright on the sides.
DEVICE_FN local_surface box_surface(const hittable *self, surface_query query) {
    (void)self;
    uint32_t axis = query.at.primitive;
    vec3 normal = axis_vector(axis, copysignf(1.0f, v3_axis(query.at.point, axis)));
    vec3 down = axis == 1 ? v3(0.0f, 0.0f, normal.y) : v3(0.0f, -1.0f, 0.0f);
    vec3 right = v3_cross(normal, down);
    float u = clampf(v3_dot(query.at.point, right), -FACE_REACH, FACE_REACH);
    float v = clampf(v3_dot(query.at.point, down), -FACE_REACH, FACE_REACH);
    return plain_surface(v3_add_scaled(v3_add_scaled(normal, right, u), down, v), normal,
                         v2(0.5f + 0.5f * u, 0.5f + 0.5f * v), v3_scale(right, 2.0f),
                         v3_scale(down, 2.0f));
}

// Each face is as likely as the next.
DEVICE_FN surface_point box_sample(const emitter *source, vec3 viewer, bits2 u,
                                   const hittable *self) {
    (void)source, (void)viewer, (void)self;
    uint32_t face = (uint32_t)((uint64_t)u.x * 6 >> 32), axis = face / 2;
    vec3 point = axis_vector(axis, face & 1 ? 1.0f : -1.0f);
    point = v3_add(point, axis_vector((axis + 1) % 3, 2.0f * bits_to_unit(u.x * 6) - 1.0f));
    point = v3_add(point, axis_vector((axis + 2) % 3, 2.0f * bits_to_unit(u.y) - 1.0f));
    surface_point at = {point, axis};
    return at;
}

DEVICE_FN float box_pdf(const emitter *source, vec3 viewer, vec3 point) {
    (void)source, (void)viewer, (void)point;
    return 1.0f / 24.0f;
}

DEVICE_FN near_point box_nearest(const hittable *self, vec3 offset, float squared_limit) {
    (void)squared_limit;
    near_point best = near_nothing();
    for (uint32_t face = 0; face < 6; face++) {
        uint32_t axis = face / 2;
        best = nearer_of(best,
                         nearest_on_square(self, offset, axis_vector(axis, face & 1 ? 1.0f : -1.0f),
                                           axis_vector((axis + 1) % 3, 1.0f),
                                           axis_vector((axis + 2) % 3, 1.0f), axis));
    }
    return best;
}
