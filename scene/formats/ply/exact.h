// The PLY files that raysmith writes, which give a mesh back as it was.
//
// Any PLY reader takes them. Ours would tidy their normals and recentre them, so it knows them by
// their header, and leaves one that another program has rewritten to the ordinary reader.
#pragma once

#include "scene/model.h"
#include "scene/util/files.h"

// The caller frees `*bytes`.
bool ply_encode_exact(const mesh *geometry, char **bytes, size_t *size, failure *why);

bool ply_is_exact(file_contents file);
// As a model_reader does.
bool ply_read_exact(file_contents file, model *loaded, failure *why);
