// Turns the layout into the plain records from which create_world constructs hittables.
#pragma once

#include "render/world/state.h"

// Uploads the hittable_records of members [first, end).
bool records_upload_hittables(const world *w, device *dev, uint32_t first, uint32_t end,
                              device_buffer *records, failure *why);
