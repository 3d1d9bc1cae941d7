// Odd items that any format can hold, and that should not spoil a whole model.
#pragma once

#include "scene/model.h"

// Thickens flat parts, and leaves out those that are too small, large or far for the renderer.
// The meshes must have their bounds.
void mend_transforms(const char *path, model *loaded);

// Drops vertex colours that an exporter left black, where they would hide the material.
void mend_black_vertices(const char *path, model *loaded);
