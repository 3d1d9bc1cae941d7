// Where a picture is seen from, and through what lens.
#pragma once

#include "scene/space/transform.h"

typedef enum projection {
    PROJECTION_PERSPECTIVE,
    PROJECTION_ORTHOGRAPHIC
} projection;

typedef struct camera {
    projection projection;
    dvec3 eye, target;
    dvec3 up;              // zero for the scene's up axis
    double fov;            // vertical, degrees
    double height;         // of an orthographic view, in world units
    double aperture;       // the lens's diameter; 0 is a pinhole
    double focus_distance; // 0 focuses on the target
    // Only a calibrated camera, from a file of cameras, has these.
    double pixel_aspect;     // a pixel's width over its height; 0 is square
    double shift_x, shift_y; // move the frame right and up; 1 is half its width or height
} camera;
