// Tangents for normal-mapped and anisotropic meshes whose file gives none.
#pragma once

#include "scene/model.h"

// The map whose UVs a material's tangents follow, or NULL if it needs none.
const texture *material_tangent_map(const material *m, const texture *textures);

// These are false when out of memory. They may split vertices. A mesh is left as it is if it has
// tangents, or lacks normals or the map's UVs.
bool mesh_add_tangents(mesh *geometry, const texture *map);
bool model_add_tangents(model *loaded);
