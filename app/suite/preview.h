#pragma once

#include "scene/images/write.h"

// A PNG of any picture, for a browser, with no side over `max_side`. Floats get a soft shoulder, so
// that differences above white stay visible, and are magenta where they are not finite.
// A picture with no pixels gives no bytes.
bool preview_encode(const image *picture, uint32_t max_side, encoded_image *png, failure *why);
