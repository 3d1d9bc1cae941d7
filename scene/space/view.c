#include "scene/space/view.h"

static dvec3 unit_or(dvec3 v, dvec3 fallback) {
    return d3_length(v) > 0 ? d3_normalize(v) : fallback;
}

// Those of a level camera in front of the scene.
static view_axes world_axes(up_axis up) {
    return (view_axes){{1, 0, 0}, upright(d3(0, 1, 0), up), upright(d3(0, 0, -1), up)};
}

view_axes camera_axes(const camera *view, up_axis up) {
    dvec3 world_up = world_axes(up).up, world_ahead = world_axes(up).forward;
    dvec3 forward = unit_or(d3_sub(view->target, view->eye), world_ahead);
    dvec3 right = d3_cross(forward, unit_or(view->up, world_up));
    if (d3_length(right) < 1e-9)
        right = d3_cross(forward, world_up);
    // Straight down or up, as if the camera had tilted there from looking ahead.
    if (d3_length(right) < 1e-9)
        right = d3_cross(forward, d3_scale(world_ahead, -d3_dot(forward, world_up)));
    right = d3_normalize(right);
    return (view_axes){right, d3_cross(right, forward), forward};
}

static double half_height_of(const camera *view) {
    if (view->projection == PROJECTION_FISHEYE)
        return radians(view->fisheye_fov > 0 ? view->fisheye_fov : 180) / 2;
    return view->projection == PROJECTION_ORTHOGRAPHIC ? view->height / 2
                                                       : tan(radians(view->fov) / 2);
}

view_window camera_window(const camera *view, double aspect) {
    if (view->projection == PROJECTION_EQUIRECTANGULAR)
        return (view_window){radians(180), radians(90)};
    double half_height = half_height_of(view);
    double stretch = view->pixel_aspect > 0 ? view->pixel_aspect : 1;
    return (view_window){half_height * aspect * stretch, half_height};
}

calibration camera_calibration(const sized_camera *shown) {
    view_window window = camera_window(&shown->view, (double)shown->width / shown->height);
    double x = shown->width / 2.0, y = shown->height / 2.0;
    double fx = x / window.half_width, fy = y / window.half_height;
    // Some readers want square pixels to the last digit.
    return (calibration){fabs(fx / fy - 1) < 1e-14 ? fy : fx, fy, x * (1 - shown->view.shift_x),
                         y * (1 + shown->view.shift_y)};
}

affine camera_to_world(const camera *view, up_axis up, axes_convention convention) {
    view_axes axes = camera_axes(view, up);
    double flip = convention == AXES_OF_OPENGL ? 1 : -1;
    return (affine){axes.right, d3_scale(axes.up, flip), d3_scale(axes.forward, -flip), view->eye};
}

bearing camera_bearing(const camera *view, up_axis up) {
    view_axes world = world_axes(up);
    dvec3 offset = d3_sub(view->eye, view->target);
    double right = d3_dot(offset, world.right), front = 0 - d3_dot(offset, world.forward);
    double elevation = atan2(d3_dot(offset, world.up), hypot(right, front)) / radians(1);
    if (fabs(elevation) > 90 - 1e-6) { // from straight above, only the camera's roll tells
        dvec3 side = camera_axes(view, up).right;
        right = d3_dot(side, world.forward);
        front = d3_dot(side, world.right);
    }
    return (bearing){atan2(right, front) / radians(1), elevation};
}

void camera_set_bearing(camera *view, up_axis up, bearing wanted) {
    view_axes world = world_axes(up);
    dvec3 offset = d3_scale(world.forward, -camera_distance(view));
    view->eye = d3_add(view->target, d3_turn(offset, world.right, -wanted.elevation));
    view->up = d3(0, 0, 0);
    *view = camera_turned(view, up, wanted.azimuth);
}

camera camera_turned(const camera *view, up_axis up, double degrees) {
    camera turned = *view;
    if (degrees == 0)
        return turned;
    dvec3 axis = world_axes(up).up;
    view_axes axes = camera_axes(view, up);
    turned.eye = d3_add(view->target, d3_turn(d3_sub(view->eye, view->target), axis, degrees));
    // The scene's own up says nothing to a camera that looks along it.
    if (d3_length(view->up) > 0 || d3_length(d3_cross(axes.forward, axis)) < 1e-6)
        turned.up = d3_turn(axes.up, axis, degrees);
    return turned;
}
