// The built-in light for scenes that bring none: three soft boxes in a grey room.
#pragma once

#include "scene/image.h"

// An equirectangular picture of it.
bool studio_paint(image *picture, failure *why);

// The camera sees a plain gradient behind the model, rather than the lamps.
#define STUDIO_BACKDROP_ZENITH 0.42f
#define STUDIO_BACKDROP_NADIR 0.16f
