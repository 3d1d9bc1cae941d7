// Collecting a scene and all that it uses into one folder.
#pragma once

#include "scene/scene.h"

#define PACKED_SCENE_NAME "scene.json"

// Writes `folder`/scene.json, last, and beside it copies of the files that the scene uses. It
// replaces no other file, nor `source`, the file that the scene came from, which may be NULL. After
// a failure, what it added is gone again. Only reads the scene.
bool scene_pack(const scene *s, const char *source, const char *folder, failure *why);
