// Colours for numbers.
#pragma once

#include <stddef.h>

#include "device/math/vector.h"

// The first is the default. Ends with NULL.
extern const char *const color_map_names[];

// Gives linear colours with an alpha of 1, and grey for a value that is not finite. `range` has the
// values at the map's two ends; if they are equal, the least and greatest finite values do.
void color_map_apply(uint32_t map, const double range[2], const double *values, size_t count,
                     vec4 *colors);
