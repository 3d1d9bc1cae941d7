// The readers that model_read picks from.
//
// A reader fills an empty model from `file`, the contents of `path`. Its error says "place: cause",
// and model_read puts the path in front; its warnings name their file themselves. model_read also
// frees the model after a failure, finds each mesh's bounds, gives a point cloud with no radius an
// automatic one, adds tangents, mends odd items, and refuses a model that has no geometry.
#pragma once

#include "scene/model.h"
#include "scene/util/files.h"

typedef bool model_reader(const char *path, file_contents file, model *loaded, failure *why);

model_reader obj_read, ply_read, stl_read, off_read, gltf_read, three_mf_read, spz_read;

// FBX and COLLADA. Assimp is optional twice over: the build needs only its headers, and the
// library is loaded when a file calls for it. Without either, reading says what to install.
model_reader assimp_read;
