// What all sources of splats share.
#pragma once

#include "scene/model.h"

// What is wrong with that splat, other than its position; NULL if nothing is.
const char *splat_flaw(const mesh *set, size_t index);

// Adds the set, and a material that leaves its colours as they are. Takes over `set`, even on
// failure.
bool model_add_splats(model *loaded, mesh *set, dvec3 origin, failure *why);
