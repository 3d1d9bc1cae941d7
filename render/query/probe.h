// The launch order for a caller's own rays.
#pragma once

#include "render/world/world.h"

// Takes raysmith_rays and gives raysmith_hits. May move the world's origin.
bool world_probe(world *w, device *dev, caller_array rays, size_t count, caller_array hits,
                 failure *why);
