// What a film keeps for each pixel, and a figure for each path.
#pragma once

#include "device/data/address.h"
#include "device/math/vector.h"

// Doubles, so that the millionth sample counts as much as the first.
typedef struct ALIGNED(16) film_pixel {
    double sum[3];
    double samples; // their weights
} film_pixel;

// A figure keeps a vec4 for each path: x is the light that reaches the ground, y the light that
// would with nothing in its way, and z one of these, for what the camera saw.
#define MARK_BACKGROUND 0.0f
#define MARK_GROUND 1.0f
#define MARK_OBJECT 2.0f
#define MARK_CATCHER 3.0f

DEVICE_FN bool is_floor(float mark) {
    return mark == MARK_GROUND || mark == MARK_CATCHER;
}

// What a figure keeps besides for a path whose camera ray met a catcher.
typedef struct ALIGNED(16) caught_path {
    vec3 reflectance; // for the light of the thing that it mirrors; zero if there is none
    float mirrored;   // the share of the background that this covers
    vec3 behind;      // the background's radiance
    float shaded;     // the share of it that shadows darken
    vec3 of_splats;   // the light of those that it mirrors
    float unused;
} caught_path;

// And for each path in a world with splats.
typedef struct ALIGNED(16) veiled_path {
    vec3 shadable; // the part of its radiance that shadows darken
    float alpha;   // of its splats
} veiled_path;

// A second film, for figures: sums over a pixel's samples.
typedef struct ALIGNED(16) figure_pixel {
    double objects, ground;  // how many saw each; a catcher counts as ground
    double mirrored;         // and as this, as far as it mirrors something
    double reached, offered; // the light on the ground, as in a mark
    double behind_ground[3]; // the radiance that its shadow darkens
} figure_pixel;

typedef struct film_view {
    DEVICE_PTR(const film_pixel) pixels;
    DEVICE_PTR(const figure_pixel) figure; // null unless there are shadows to catch, or alpha
    uint32_t transparent; // as it is until developing, if it has a background colour
} film_view;
