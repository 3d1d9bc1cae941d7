// What must hold of an OpenEXR file before tinyexr may see it.
#pragma once

#include <tinyexr.h>

#include "scene/images/decode/decoders.h"

// Before the header is parsed. `tiled` is from the version.
bool exr_check_attributes(image_source file, bool tiled, failure *why);
// Before the pixels are, once its sizes are known to be within bounds: each block of the first
// level is in place.
bool exr_check_blocks(image_source file, const EXRHeader *header, failure *why);
