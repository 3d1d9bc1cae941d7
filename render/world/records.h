// Turns the layout into the plain records from which create_world constructs hittables.
#pragma once

#include "render/world/state.h"

// Fills the world's `surfaces`, and uploads them.
bool records_upload_surfaces(world *w, device *dev, const scene *s, failure *why);
// Whether one of placements [first, end) is a solid that has since been opened or closed, or
// resized among others.
bool records_volumes_differ(world *w, const scene *s, uint32_t first, uint32_t end);

// Uploads the hittable_records of members [first, end).
bool records_upload_hittables(const world *w, device *dev, uint32_t first, uint32_t end,
                              device_buffer *records, failure *why);
