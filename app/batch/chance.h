// What a batch leaves to chance. It depends on the seed and the input's name alone, so no shard and
// no order of the inputs changes it.
#pragma once

#include "scene/space/view.h"

// Evenly spread over the band of the sphere between two elevations. A view is the same however many
// others there are.
bearing random_bearing(uint32_t seed, const char *name, uint32_t view, const double elevations[2]);

// One of `count`.
uint32_t random_environment(uint32_t seed, const char *name, uint32_t count);
