// Finishes what a reader has found of a model's motion and its cameras.
#pragma once

#include "scene/model.h"

// Puts skinned and morphed meshes in their pose at rest, and keeps only what some clip moves. False
// when out of memory.
bool model_finish_rig(const char *path, model *loaded);

// A file gives a camera no target. This moves each out to what the camera sees, to orbit about.
void model_place_camera_targets(model *loaded);
