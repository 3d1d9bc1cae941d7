// Where a picture is seen from, and through what lens.
#pragma once

#include "scene/space/transform.h"

typedef enum projection {
    PROJECTION_PERSPECTIVE,
    PROJECTION_ORTHOGRAPHIC,
    PROJECTION_FISHEYE,        // OpenCV's
    PROJECTION_EQUIRECTANGULAR // the whole sphere
} projection;

// By OpenCV's names, from k1, p1 and s1 on. A fisheye has only k1 to k4.
typedef struct distortion {
    double k[6], p[2], s[4];
} distortion;

typedef struct camera {
    projection projection;
    dvec3 eye, target;
    dvec3 up;              // zero for the scene's up axis
    double fov;            // vertical, degrees
    double fisheye_fov;    // likewise, before distortion; 0 is 180
    double height;         // of an orthographic view, in world units
    double aperture;       // the lens's diameter; 0 is a pinhole
    double focus_distance; // 0 focuses on the target
    distortion distortion;
    // Only a calibrated camera, from a file of cameras, has these.
    double pixel_aspect;     // a pixel's width over its height; 0 is square
    double shift_x, shift_y; // move the frame right and up; 1 is half its width or height
} camera;
