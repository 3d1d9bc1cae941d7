// Splats were fitted to be seen as they are, so they change a scene's defaults.
#pragma once

#include "scene/edit/history.h"

// NULL unless the model is a set of splats.
const mesh *model_splats(const scene *s, uint32_t model_index);
bool scene_has_splats(const scene *s);
// It shows some, and nothing that would need light.
bool scene_is_splats_alone(const scene *s);

// For a scene that has gained an object. Leaves a tone map or an environment that was chosen.
bool edit_suit_defaults(draft *d, const scene_object *added, failure *why);
