// Uploads the meshes of several geometries, and builds all their BVHs in one pass.
#pragma once

#include "render/world/geometry.h"

// Builds the store's geometries [first, end).
bool mesh_batch_build(geometry_store *store, device *dev, const scene *s, uint32_t first,
                      uint32_t end, failure *why);
