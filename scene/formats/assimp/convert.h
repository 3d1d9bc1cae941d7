// From Assimp's scene to a model.
#pragma once

#include "scene/formats/assimp/library.h"
#include "scene/formats/texture_files.h"

typedef struct conversion {
    const assimp_library *library;
    const struct aiScene *source;
    const char *path;
    file_contents file;
    bool has_failed;
    model *out;
    texture_files images;
    key_set embedded_names; // without their folders
    index_list embedded;    // for each of those, the first of the source's textures to have it
    failure *why;
} conversion;

// Of the whole file. NULL if it has no such entry.
const struct aiMetadataEntry *find_metadata(const conversion *c, const char *key);

// Adds the meshes, and the parts that place them.
bool convert_geometry(conversion *c);
// Adds one material for each of the source's, and their images.
bool convert_materials(conversion *c);
