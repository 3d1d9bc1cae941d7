// Gives each shape and each placed mesh its surface_record: who it is, and what it looks like.
#pragma once

#include "render/world/state.h"

// Fills the world's `surfaces` and `census`, and uploads them.
bool surfaces_upload(world *w, device *dev, const scene *s, failure *why);
// Whether one of placements [first, end) is a solid that has since been opened or closed, or
// resized among others.
bool surfaces_volumes_differ(world *w, const scene *s, uint32_t first, uint32_t end);
