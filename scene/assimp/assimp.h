// What is read through Assimp. It is optional twice over: the build needs only its headers, and the
// library is loaded when a file calls for it. Without either, these fail and say what to install.
#pragma once

#include "scene/formats/readers.h"

// FBX, COLLADA and 3MF.
model_reader assimp_read;

enum {
    DRACO_ATTRIBUTE_COUNT = 10
};

typedef struct draco_attribute {
    uint32_t id;    // within the compressed data
    uint32_t width; // 1 to 4 floats
    float *values;  // room for every vertex; NULL to skip the attribute
} draco_attribute;

typedef struct draco_mesh {
    const void *bytes;
    size_t size;
    uint32_t vertex_count, index_count;
    uint32_t *indices;
    draco_attribute attributes[DRACO_ATTRIBUTE_COUNT]; // positions, normals, then any others
} draco_mesh;

// Fills the indices and the attributes' values.
bool assimp_decode_draco(const draco_mesh *compressed, failure *why);
