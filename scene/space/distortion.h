// A lens's coefficients, as OpenCV lists them: k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4; or a
// fisheye's k1 to k4.
#pragma once

#include "device/data/failure.h"
#include "device/math/lens.h"
#include "scene/camera.h"

typedef struct coefficient_list {
    double values[MOST_COEFFICIENTS]; // zero past `count`
    size_t count;
} coefficient_list;

// The shortest of OpenCV's lists that will do; empty if the camera does not distort.
coefficient_list camera_coefficients(const camera *view);
// Takes as many as the camera's projection has.
void camera_set_coefficients(camera *view, const double values[MOST_COEFFICIENTS]);
// Whether OpenCV has a list of that length. Fails with `code` and the cause alone.
bool check_coefficient_count(projection kind, size_t count, status code, failure *why);

// Whether it is more than a pinhole or an orthographic camera, which are all that version 1 of any
// file holds.
bool camera_bends_rays(const camera *view);
