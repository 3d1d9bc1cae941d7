// Moves a camera until a scene fills its view.
#include "scene/space/view.h"

#include "scene/space/placement.h"

// The picture is this much wider or taller than what is framed.
#define FRAME_MARGIN 1.08
#define OUTLINE_MARGIN 1.18
#define BALL_MARGIN 1.02

void camera_look_from_corner(camera *view, up_axis up) {
    view->eye = upright(d3(0.55, 0.42, 1), up);
    view->target = d3(0, 0, 0);
}

void camera_frame(camera *view, up_axis up, dbox bounds, double aspect) {
    if (dbox_is_empty(bounds))
        bounds = (dbox){{-1, -1, -1}, {1, 1, 1}};
    dvec3 center = dbox_center(bounds);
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
    dvec3 most = scene_swept_bounds(s, needs).max;
    return fmax(most.x, most.y);
}

// The box to frame. Tells whether it leaves out strays.
static bool find_subject(const scene *s, dbox *bounds) {
    scene still = scene_at_rest(s);
    *bounds = scene_bounds(&still, 0, s->objects.count);
    bool has_strays = scene_leave_out_strays(&still, bounds);
    if (scene_has_time(s) && !has_strays)
        *bounds = scene_swept_bounds(s, affine_identity());
    return has_strays;
}

void camera_frame_scene(scene *s) {
    camera *view = &s->camera;
    double aspect = (double)s->settings.width / s->settings.height;
    dbox bounds;
    bool has_strays = find_subject(s, &bounds);
    camera_frame(view, s->up, bounds, aspect);
    if (has_strays || view->projection != PROJECTION_PERSPECTIVE)
        return;
    view_axes axes = camera_axes(view, s->up);
    double slope = tan(radians(view->fov) / 2) / OUTLINE_MARGIN;
    double distance =
        fmax(distance_to_fit(s, view->target, axes.forward, axes.up, slope),
             distance_to_fit(s, view->target, axes.forward, axes.right, slope * aspect));
    if (distance > 0 && distance < camera_distance(view))
        view->eye = d3_sub(view->target, d3_scale(axes.forward, distance));
}

// The margin covers the azimuths between those that are tried.
void camera_frame_turntable(scene *s) {
    camera first = s->camera;
    double distance = 0, height = 0;
    for (int degrees = 0; degrees < 360; degrees += 45) {
        s->camera = camera_turned(&first, s->up, degrees);
        camera_frame_scene(s);
        distance = fmax(distance, camera_distance(&s->camera));
        height = fmax(height, s->camera.height);
    }
    s->camera.eye =
        d3_sub(s->camera.target, d3_scale(camera_axes(&first, s->up).forward, distance));
    s->camera.up = first.up;
    s->camera.height = height;
}

// Fits the ball around the box.
void camera_frame_all_round(scene *s) {
    camera *view = &s->camera;
    double aspect = (double)s->settings.width / s->settings.height, narrow = fmin(aspect, 1);
    dbox bounds;
    find_subject(s, &bounds);
    camera_frame(view, s->up, bounds, aspect);
    double radius =
        dbox_is_empty(bounds) ? 0 : BALL_MARGIN * d3_length(d3_sub(bounds.max, view->target));
    if (radius == 0)
        return;
    double distance = radius / sin(atan(narrow * tan(radians(view->fov) / 2)));
    view->eye = d3_sub(view->target, d3_scale(camera_axes(view, s->up).forward, distance));
    if (view->projection == PROJECTION_ORTHOGRAPHIC)
        view->height = 2 * radius / narrow;
}
