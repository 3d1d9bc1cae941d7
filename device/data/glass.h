// What paths and shadow rays keep track of in a world that has glass.
#pragma once

#include "device/data/material.h"

enum {
    MOST_MEDIA = 4,
    MOST_PASSES = 8 // surfaces of clear glass between a point and a light that it aims at
};

// The solids that a ray is inside, as indices of surfaces: the smallest first, then NO_INDEX. Where
// solids overlap, the smallest fills the space.
typedef struct ALIGNED(16) media {
    uint32_t solids[MOST_MEDIA];
} media;

// The part of a path's state that only glass needs. It stays in one place, out of the queues.
typedef struct ALIGNED(16) glass_trail {
    media inside;        // unless the path's `medium` is NO_INDEX
    media shadow_inside; // where its shadow ray starts, if that is `in_medium`
    // While the path has `passes`: the ray that it scattered, as far as the first glass.
    vec3 origin, to_glass;
} glass_trail;

#define AIMED_AT_SKY 0x7fffffffu

// What a shadow ray needs in order to go on through glass.
typedef struct ALIGNED(16) shadow_aim {
    vec3 carried;        // gained for each unit of radiance found; of a point or a sun, all of it
    uint32_t light : 31; // an emitter, or AIMED_AT_SKY
    uint32_t in_medium : 1;
} shadow_aim;
static_assert(sizeof(shadow_aim) == 16, "shared by host and device");

// Whether a surface of it has an interior, which bends and absorbs light.
DEVICE_FN bool material_is_solid_glass(const material *m) {
    return (m->transmission > 0.0f && !(m->flags & MATERIAL_THIN)) || (m->flags & MATERIAL_WAXY);
}
