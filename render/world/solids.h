// The volumes of solid glass, which settle what fills the space where solids overlap.
#pragma once

#include "render/world/state.h"

// In the world; 0 unless the placement is solid glass with a closed surface.
float solid_volume(world *w, const scene *s, const placement *placed);
