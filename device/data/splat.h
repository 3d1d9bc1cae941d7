// Gaussian splats: soft ellipsoids of captured colour.
#pragma once

#include "device/math/matrix.h"

enum {
    MOST_SPLAT_DEGREE = 3,
    MOST_SPLAT_TERMS = (MOST_SPLAT_DEGREE + 1) * (MOST_SPLAT_DEGREE + 1)
};

// As Gaussian Splatting's own renderer has them, and so as splats were fitted.
#define LEAST_SPLAT_ALPHA (1.0f / 255.0f)
#define MOST_SPLAT_ALPHA 0.99f
#define FIRST_HARMONIC 0.28209479f // a splat's mean colour is 0.5 plus this times its first term

#define MOST_SPLAT_DEVIATIONS 3.34f // at which an opaque one has faded to the least alpha

typedef struct ALIGNED(16) splat_shape {
    vec4 rotation; // a quaternion of any length but 0, with its real part as w
    vec3 scale;    // standard deviations along its axes
    float opacity; // at its centre
} splat_shape;
static_assert(sizeof(splat_shape) == 32, "shared by host and device");

// The terms of spherical harmonics up to that degree. Each is a colour, in display values.
DEVICE_FN uint32_t splat_term_count(uint32_t degree) {
    return (degree + 1) * (degree + 1);
}

// On the device, each splat's terms are padded to so many vec4s, which are quicker to load.
DEVICE_FN uint32_t splat_term_vectors(uint32_t degree) {
    return (3 * splat_term_count(degree) + 3) / 4;
}
