// The UVs that the renderer projects onto a mesh that has none; see device/world/box_mapping.h.
#pragma once

#include "scene/scene.h"

bool needs_projected_uvs(const scene *s, const mesh *geometry, uint32_t material_index);

// Gives them to a copy of the part's mesh. A triangle takes one face of the cube, so this tells
// whether any should have had more. False when out of memory.
bool project_uvs(const scene *s, const scene_model *source, const model_part *part, mesh *copy,
                 bool *moves_seams);
