// Between points of a camera's picture and the world. The picture runs from (0, 0) at its top left
// to (1, 1).
#pragma once

#include "device/data/world.h"
#include "device/math/ray.h"
#include "device/math/sampling.h"

// Right and up from the line of sight.
DEVICE_FN vec2 camera_plane_point(const camera_record *view, vec2 point) {
    return v2((2.0f * point.x - 1.0f) * view->half_width + view->shift_x,
              (1.0f - 2.0f * point.y) * view->half_height + view->shift_y);
}

// These see sideways and behind, so they measure depth and focus along each ray.
DEVICE_FN bool camera_sees_around(const camera_record *view) {
    return view->lens.kind >= LENS_FISHEYE;
}

// The depth of the point that lies `distance` along a camera ray.
DEVICE_FN float camera_depth(const camera_record *view, vec3 direction, float distance) {
    return camera_sees_around(view) ? distance : distance * v3_dot(direction, view->forward);
}

// Moves a ray's start on the lens, and keeps its point at the depth in focus.
DEVICE_FN ray focus_ray(const camera_record *view, ray central, vec3 right, vec3 up, vec2 lens) {
    vec3 on_lens = v3_scale(v3_add_scaled(v3_scale(right, lens.x), up, lens.y), view->lens_radius);
    vec3 direction = v3_add_scaled(central.direction, on_lens, -1.0f / view->focus_distance);
    return ray_make(v3_add(central.origin, on_lens), v3_normalize(direction));
}

// Out of line, so that pinholes spend no registers on it. The direction is zero if there is no ray.
DEVICE_COLD_FN ray camera_bent_ray(const camera_record *view, vec2 on_plane, vec2 lens) {
    vec3 seen;
    if (!lens_direction(&view->lens, v2(on_plane.x, -on_plane.y), &seen))
        return ray_make(view->eye, v3_all(0.0f));
    vec3 across = v3_add_scaled(v3_scale(view->right, seen.x), view->up, -seen.y);
    ray central = ray_make(view->eye, v3_add_scaled(across, view->forward, seen.z));
    if (!camera_sees_around(view))
        return focus_ray(view, central, view->right, view->up, lens);
    mat3 facing = frame_around(v3_normalize(central.direction));
    return focus_ray(view, central, facing.x, facing.y, lens);
}

// `lens` is within the unit disk. False where no ray lands on `point`; `r` is then sound, but means
// nothing.
DEVICE_FN bool camera_ray(const camera_record *view, vec2 point, vec2 lens, ray *r) {
    vec2 on_plane = camera_plane_point(view, point);
    if (view->lens.kind != LENS_PINHOLE) {
        *r = camera_bent_ray(view, on_plane, lens);
        bool exists = !v3_equal(r->direction, v3_all(0.0f));
        r->direction = exists ? r->direction : view->forward;
        return exists;
    }
    vec3 across = v3_add_scaled(v3_scale(view->right, on_plane.x), view->up, on_plane.y);
    ray central = view->orthographic ? ray_make(v3_add(view->eye, across), view->forward)
                                     : ray_make(view->eye, v3_add(view->forward, across));
    *r = focus_ray(view, central, view->right, view->up, lens);
    return true;
}

// Where a point in the device's coordinates is seen through the middle of the lens, which may be
// outside the picture. False if it is behind a pinhole, or past a lens's fold. An orthographic
// camera projects every point.
DEVICE_FN bool camera_project(const camera_record *view, vec3 position, vec2 *point) {
    // By Cramer's rule, since a pinhole's skew slants its axes.
    vec3 offset = v3_sub(position, view->eye), ahead = v3_cross(view->up, view->right);
    vec3 seen =
        v3_scale(v3(v3_dot(offset, v3_cross(view->forward, view->up)),
                    v3_dot(offset, v3_cross(view->forward, view->right)), v3_dot(offset, ahead)),
                 1.0f / v3_dot(view->forward, ahead));
    float depth = view->orthographic ? 1.0f : seen.z;
    vec2 on_plane = v2(seen.x / depth, seen.y / depth);
    bool exists =
        view->lens.kind == LENS_PINHOLE ? depth > 0.0f : lens_project(&view->lens, seen, &on_plane);
    *point = v2(0.5f + 0.5f * (on_plane.x - view->shift_x) / view->half_width,
                0.5f + 0.5f * (on_plane.y + view->shift_y) / view->half_height);
    return exists;
}
