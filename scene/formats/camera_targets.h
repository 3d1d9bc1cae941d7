// Finishes what a reader has found of a model's cameras.
#pragma once

#include "scene/model.h"

// A file gives a camera no target. This moves each out to what the camera sees, to orbit about.
void model_place_camera_targets(model *loaded);
