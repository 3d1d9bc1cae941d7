// Finishes what a reader has found of a model's motion.
#pragma once

#include "scene/model.h"

// Puts skinned and morphed meshes in their pose at rest, and keeps only what some clip moves. False
// when out of memory.
bool model_finish_rig(const char *path, model *loaded);
