// A copy of a scene for another thread to read while the original is being edited.
//
// It has its own records, but shares the vertices, pixels and names, which never change. So it must
// not be read once the original is freed.
#pragma once

#include "scene/scene.h"

// Covers every object, for filling a mirror afresh.
#define WHOLE_SCENE ((scene_change){~0u, 0, NO_INDEX})

// Copies what `change` names; its range must cover every object that differs.
bool scene_mirror_update(scene *mirror, const scene *s, scene_change change, failure *why);
void scene_mirror_free(scene *mirror);
