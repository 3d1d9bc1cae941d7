// A model's vertices and faces as a caller's arrays: those of its parts, one after another, in the
// model's own space. After a failure the model looks as it did.
#pragma once

#include "render/arrays/depot.h"
#include "scene/scene.h"

// Normals, where the model has them, follow.
bool model_move_vertices(scene *s, depot *d, uint32_t index, const caller_array *vertices,
                         void *stream, failure *why);
// With no data, they are taken off.
bool model_set_colors(scene *s, depot *d, uint32_t index, const caller_array *colors, void *stream,
                      failure *why);
// Both are the host's, and either may have no data.
bool model_read_arrays(const scene *s, uint32_t index, const caller_array *vertices,
                       const caller_array *faces, failure *why);
