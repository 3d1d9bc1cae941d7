// Uploads the meshes of several geometries, and builds all their BVHs in one pass.
#pragma once

#include "render/world/geometry.h"

// Builds the geometries that have been declared since the last call.
bool geometry_build_new(geometry_store *store, device *dev, const scene *s, failure *why);
