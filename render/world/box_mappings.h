// The cubes from which textures are projected onto meshes that have no UVs.
#pragma once

#include "render/world/state.h"

bool needs_box_mapping(const world *w, const scene *s, const placement *placed);
// Uploads nothing if no placement needs one.
bool box_mappings_upload(world *w, device *dev, const scene *s, failure *why);
