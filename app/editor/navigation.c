#include "app/editor/navigation.h"

#define STEEPEST_DEGREES 89.9
#define ZOOM_PER_STEP 0.87

static bool is_orthographic(const viewport *v) {
    return v->camera.projection == PROJECTION_ORTHOGRAPHIC;
}

double viewport_pixel_size(const viewport *v, dvec3 point) {
    double depth = d3_dot(d3_sub(point, v->camera.eye), v->axes.forward);
    return camera_height_at(&v->camera, depth) / v->height;
}

bool viewport_project(const viewport *v, dvec3 point, vec2 *pixel) {
    double size = viewport_pixel_size(v, point);
    if (!(size > 0))
        return false;
    dvec3 offset = d3_sub(point, v->camera.eye);
    double right = d3_dot(offset, v->axes.right) / size, up = d3_dot(offset, v->axes.up) / size;
    if (!(fabs(right) + fabs(up) < 1e8))
        return false;
    *pixel = v2((float)(v->width / 2 + right), (float)(v->height / 2 - up));
    return true;
}

static dvec3 across_view(const viewport *v, double right, double down, double pixel_size) {
    return d3_sub(d3_scale(v->axes.right, right * pixel_size),
                  d3_scale(v->axes.up, down * pixel_size));
}

sight_line viewport_ray(const viewport *v, vec2 pixel) {
    double size = viewport_pixel_size(v, d3_add(v->camera.eye, v->axes.forward));
    dvec3 offset = across_view(v, pixel.x - v->width / 2, pixel.y - v->height / 2, size);
    return is_orthographic(v) ? (sight_line){d3_add(v->camera.eye, offset), v->axes.forward}
                              : (sight_line){v->camera.eye, d3_add(v->axes.forward, offset)};
}

bool meet_plane(sight_line ray, dvec3 point, dvec3 normal, dvec3 *met) {
    double depth = d3_dot(d3_sub(point, ray.origin), normal) / d3_dot(ray.direction, normal);
    double own_depth = d3_length(d3_sub(point, ray.origin));
    *met = d3_add(ray.origin, d3_scale(ray.direction, depth));
    return depth > 0 && depth < 1000 * own_depth;
}

bool viewport_cover(const viewport *v, dbox box, pixel_box *covered) {
    *covered = (pixel_box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (unsigned corner = 0; corner < 8; corner++) {
        vec2 at;
        if (!viewport_project(v, dbox_corner(box, corner), &at))
            return false;
        *covered = (pixel_box){v2(minf(covered->low.x, at.x), minf(covered->low.y, at.y)),
                               v2(maxf(covered->high.x, at.x), maxf(covered->high.y, at.y))};
    }
    return true;
}

// The line from eye to target after turning. Stops short of the poles, so the horizon stays level.
static dvec3 turned_sight(const viewport *v, double right_degrees, double up_degrees) {
    dvec3 pole = upright(d3(0, 1, 0), v->up);
    dvec3 level_right = d3_cross(v->axes.forward, pole);
    level_right = d3_length(level_right) > 1e-9 ? d3_normalize(level_right) : v->axes.right;
    double pitch = asin(fmax(-1, fmin(1, d3_dot(v->axes.forward, pole)))) * 180 / M_PI;
    double tilt = fmax(-STEEPEST_DEGREES, fmin(STEEPEST_DEGREES, pitch + up_degrees)) - pitch;
    dvec3 sight = d3_turn(d3_sub(v->camera.target, v->camera.eye), level_right, tilt);
    return d3_turn(sight, pole, -right_degrees);
}

camera navigate_orbit(const viewport *v, double right_degrees, double up_degrees) {
    camera moved = v->camera;
    moved.eye = d3_sub(moved.target, turned_sight(v, right_degrees, up_degrees));
    moved.up = d3(0, 0, 0);
    return moved;
}

camera navigate_look(const viewport *v, double right_degrees, double up_degrees) {
    camera moved = v->camera;
    moved.target = d3_add(moved.eye, turned_sight(v, right_degrees, up_degrees));
    moved.up = d3(0, 0, 0);
    return moved;
}

static camera shifted(camera view, dvec3 offset) {
    view.eye = d3_add(view.eye, offset);
    view.target = d3_add(view.target, offset);
    return view;
}

camera navigate_pan(const viewport *v, vec2 drag) {
    double size = viewport_pixel_size(v, v->camera.target);
    return shifted(v->camera, across_view(v, -drag.x, -drag.y, size));
}

camera navigate_zoom(const viewport *v, vec2 pixel, double steps) {
    camera moved = v->camera;
    double factor = pow(ZOOM_PER_STEP, steps), distance = camera_distance(&moved);
    double extent = factor * (is_orthographic(v) ? moved.height : distance);
    // Any nearer, and the eye and target would round to one point.
    if (steps > 0 ? extent < 1e-9 * (1 + d3_length(moved.target)) : extent > 1e12)
        return moved;
    double size = viewport_pixel_size(v, moved.target) * (1 - factor);
    if (is_orthographic(v))
        moved.height = extent;
    else
        moved.eye = d3_sub(moved.target, d3_scale(v->axes.forward, extent));
    return shifted(moved, across_view(v, pixel.x - v->width / 2, pixel.y - v->height / 2, size));
}

camera navigate_fly(const viewport *v, dvec3 way) {
    affine axes = {v->axes.right, upright(d3(0, 1, 0), v->up), v->axes.forward, d3(0, 0, 0)};
    return shifted(v->camera, d3_scale(affine_vector(axes, way), camera_distance(&v->camera)));
}

camera navigate_side(const viewport *v, int axis) {
    camera moved = v->camera;
    dvec3 side = upright(d3(axis == 0, axis == 1, axis == 2), v->up);
    moved.eye = d3_add(moved.target, d3_scale(side, camera_distance(&moved)));
    moved.up = d3(0, 0, 0);
    return moved;
}
