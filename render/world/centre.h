// Floats are finest near the device's origin, so that goes where most of the work is.
#pragma once

#include "render/world/state.h"

enum {
    CENTRE_SAMPLES = 32
};

// An origin for up to so many points, which a few strays do not move.
dvec3 origin_among(const dvec3 *points, size_t count);

world_sketch world_get_sketch(world *w, const scene *s);
