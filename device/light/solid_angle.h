// Spreads the samples of a large or near triangle evenly over the directions in which it is seen
// (Arvo 1995). By area, a few land very close to the viewer and weigh without bound.
#pragma once

#include "device/world/surface.h"

// A triangle is near when its area is more than this times its distance squared.
#define NEAR_AREA 0.25f
// Below this solid angle, floats are too coarse for the method.
#define LEAST_SOLID_ANGLE 0.01f

typedef struct seen_triangle {
    triangle local;
    triangle from_viewer; // in the world's axes
    vec3 a, b, c;         // unit vectors to its corners
    float area, solid_angle;
} seen_triangle;

// The triangle of a mesh, or the half of a quad, that a point is on.
DEVICE_FN triangle facet_at(const hittable *object, surface_point at) {
    if (object->table == &mesh_table)
        return leaf_triangle(object, at.primitive);
    float side = at.point.x + at.point.z < 0.0f ? -1.0f : 1.0f;
    triangle half = {v3(side, 0.0f, side), v3(-2.0f * side, 0.0f, 0.0f),
                     v3(0.0f, 0.0f, -2.0f * side)};
    return half;
}

// False if the point is to be sampled by area.
DEVICE_FN bool see_triangle(const hittable *object, surface_point at, vec3 viewer,
                            seen_triangle *seen) {
    if (object->table != &mesh_table && object->table != &quad_table)
        return false;
    seen->local = facet_at(object, at);
    mat3 m = object->to_world;
    triangle t = {v3_add(mat3_apply(m, seen->local.a), v3_sub(object->position, viewer)),
                  mat3_apply(m, seen->local.ab), mat3_apply(m, seen->local.ac)};
    vec3 middle = triangle_point(t, v2(1.0f / 3.0f, 1.0f / 3.0f));
    seen->from_viewer = t;
    seen->area = 0.5f * v3_length(v3_cross(t.ab, t.ac));
    if (!(seen->area > NEAR_AREA * v3_dot(middle, middle)))
        return false;
    vec3 a = v3_normalize(t.a), b = v3_normalize(v3_add(t.a, t.ab));
    vec3 c = v3_normalize(v3_add(t.a, t.ac));
    seen->a = a, seen->b = b, seen->c = c;
    seen->solid_angle = fabsf(signed_solid_angle(a, b, c));
    return seen->solid_angle > LEAST_SOLID_ANGLE;
}

// The unit vector at a right angle to `from`, on the way to `to`.
DEVICE_FN vec3 heading(vec3 from, vec3 to) {
    return v3_normalize_or(v3_across(to, from), to);
}

// First moves c towards a until the solid angle is u.x of the whole, and then goes from b to there.
DEVICE_FN vec3 sample_spherical_triangle(const seen_triangle *seen, vec2 u) {
    vec3 a = seen->a, b = seen->b, onwards = heading(a, seen->c);
    float half_angle = 0.5f * u.x * seen->solid_angle, sine = sinf(half_angle);
    // The tangent of half the arc from a is rise / run.
    float rise = (1.0f + v3_dot(a, b)) * sine;
    float run =
        fabsf(v3_dot(v3_cross(a, b), onwards)) * cosf(half_angle) - v3_dot(b, onwards) * sine;
    vec3 c = v3_normalize_or(
        v3_add_scaled(v3_scale(a, square(run) - square(rise)), onwards, 2.0f * rise * run), a);
    float drop = u.y * (1.0f - v3_dot(b, c));
    return v3_add_scaled(v3_scale(b, 1.0f - drop), heading(b, c), safe_sqrt(drop * (2.0f - drop)));
}

// Takes a point that was drawn by area, and recovers from it the numbers that drew it.
DEVICE_FN surface_point spread_by_solid_angle(const seen_triangle *seen, surface_point at) {
    vec2 drawn = locate_on_triangle(seen->local, at.point).weights;
    float root = drawn.x + drawn.y;
    vec3 direction =
        sample_spherical_triangle(seen, v2(square(root), drawn.y / maxf(root, 1e-20f)));
    triangle t = seen->from_viewer;
    vec3 normal = v3_normalize(v3_cross(t.ab, t.ac));
    vec3 point = v3_scale(direction, v3_dot(t.a, normal) / v3_dot(direction, normal));
    at.point = triangle_point(seen->local, locate_on_triangle(t, point).weights);
    return at;
}
