// How real lenses map directions to the image plane, and back. The axes are OpenCV's: x right,
// y down and z forward. The plane is the one that a camera's K then scales to pixels.
#pragma once

#include "device/math/vector.h"

typedef enum lens_kind {
    LENS_PINHOLE, // needs nothing from this file
    LENS_DISTORTED,
    LENS_FISHEYE,
    LENS_PANORAMA
} lens_kind;

// OpenCV lists them as k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4; a fisheye's as k1 to k4.
enum {
    MOST_COEFFICIENTS = 12,
    FISHEYE_COEFFICIENTS = 4
};
#define MAX_COEFFICIENT 1e6

typedef struct lens_record {
    uint32_t kind;                      // a lens_kind
    float numerator[4], denominator[3]; // of the radial factor, by powers of the radius squared
    float tangential[2], prism[4];
    float reach; // the undistorted radius at which the picture folds back, or the lens ends
    float skew;  // K's, over fx
} lens_record;
static_assert(sizeof(lens_record) == 64, "shared by host and device");

// Where distortion takes a point, and how that changes with the point's x and y.
typedef struct bent_point {
    vec2 at, by_x, by_y;
    bool is_seen; // before any fold
} bent_point;

typedef struct radial_factor {
    float value, slope; // by the radius squared
    bool spreads;       // a larger radius still lands further out
} radial_factor;

DEVICE_FN radial_factor lens_radial_factor(const lens_record *lens, float r2) {
    const float *n = lens->numerator, *d = lens->denominator;
    float above = 1.0f + r2 * (n[0] + r2 * (n[1] + r2 * (n[2] + r2 * n[3])));
    float below = 1.0f + r2 * (d[0] + r2 * (d[1] + r2 * d[2]));
    float above_slope = n[0] + r2 * (2.0f * n[1] + r2 * (3.0f * n[2] + r2 * 4.0f * n[3]));
    float below_slope = d[0] + r2 * (2.0f * d[1] + r2 * 3.0f * d[2]);
    radial_factor factor;
    factor.value = above / below;
    factor.slope = (above_slope - factor.value * below_slope) / below;
    factor.spreads = below > 0.0f && factor.value + 2.0f * r2 * factor.slope > 0.0f;
    return factor;
}

DEVICE_FN float bent_area(bent_point bent) {
    return bent.by_x.x * bent.by_y.y - bent.by_y.x * bent.by_x.y;
}

DEVICE_FN bent_point lens_distort(const lens_record *lens, vec2 point) {
    const float *p = lens->tangential, *s = lens->prism;
    float x = point.x, y = point.y, r2 = x * x + y * y;
    radial_factor radial = lens_radial_factor(lens, r2);
    float shear = 2.0f * (p[0] * y + p[1] * x), scale = radial.value + shear;
    // Twice the derivatives by r2, of all that depends on it.
    float grow_x = 2.0f * (x * radial.slope + p[1] + s[0] + 2.0f * s[1] * r2);
    float grow_y = 2.0f * (y * radial.slope + p[0] + s[2] + 2.0f * s[3] * r2);
    bent_point bent;
    bent.at =
        v2(x * scale + r2 * (p[1] + s[0] + s[1] * r2), y * scale + r2 * (p[0] + s[2] + s[3] * r2));
    bent.by_x = v2(scale + x * (grow_x + 2.0f * p[1]), x * grow_y + 2.0f * p[1] * y);
    bent.by_y = v2(y * grow_x + 2.0f * p[0] * x, scale + y * (grow_y + 2.0f * p[0]));
    bent.is_seen = r2 <= square(lens->reach) && bent_area(bent) > 0.0f;
    return bent;
}

// Newton's method from the centre. A step that does not help, or crosses a fold, is halved, so it
// finds the one point that the lens really shows there, or none.
DEVICE_FN bool lens_undistort(const lens_record *lens, vec2 target, vec2 *point) {
    float size = fabsf(target.x) + fabsf(target.y), error = size;
    vec2 at = v2(0.0f, 0.0f), step = target;
    for (int tries = 0; tries < 64; tries++) {
        if (fabsf(step.x) + fabsf(step.y) <= 0x1p-23f * (fabsf(at.x) + fabsf(at.y)))
            break;
        vec2 next = v2(at.x + step.x, at.y + step.y);
        bent_point bent = lens_distort(lens, next);
        vec2 miss = v2(target.x - bent.at.x, target.y - bent.at.y);
        if (!(bent.is_seen && fabsf(miss.x) + fabsf(miss.y) < error)) {
            step = v2(0.5f * step.x, 0.5f * step.y);
            continue;
        }
        at = next;
        error = fabsf(miss.x) + fabsf(miss.y);
        step = v2((miss.x * bent.by_y.y - miss.y * bent.by_y.x) / bent_area(bent),
                  (miss.y * bent.by_x.x - miss.x * bent.by_x.y) / bent_area(bent));
    }
    *point = at;
    return error <= 0x1p-18f * size;
}

