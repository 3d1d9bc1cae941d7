// A copy of a scene for another thread to read while the original is being edited.
//
// It has its own records, but shares the vertices, pixels and names, which never change. So it must
// not be read once the original is freed.
#pragma once

#include "scene/revisions.h"

// Copies what has changed since the last call. The mirror starts zeroed.
bool scene_mirror_update(scene *mirror, const scene *s, failure *why);
void scene_mirror_free(scene *mirror);
