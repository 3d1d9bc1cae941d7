// Scenes that are made in memory, because their files would take longer to read than to render.
#pragma once

#include "scene/scene.h"

// Fills an empty scene with about `count` "triangles", "points", "instances", "spheres", mixed
// "shapes" or triangles of "pipes", under the sky.
bool generate_scene(scene *s, const char *kind, uint32_t count, failure *why);

// Replaces the scene's objects by one mesh of all their triangles, in world space.
bool bake_scene(scene *s, failure *why);
