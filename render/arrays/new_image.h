// An image from a caller's array, wherever that is.
#pragma once

#include "render/arrays/depot.h"
#include "scene/image.h"

// A row of `pixels` is one pixel of 1, 3 or 4 channels. Integers become bytes, and must fit in one.
// Free `picture` even after a failure.
bool image_from_array(depot *d, const caller_array *pixels, int64_t width, int64_t height,
                      bool is_integers, void *stream, image *picture, failure *why);
