// What winding numbers need of each tree. It is made when first asked for, and freed by whatever
// changes the tree.
#pragma once

#include "render/world/state.h"

bool moments_prepare(world *w, device *dev, failure *why);
