// The geometry of a camera's view.
#pragma once

#include "scene/scene.h"

// Unit and at right angles.
typedef struct view_axes {
    dvec3 right, up, forward;
} view_axes;

// Gives sound axes even for a camera that looks straight along its up direction.
view_axes camera_axes(const camera *view, up_axis up);

// Aims at the middle of `bounds` and backs away, along the present line of sight, until they fit a
// picture of this width over height.
void camera_frame(camera *view, up_axis up, dbox bounds, double aspect);

// Frames the whole scene with its own camera, by its outline rather than its box, whose empty
// corners would leave a round model small.
void camera_frame_scene(scene *s);
