// Floats are finest near the device's origin, so that goes where most of the work is.
#pragma once

#include "render/world/state.h"

enum {
    CENTRE_SAMPLES = 32
};

// An origin for up to so many points, which a few strays do not move.
dvec3 origin_among(const dvec3 *points, size_t count);

// From a few of the world's shapes and meshes, so that it costs nothing however many there are.
typedef struct world_sketch {
    dvec3 origin;
    dbox bounds; // may leave some things out
} world_sketch;

world_sketch world_draw_sketch(const world *w, const scene *s);