// Goes out from the axis by equal angles, and then by halving ones.
DEVICE_FN float lens_find_reach(const lens_record *lens) {
    bool is_fisheye = lens->kind == LENS_FISHEYE;
    float widest = is_fisheye ? PI : 0.4995f * PI, angle = 0.0f, reach = 0.0f;
    for (float step = widest / 256.0f; step > 1e-6f;) {
        float radius = is_fisheye ? angle + step : tanf(angle + step);
        if (angle + step <= widest && lens_radial_factor(lens, square(radius)).spreads) {
            angle += step;
            reach = radius;
        } else {
            step *= 0.5f;
        }
    }
    return reach;
}

// LENS_PINHOLE and LENS_DISTORTED are told apart by the coefficients, whichever `kind` says.
DEVICE_FN lens_record lens_create(uint32_t kind, const double listed[MOST_COEFFICIENTS]) {
    lens_record lens;
    memset(&lens, 0, sizeof lens);
    bool distorts = false;
    for (int i = 0; i < MOST_COEFFICIENTS; i++)
        distorts |= listed[i] != 0.0;
    lens.kind = kind >= LENS_FISHEYE ? kind : (uint32_t)(distorts ? LENS_DISTORTED : LENS_PINHOLE);
    if (lens.kind == LENS_PINHOLE || lens.kind == LENS_PANORAMA)
        return lens;
    for (int i = 0; i < 4; i++) {
        lens.numerator[i] = (float)listed[i];
        lens.prism[i] = (float)listed[8 + i];
    }
    if (lens.kind == LENS_DISTORTED) {
        lens.tangential[0] = (float)listed[2];
        lens.tangential[1] = (float)listed[3];
        lens.numerator[2] = (float)listed[4];
        lens.numerator[3] = 0.0f;
        for (int i = 0; i < 3; i++)
            lens.denominator[i] = (float)listed[5 + i];
    }
    lens.reach = lens_find_reach(&lens);
    return lens;
}

// The direction that lands on `point`; false if none does. A distorted pinhole's has a z of 1, and
// the others' are unit vectors.
DEVICE_FN bool lens_direction(const lens_record *lens, vec2 point, vec3 *direction) {
    if (lens->kind == LENS_PANORAMA) {
        float ring = cosf(point.y);
        *direction = v3(ring * sinf(point.x), sinf(point.y), ring * cosf(point.x));
        return true;
    }
    vec2 ideal;
    bool found = lens_undistort(lens, v2(point.x - lens->skew * point.y, point.y), &ideal);
    *direction = v3(ideal.x, ideal.y, 1.0f);
    float angle = sqrtf(square(ideal.x) + square(ideal.y));
    if (lens->kind == LENS_FISHEYE && angle > 0.0f) {
        float scale = sinf(angle) / angle;
        *direction = v3(scale * ideal.x, scale * ideal.y, cosf(angle));
    }
    return found;
}

// Where a direction of any length lands; false if nowhere.
DEVICE_FN bool lens_project(const lens_record *lens, vec3 direction, vec2 *point) {
    vec3 d = v3_normalize(direction);
    if (lens->kind == LENS_PANORAMA) {
        *point = v2(atan2f(d.x, d.z), atan2f(d.y, sqrtf(square(d.x) + square(d.z))));
        return v3_largest(v3_abs(direction)) > 0.0f;
    }
    float aside = sqrtf(square(d.x) + square(d.y));
    bool by_angle = lens->kind == LENS_FISHEYE && aside > 0.0f;
    float scale = by_angle ? atan2f(aside, d.z) / aside : 1.0f / d.z;
    bent_point bent = lens_distort(lens, v2(scale * d.x, scale * d.y));
    *point = v2(bent.at.x + lens->skew * bent.at.y, bent.at.y);
    return scale > 0.0f && bent.is_seen;
}
