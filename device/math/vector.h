// Scalars and small vectors, passed by value. A colour is a vec3 of linear Rec. 709 RGB.
#pragma once

#include "device/math/compat.h"

#define PI 3.14159265358979323846f

typedef struct vec2 {
    float x, y;
} vec2;

typedef struct vec3 {
    float x, y, z;
} vec3;

typedef struct ALIGNED(16) vec4 {
    float x, y, z, w;
} vec4;

DEVICE_FN uint32_t minu(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}
DEVICE_FN uint32_t maxu(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}
DEVICE_FN float clampf(float value, float low, float high) {
    return minf(maxf(value, low), high);
}
DEVICE_FN float lerpf(float a, float b, float t) {
    return a + (b - a) * t;
}
DEVICE_FN float square(float value) {
    return value * value;
}
DEVICE_FN float safe_sqrt(float value) {
    return sqrtf(maxf(value, 0.0f));
}

DEVICE_FN vec2 v2(float x, float y) {
    vec2 v = {x, y};
    return v;
}
DEVICE_FN vec3 v3(float x, float y, float z) {
    vec3 v = {x, y, z};
    return v;
}
DEVICE_FN vec4 v4(float x, float y, float z, float w) {
    vec4 v = {x, y, z, w};
    return v;
}
DEVICE_FN vec3 v3_all(float value) {
    return v3(value, value, value);
}
DEVICE_FN vec3 v4_xyz(vec4 v) {
    return v3(v.x, v.y, v.z);
}
DEVICE_FN vec3 axis_vector(uint32_t axis, float length) {
    return v3(axis == 0 ? length : 0.0f, axis == 1 ? length : 0.0f, axis == 2 ? length : 0.0f);
}
DEVICE_FN float v3_axis(vec3 v, uint32_t axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

DEVICE_FN vec3 v3_add(vec3 a, vec3 b) {
    return v3(a.x + b.x, a.y + b.y, a.z + b.z);
}
DEVICE_FN vec3 v3_sub(vec3 a, vec3 b) {
    return v3(a.x - b.x, a.y - b.y, a.z - b.z);
}
DEVICE_FN vec3 v3_mul(vec3 a, vec3 b) {
    return v3(a.x * b.x, a.y * b.y, a.z * b.z);
}
DEVICE_FN vec3 v3_scale(vec3 v, float factor) {
    return v3(v.x * factor, v.y * factor, v.z * factor);
}
// a + b * factor
DEVICE_FN vec3 v3_add_scaled(vec3 a, vec3 b, float factor) {
    return v3(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
}
DEVICE_FN vec3 v3_product_plus(vec3 a, vec3 b, vec3 c) {
    return v3(product_plus(a.x, b.x, c.x), product_plus(a.y, b.y, c.y),
              product_plus(a.z, b.z, c.z));
}
DEVICE_FN vec3 v3_negate(vec3 v) {
    return v3(-v.x, -v.y, -v.z);
}
DEVICE_FN vec3 v3_abs(vec3 v) {
    return v3(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}
DEVICE_FN vec3 v3_min(vec3 a, vec3 b) {
    return v3(minf(a.x, b.x), minf(a.y, b.y), minf(a.z, b.z));
}
DEVICE_FN vec3 v3_max(vec3 a, vec3 b) {
    return v3(maxf(a.x, b.x), maxf(a.y, b.y), maxf(a.z, b.z));
}
DEVICE_FN vec3 v3_lerp(vec3 a, vec3 b, float t) {
    return v3_add_scaled(a, v3_sub(b, a), t);
}
DEVICE_FN float v3_largest(vec3 v) {
    return maxf(v.x, maxf(v.y, v.z));
}
DEVICE_FN float v3_smallest(vec3 v) {
    return minf(v.x, minf(v.y, v.z));
}
DEVICE_FN uint32_t v3_largest_axis(vec3 v) {
    return v.x > maxf(v.y, v.z) ? 0 : v.y > v.z ? 1 : 2;
}
DEVICE_FN float v3_mean(vec3 v) {
    return (v.x + v.y + v.z) * (1.0f / 3.0f);
}
DEVICE_FN bool v3_equal(vec3 a, vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
DEVICE_FN bool v3_is_finite(vec3 v) {
    return fabsf(v.x) < INFINITY && fabsf(v.y) < INFINITY && fabsf(v.z) < INFINITY;
}

DEVICE_FN float v3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
DEVICE_FN vec3 v3_cross(vec3 a, vec3 b) {
    return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
// The part of `v` that is at a right angle to a unit vector.
DEVICE_FN vec3 v3_across(vec3 v, vec3 unit) {
    return v3_add_scaled(v, unit, -v3_dot(v, unit));
}
// Of a triangle with its corners in these unit directions (van Oosterom and Strackee 1983).
DEVICE_FN float signed_solid_angle(vec3 a, vec3 b, vec3 c) {
    float volume = v3_dot(a, v3_cross(v3_sub(b, a), v3_sub(c, a)));
    return 2.0f * atan2f(volume, 1.0f + v3_dot(a, b) + v3_dot(b, c) + v3_dot(c, a));
}
DEVICE_FN float v3_length(vec3 v) {
    return sqrtf(v3_dot(v, v));
}
DEVICE_FN vec3 v3_normalize(vec3 v) {
    return v3_scale(v, 1.0f / v3_length(v));
}
// Normalises a vector of any magnitude. A zero or non-finite one gives `fallback`.
DEVICE_FN vec3 v3_normalize_or(vec3 v, vec3 fallback) {
    float largest = v3_largest(v3_abs(v));
    if (!(largest > 1e-37f && largest < 1e37f))
        return fallback;
    return v3_normalize(v3_scale(v, 1.0f / largest));
}

// These two round alike in every kernel, whatever its compiler would fuse.
DEVICE_FN float steady_dot(vec3 a, vec3 b) {
    return product_plus(a.z, b.z, product_plus(a.y, b.y, product(a.x, b.x)));
}
DEVICE_FN vec3 steady_normalize(vec3 v) {
    float inverse = 1.0f / sqrtf(steady_dot(v, v));
    return v3(product(v.x, inverse), product(v.y, inverse), product(v.z, inverse));
}

DEVICE_FN float luminance(vec3 color) {
    return 0.2126f * color.x + 0.7152f * color.y + 0.0722f * color.z;
}
DEVICE_FN float srgb_to_linear(float value) {
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}
DEVICE_FN float linear_to_srgb(float value) {
    return value <= 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1.0f / 2.4f) - 0.055f;
}
DEVICE_FN vec3 display_to_linear(vec3 shown) {
    return v3(srgb_to_linear(shown.x), srgb_to_linear(shown.y), srgb_to_linear(shown.z));
}
DEVICE_FN vec3 linear_to_display(vec3 light) {
    return v3(linear_to_srgb(light.x), linear_to_srgb(light.y), linear_to_srgb(light.z));
}
