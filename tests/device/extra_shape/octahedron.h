// The solid |x| + |y| + |z| <= 1: a shape that raysmith itself knows nothing of. A primitive is a
// face, with a bit set for each axis along which it faces backwards.
#pragma once

#include "device/math/sampling.h"
#include "device/world/hittable.h"

DEVICE_FN vec3 octahedron_signs(uint32_t face) {
    return v3(face & 1 ? -1.0f : 1.0f, face & 2 ? -1.0f : 1.0f, face & 4 ? -1.0f : 1.0f);
}

DEVICE_FN local_hit octahedron_hit(const hittable *self, ray r, float t_min, float t_max) {
    (void)self, (void)t_max;
    local_hit enter = local_hit_at(-INFINITY), leave = local_hit_at(INFINITY);
    for (uint32_t face = 0; face < 8; face++) {
        float outwards = v3_dot(octahedron_signs(face), r.direction);
        local_hit crossing = {(1.0f - v3_dot(octahedron_signs(face), r.origin)) / outwards, face};
        if (outwards < 0.0f && crossing.t > enter.t)
            enter = crossing;
        if (outwards >= 0.0f && crossing.t < leave.t)
            leave = crossing;
    }
    if (enter.t > leave.t || leave.t <= t_min)
        return local_hit_at(INFINITY);
    return enter.t > t_min ? enter : leave;
}

DEVICE_FN local_surface octahedron_surface(const hittable *self, surface_query query) {
    (void)self;
    vec3 signs = octahedron_signs(query.at.primitive);
    vec3 point =
        v3_add_scaled(query.at.point, signs, (1.0f - v3_dot(signs, query.at.point)) / 3.0f);
    return plain_surface(point, v3_normalize(signs), v2(0.0f, 0.0f), v3_all(0.0f), v3_all(0.0f));
}

DEVICE_FN surface_point octahedron_sample(const emitter *source, vec3 viewer, bits2 u,
                                          const hittable *self) {
    (void)source, (void)viewer, (void)self;
    uint32_t face = u.x >> 29;
    vec2 weights = sample_triangle(v2(bits_to_unit(u.x << 3), bits_to_unit(u.y)));
    vec3 point = v3(weights.x, weights.y, 1.0f - weights.x - weights.y);
    surface_point at = {v3_mul(point, octahedron_signs(face)), face};
    return at;
}

DEVICE_FN float octahedron_pdf(const emitter *source, vec3 viewer, vec3 point) {
    (void)source, (void)viewer, (void)point;
    return 1.0f / (4.0f * sqrtf(3.0f));
}

DEVICE_FN near_point octahedron_nearest(const hittable *self, vec3 offset, float squared_limit) {
    (void)squared_limit;
    near_point best = near_nothing();
    for (uint32_t face = 0; face < 8; face++) {
        vec3 s = octahedron_signs(face);
        best = nearer_of(best, nearest_on_face(self, offset, v3(s.x, 0.0f, 0.0f),
                                               v3(-s.x, s.y, 0.0f), v3(-s.x, 0.0f, s.z), face));
    }
    return best;
}
