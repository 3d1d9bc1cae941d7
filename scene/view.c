#include "scene/view.h"

#include "scene/placement.h"

// The picture is this much wider or taller than what is framed.
#define FRAME_MARGIN 1.08
#define OUTLINE_MARGIN 1.18

static dvec3 unit_or(dvec3 v, dvec3 fallback) {
    return d3_length(v) > 0 ? d3_normalize(v) : fallback;
}

// Those of a level camera in front of the scene.
static view_axes world_axes(up_axis up) {
    return up == UP_Z ? (view_axes){{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}
                      : (view_axes){{1, 0, 0}, {0, 1, 0}, {0, 0, -1}};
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

view_window camera_window(const camera *view, double aspect) {
    bool orthographic = view->projection == PROJECTION_ORTHOGRAPHIC;
    double half_height = orthographic ? view->height / 2 : tan(radians(view->fov) / 2);
    double stretch = view->pixel_aspect > 0 ? view->pixel_aspect : 1;
    return (view_window){half_height * aspect * stretch, half_height};
}

// Counter-clockwise about a unit axis.
static dvec3 turn(dvec3 v, dvec3 axis, double degrees) {
    dvec3 along = d3_scale(axis, d3_dot(v, axis));
    return d3_add(along, d3_add(d3_scale(d3_sub(v, along), cos(radians(degrees))),
                                d3_scale(d3_cross(axis, v), sin(radians(degrees)))));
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
    dvec3 offset = d3_scale(world.forward, -d3_length(d3_sub(view->eye, view->target)));
    view->eye = d3_add(view->target, turn(offset, world.right, -wanted.elevation));
    view->up = d3(0, 0, 0);
    *view = camera_turned(view, up, wanted.azimuth);
}

camera camera_turned(const camera *view, up_axis up, double degrees) {
    camera turned = *view;
    if (degrees == 0)
        return turned;
    dvec3 axis = world_axes(up).up;
    view_axes axes = camera_axes(view, up);
    turned.eye = d3_add(view->target, turn(d3_sub(view->eye, view->target), axis, degrees));
    // The scene's own up says nothing to a camera that looks along it.
    if (d3_length(view->up) > 0 || d3_length(d3_cross(axes.forward, axis)) < 1e-6)
        turned.up = turn(axes.up, axis, degrees);
    return turned;
}

void camera_frame(camera *view, up_axis up, dbox bounds, double aspect) {
    if (dbox_is_empty(bounds))
        bounds = (dbox){{-1, -1, -1}, {1, 1, 1}};
    dvec3 center = d3_scale(d3_add(bounds.min, bounds.max), 0.5);
    dvec3 half = d3_sub(bounds.max, center);
    if (d3_length(half) == 0)
        half = d3(1, 1, 1);

    view_axes axes = camera_axes(view, up);
    double slope = tan(radians(view->fov) / 2);
    double distance = 1.05 * d3_length(half), half_height = 1e-3 * d3_length(half);
    for (int i = 0; i < 8; i++) {
        dvec3 corner =
            d3(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
        double needed = FRAME_MARGIN * fmax(fabs(d3_dot(corner, axes.up)),
                                            fabs(d3_dot(corner, axes.right)) / aspect);
        half_height = fmax(half_height, needed);
        distance = fmax(distance, needed / slope - d3_dot(corner, axes.forward));
    }
    view->target = center;
    view->eye = d3_sub(center, d3_scale(axes.forward, distance));
    view->focus_distance = 0;
    if (view->projection == PROJECTION_ORTHOGRAPHIC)
        view->height = 2 * half_height;
}

// How far behind `target` an eye must be for the scene to lie between two opposite sides of its
// view. A point at `offset` from the target needs |offset . side| / slope - offset . forward.
static double distance_to_fit(const scene *s, dvec3 target, dvec3 forward, dvec3 side,
                              double slope) {
    dvec3 a = d3_sub(d3_scale(side, 1 / slope), forward);
    dvec3 b = d3_sub(d3_scale(side, -1 / slope), forward);
    affine needs = {
        {a.x, b.x, 0}, {a.y, b.y, 0}, {a.z, b.z, 0}, {-d3_dot(a, target), -d3_dot(b, target), 0}};
    dvec3 most = scene_bounds_after(s, needs).max;
    return fmax(most.x, most.y);
}

void camera_frame_scene(scene *s) {
    camera *view = &s->camera;
    double aspect = (double)s->settings.width / s->settings.height;
    camera_frame(view, s->up, scene_bounds(s, 0, s->objects.count), aspect);
    if (view->projection != PROJECTION_PERSPECTIVE)
        return;
    view_axes axes = camera_axes(view, s->up);
    double slope = tan(radians(view->fov) / 2) / OUTLINE_MARGIN;
    double distance =
        fmax(distance_to_fit(s, view->target, axes.forward, axes.up, slope),
             distance_to_fit(s, view->target, axes.forward, axes.right, slope * aspect));
    if (distance > 0 && distance < d3_length(d3_sub(view->eye, view->target)))
        view->eye = d3_sub(view->target, d3_scale(axes.forward, distance));
}

// The margin covers the azimuths between those that are tried.
void camera_frame_turntable(scene *s) {
    camera first = s->camera;
    double distance = 0, height = 0;
    for (int degrees = 0; degrees < 360; degrees += 45) {
        s->camera = camera_turned(&first, s->up, degrees);
        camera_frame_scene(s);
        distance = fmax(distance, d3_length(d3_sub(s->camera.eye, s->camera.target)));
        height = fmax(height, s->camera.height);
    }
    s->camera.eye =
        d3_sub(s->camera.target, d3_scale(camera_axes(&first, s->up).forward, distance));
    s->camera.up = first.up;
    s->camera.height = height;
}
