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
    key_set node_names;     // numbers `named_nodes`
    index_list named_nodes; // for each name, the first of the rig's nodes to have it
    failure *why;
} conversion;

static inline affine to_affine(struct aiMatrix4x4 m) {
    return (affine){d3(m.a1, m.b1, m.c1), d3(m.a2, m.b2, m.c2), d3(m.a3, m.b3, m.c3),
                    d3(m.a4, m.b4, m.c4)};
}

// Of the whole file. NULL if it has no such entry.
const struct aiMetadataEntry *find_metadata(const conversion *c, const char *key);

// Adds the meshes, and the parts that place them.
bool convert_geometry(conversion *c);
// For a file that has animations, and false when out of memory. The first adds a node to the rig.
// The second comes after the parts, each with a mount on its node; `kept` has the index in the
// model of each of the source's meshes.
bool convert_node(conversion *c, const struct aiNode *source, affine rest, uint32_t parent);
bool convert_motion(conversion *c, const uint32_t *kept);
// Adds one material for each of the source's, and their images.
bool convert_materials(conversion *c);
