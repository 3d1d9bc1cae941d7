// Floats are finest near the device's origin, so that goes where most of the work is.
#pragma once

#include "render/world/batch.h"
#include "render/world/state.h"

enum {
    CENTRE_SAMPLES = 32
};

// An origin for up to so many points, which a few strays do not move.
dvec3 origin_among(const dvec3 *points, size_t count);

world_sketch world_get_sketch(world *w, const scene *s);

// The origin for a batch whose cameras, rays or points are at `places`: points or poses. It is the
// sketch's, unless they are far from there and near something else. Waits only if the scene is wide
// or has worlds.
dvec3 world_origin_for(world *w, device *dev, const scene *s, const caller_array *places,
                       uint32_t count, const world_arrays *worlds);
