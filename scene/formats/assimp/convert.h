// From Assimp's scene to a model.
#pragma once

#include "scene/formats/assimp/library.h"
#include "scene/formats/texture_files.h"

typedef struct conversion {
    const assimp_library *library;
    const struct aiScene *source;
    const char *path;
    file_contents file;
    bool is_3mf, has_failed;
    model *out;
    texture_files images;
    failure *why;
} conversion;

// Adds the meshes, and the parts that place them.
bool convert_geometry(conversion *c);
// Adds one material for each of the source's, and their images.
bool convert_materials(conversion *c);

// 3MF's colours are sRGB, and the others' linear.
static inline vec3 linear_color(const conversion *c, vec3 color) {
    return c->is_3mf ? v3(srgb_to_linear(color.x), srgb_to_linear(color.y), srgb_to_linear(color.z))
                     : color;
}
