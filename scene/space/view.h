// The geometry of a camera's view.
#pragma once

#include "scene/scene.h"

// The turn about x that takes y to that axis.
static inline double up_axis_degrees(up_axis up) {
    return up == UP_Z ? 90 : up == UP_MINUS_Y ? 180 : 0;
}

// Turns a vector of a world with y up by that.
static inline dvec3 upright(dvec3 v, up_axis up) {
    return up == UP_Z ? d3(v.x, 0 - v.z, v.y) : up == UP_MINUS_Y ? d3(v.x, 0 - v.y, 0 - v.z) : v;
}

// A camera, and the size of its picture.
typedef struct sized_camera {
    camera view;
    uint32_t width, height;
} sized_camera;

// From the eye to the target.
static inline double camera_distance(const camera *view) {
    return d3_length(d3_sub(view->target, view->eye));
}

static inline double camera_focus_distance(const camera *view) {
    return view->focus_distance > 0 ? view->focus_distance : camera_distance(view);
}

// The height of what a perspective or orthographic camera sees at that depth.
static inline double camera_height_at(const camera *view, double depth) {
    return view->projection == PROJECTION_ORTHOGRAPHIC ? view->height
                                                       : 2 * tan(radians(view->fov) / 2) * depth;
}

// Unit and at right angles.
typedef struct view_axes {
    dvec3 right, up, forward;
} view_axes;

// Gives sound axes even for a camera that looks straight along its up direction.
view_axes camera_axes(const camera *view, up_axis up);

// Half the extent of a picture of this width over height: at distance 1, or everywhere if the
// camera is orthographic, or in radians for a fisheye or a panorama.
typedef struct view_window {
    double half_width, half_height;
} view_window;

view_window camera_window(const camera *view, double aspect);

// In pixels, from the picture's top left corner.
typedef struct calibration {
    double fx, fy, cx, cy;
} calibration;

calibration camera_calibration(const sized_camera *shown);

typedef enum axes_convention {
    AXES_OF_OPENGL, // y up, looking along -z
    AXES_OF_OPENCV  // y down, looking along z
} axes_convention;

affine camera_to_world(const camera *view, up_axis up, axes_convention convention);

// Where the eye lies as seen from the target, in degrees. Azimuth 0 is the front (+z, or -y if z is
// up) and 90 is +x; elevation 90 is straight above.
typedef struct bearing {
    double azimuth, elevation;
} bearing;

bearing camera_bearing(const camera *view, up_axis up);
// Keeps the target and the distance to it, and levels the camera.
void camera_set_bearing(camera *view, up_axis up, bearing wanted);
// Carries the camera round the vertical through its target, towards a larger azimuth.
camera camera_turned(const camera *view, up_axis up, double degrees);

// Looks at the origin from the front, to the right and a little above.
void camera_look_from_corner(camera *view, up_axis up);

// Aims at the middle of `bounds` and backs away, along the present line of sight, until they fit a
// picture of this width over height.
void camera_frame(camera *view, up_axis up, dbox bounds, double aspect);

// Frames the whole scene with its own camera, by its outline rather than its box, whose empty
// corners would leave a round model small.
void camera_frame_scene(scene *s);
// The same, but far enough away that the scene fits however the camera is then turned.
void camera_frame_turntable(scene *s);
// Likewise from above and below.
void camera_frame_all_round(scene *s);
