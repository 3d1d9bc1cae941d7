// Choices of what a picture shows.
#pragma once

#include "device/math/vector.h"

typedef enum tonemap {
    TONEMAP_NEUTRAL, // Khronos PBR Neutral
    TONEMAP_ACES,
    TONEMAP_REINHARD,
    TONEMAP_NONE, // clips at white
    TONEMAP_COUNT
} tonemap;

typedef enum view_mode {
    VIEW_SHADED,
    VIEW_NORMALS,
    VIEW_ALBEDO,
    VIEW_DEPTH,
    VIEW_BVH_COST,
    VIEW_MODE_COUNT
} view_mode;

// What tells a denoiser detail from noise: means over a pixel's samples.
typedef struct guide_pixel {
    vec3 albedo, normal;
    float coverage; // the share that met an object
} guide_pixel;
static_assert(sizeof(guide_pixel) == 28, "shared by host and device");
