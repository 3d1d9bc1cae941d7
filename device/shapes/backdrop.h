// A photographer's sweep: a floor at y = -1, which curves up into a wall at z = -1. Its front is
// the side that things stand on.
#pragma once

#include "device/shapes/quadric.h"
#include "device/world/hittable.h"

// The curve's axis runs along x, at this y and this z.
#define BACKDROP_AXIS (BACKDROP_BEND - 1.0f)
// Lengths along the sheet: of the wall or the floor, of the curve, and of all three.
#define BACKDROP_FLAT (2.0f - BACKDROP_BEND)
#define BACKDROP_CURVE (0.5f * PI * BACKDROP_BEND)
#define BACKDROP_LENGTH (2.0f * BACKDROP_FLAT + BACKDROP_CURVE)

enum {
    BACKDROP_STRIPS = 16, // of the curve, each searched for a nearest point
    BACKDROP_HALVINGS = 20
};

// Where a ray crosses the sheet, given where it crosses the planes of the floor and the wall, and
// the curve's whole tube. One test chooses between the two, so no ray slips through their seam.
DEVICE_FN float backdrop_crossing(ray r, float at_planes, float at_tube) {
    vec3 flat = ray_at(r, at_planes);
    float t = flat.y < BACKDROP_AXIS && flat.z < BACKDROP_AXIS ? at_tube : at_planes;
    vec3 point = ray_at(r, t);
    return fabsf(point.x) <= 1.0f && point.y <= 1.0f && point.z <= 1.0f ? t : -INFINITY;
}

// Carried on without end, the sheet would bound a convex space, which a ray enters and leaves once.
DEVICE_FN local_hit backdrop_hit(const hittable *self, ray r, float t_min, float t_max) {
    (void)self, (void)t_max;
    vec3 inverse = safe_inverse(r.direction);
    float to_floor = (-1.0f - r.origin.y) * inverse.y, to_wall = (-1.0f - r.origin.z) * inverse.z;
    float near =
        maxf(inverse.y > 0.0f ? to_floor : -INFINITY, inverse.z > 0.0f ? to_wall : -INFINITY);
    float far = minf(inverse.y > 0.0f ? INFINITY : to_floor, inverse.z > 0.0f ? INFINITY : to_wall);
    if (!(near <= far))
        return local_hit_at(INFINITY);
    vec3 from_axis = v3(0.0f, r.origin.y - BACKDROP_AXIS, r.origin.z - BACKDROP_AXIS);
    crossings tube = cross_unit_sphere(
        ray_make(v3_scale(from_axis, 1.0f / BACKDROP_BEND),
                 v3_scale(v3(0.0f, r.direction.y, r.direction.z), 1.0f / BACKDROP_BEND)));
    return first_beyond(backdrop_crossing(r, near, tube.near), backdrop_crossing(r, far, tube.far),
                        t_min);
}

// An image hangs from the top of the wall, and runs on to the front of the floor.
DEVICE_FN local_surface backdrop_surface(const hittable *self, surface_query query) {
    (void)self;
    vec3 near = query.at.point;
    vec3 pivot = v3(near.x, maxf(near.y, BACKDROP_AXIS), maxf(near.z, BACKDROP_AXIS));
    vec3 normal = v3_normalize_or(v3_sub(pivot, near), v3(0.0f, 1.0f, 0.0f));
    float along =
        (1.0f - pivot.y) + BACKDROP_BEND * atan2f(normal.y, normal.z) + (pivot.z - BACKDROP_AXIS);
    return plain_surface(v3_add_scaled(pivot, normal, -BACKDROP_BEND), normal,
                         v2(0.5f + 0.5f * near.x, along / BACKDROP_LENGTH), v3(2.0f, 0.0f, 0.0f),
                         v3_scale(v3(0.0f, -normal.z, normal.y), BACKDROP_LENGTH));
}

// `angle` runs from 0 at the wall to a right angle at the floor.
DEVICE_FN vec3 backdrop_curve_at(float x, float angle) {
    return v3(x, BACKDROP_AXIS - BACKDROP_BEND * sinf(angle),
              BACKDROP_AXIS - BACKDROP_BEND * cosf(angle));
}

// Uniform by area.
DEVICE_FN surface_point backdrop_sample(const emitter *source, vec3 viewer, bits2 u,
                                        const hittable *self) {
    (void)source, (void)viewer, (void)self;
    float past_wall = BACKDROP_LENGTH * bits_to_unit(u.y) - BACKDROP_FLAT;
    float curved = clampf(past_wall, 0.0f, BACKDROP_CURVE);
    vec3 point = backdrop_curve_at(2.0f * bits_to_unit(u.x) - 1.0f, curved / BACKDROP_BEND);
    return shape_point(
        v3_add(point, v3(0.0f, maxf(-past_wall, 0.0f), maxf(past_wall - curved, 0.0f))));
}

DEVICE_FN float backdrop_pdf(const emitter *source, vec3 viewer, vec3 point) {
    (void)source, (void)viewer, (void)point;
    return 0.5f / BACKDROP_LENGTH;
}

// The nearest point of the line that crosses the curve at `angle`.
DEVICE_FN near_point backdrop_nearest_across(const hittable *self, vec3 offset, float angle) {
    vec3 middle = backdrop_curve_at(0.0f, angle), across = self->to_world.x;
    float x =
        v3_dot(v3_sub(offset, mat3_apply(self->to_world, middle)), across) / v3_dot(across, across);
    return near_point_at(self, offset, v3(clampf(x, -1.0f, 1.0f), middle.y, middle.z), 0);
}

// Whether the lines just beyond that one are nearer still.
DEVICE_FN bool backdrop_comes_nearer(const hittable *self, vec3 offset, float angle) {
    vec3 point = mat3_apply(self->to_world, backdrop_nearest_across(self, offset, angle).at.point);
    vec3 onwards = mat3_apply(self->to_world, v3(0.0f, -cosf(angle), sinf(angle)));
    return v3_dot(v3_sub(offset, point), onwards) > 0.0f;
}

// A stretched curve is part of an ellipse, which may come near a point more than once.
DEVICE_FN near_point backdrop_nearest(const hittable *self, vec3 offset, float squared_limit) {
    (void)squared_limit;
    float half = 0.5f * BACKDROP_FLAT, strip = 0.5f * PI / (float)BACKDROP_STRIPS;
    vec3 across = v3(1.0f, 0.0f, 0.0f);
    near_point best = nearer_of(nearest_on_square(self, offset, v3(0.0f, -1.0f, 1.0f - half),
                                                  across, v3(0.0f, 0.0f, half), 0),
                                nearest_on_square(self, offset, v3(0.0f, 1.0f - half, -1.0f),
                                                  across, v3(0.0f, half, 0.0f), 0));
    for (int i = 0; i < BACKDROP_STRIPS; i++) {
        float low = strip * (float)i, high = strip * (float)(i + 1);
        if (!backdrop_comes_nearer(self, offset, low) || backdrop_comes_nearer(self, offset, high))
            continue;
        for (int halving = 0; halving < BACKDROP_HALVINGS; halving++) {
            float middle = 0.5f * (low + high);
            if (backdrop_comes_nearer(self, offset, middle))
                low = middle;
            else
                high = middle;
        }
        best = nearer_of(best, backdrop_nearest_across(self, offset, low));
    }
    return best;
}
