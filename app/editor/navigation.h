// The camera as the mouse sees it: between pixels and the world, and the ways to move about.
#pragma once

#include "scene/animate/cameras.h"
#include "scene/space/view.h"

// A camera and the size of its picture. Pixels count from the top left.
typedef struct viewport {
    camera camera;
    up_axis up;
    view_axes axes;
    double width, height;
} viewport;

typedef struct sight_line {
    dvec3 origin, direction; // the direction advances one unit of depth
} sight_line;

// False behind the camera, and so far to its side that the pixel would not fit an int.
bool viewport_project(const viewport *v, dvec3 point, vec2 *pixel);
sight_line viewport_ray(const viewport *v, vec2 pixel);
// In world units, at the depth of `point`.
double viewport_pixel_size(const viewport *v, dvec3 point);

// False above the plane's horizon.
bool meet_plane(sight_line ray, dvec3 point, dvec3 normal, dvec3 *met);

typedef struct pixel_box {
    vec2 low, high;
} pixel_box;

static inline bool pixel_box_holds(pixel_box box, vec2 at) {
    return at.x >= box.low.x && at.x <= box.high.x && at.y >= box.low.y && at.y <= box.high.y;
}

// False unless all of the box is in front of the camera.
bool viewport_cover(const viewport *v, dbox box, pixel_box *covered);

// Each gives the camera after the move.
camera navigate_orbit(const viewport *v, double right_degrees, double up_degrees);
camera navigate_look(const viewport *v, double right_degrees, double up_degrees);
camera navigate_pan(const viewport *v, vec2 drag);
// Towards `pixel`, which keeps showing the same point at the target's depth.
camera navigate_zoom(const viewport *v, vec2 pixel, double steps);
// `way` is right, up and forward, in distances to the target.
camera navigate_fly(const viewport *v, dvec3 way);
// From the right, from above or from the front, for axes 0, 1 and 2.
camera navigate_side(const viewport *v, int axis);
