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
