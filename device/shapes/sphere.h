// A sphere of radius 1.
#pragma once

#include "device/math/sampling.h"
#include "device/shapes/quadric.h"
#include "device/world/hittable.h"

DEVICE_FN local_hit sphere_hit(const hittable *self, ray r, float t_min, float t_max) {
    (void)self, (void)t_max;
    crossings found = cross_unit_sphere(r);
    return first_beyond(found.near, found.far, t_min);
}

DEVICE_FN local_surface sphere_surface(const hittable *self, surface_query query) {
    (void)self;
    vec3 point = v3_normalize_or(query.at.point, v3(0.0f, 1.0f, 0.0f));
    float ring = maxf(sqrtf(square(point.x) + square(point.z)), 1e-6f);
    vec3 southwards = v3(point.x * point.y / ring, -ring, point.z * point.y / ring);
    vec2 uv = v2(turn_about_y(point), acosf(clampf(point.y, -1.0f, 1.0f)) * (1.0f / PI));
    return plain_surface(point, point, uv, turn_derivative(point), v3_scale(southwards, PI));
}

// 1 - cosine of the half angle that the sphere fills; 0 from inside it, or from all but on it.
DEVICE_FN float sphere_cone_height(vec3 viewer) {
    float sine_squared = 1.0f / v3_dot(viewer, viewer);
    return sine_squared < 0.999f ? sine_squared / (1.0f + sqrtf(1.0f - sine_squared)) : 0.0f;
}

// Uniform over the directions in which the viewer sees it.
DEVICE_FN surface_point sphere_sample(const emitter *source, vec3 viewer, bits2 u,
                                      const hittable *self) {
    (void)source, (void)self;
    float height = sphere_cone_height(viewer), distance = v3_length(viewer);
    if (height == 0.0f)
        return shape_point(sample_cone(bits2_to_unit(u), 2.0f));
    // By the law of sines, in the triangle of viewer, centre and point.
    float drop = bits_to_unit(u.x) * height, sine = safe_sqrt(drop * (2.0f - drop));
    float sine_there = sine * distance, cosine_there = safe_sqrt(1.0f - square(sine_there));
    vec2 ring = circle_point(sine_there * (1.0f - drop) - cosine_there * sine, bits_to_unit(u.y));
    vec3 point = v3(ring.x, ring.y, sine_there * sine + cosine_there * (1.0f - drop));
    return shape_point(frame_to_world(frame_around(v3_scale(viewer, 1.0f / distance)), point));
}

DEVICE_FN float sphere_pdf(const emitter *source, vec3 viewer, vec3 point) {
    (void)source;
    float height = sphere_cone_height(viewer);
    if (height == 0.0f)
        return 0.25f / PI;
    vec3 to_viewer = v3_sub(viewer, point);
    float cosine = maxf(v3_dot(point, v3_normalize(to_viewer)), 0.0f);
    return cosine / (2.0f * PI * height * v3_dot(to_viewer, to_viewer));
}

DEVICE_FN near_point sphere_nearest(const hittable *self, vec3 offset, float squared_limit) {
    (void)squared_limit;
    return near_point_at(self, offset, nearest_on_round(self->to_world, offset, ROUND_SPHERE), 0);
}
