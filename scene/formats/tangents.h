// Tangents for normal-mapped meshes whose file gives none.
#pragma once

#include "scene/model.h"

// False when out of memory.
bool model_add_tangents(model *loaded);
