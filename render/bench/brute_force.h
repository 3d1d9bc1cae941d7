// Checks the BVHs: casts rays against every triangle, point and shape of the world, one by one.
#pragma once

#include "render/world/world.h"

// Gives each ray's nearest distance, or its t_max for a miss, as a ray_hit would.
bool brute_force_cast(const world *w, device *dev, const ray_query *rays, uint32_t count,
                      float *distances, failure *why);
