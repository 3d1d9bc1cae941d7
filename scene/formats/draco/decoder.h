// A C binding to the Draco library, which is optional at build time.
//
// Assimp has the same decoder inside it, but in 5.2 loses the indices of any mesh that needs 32
// bits for them.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "device/data/failure.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct draco_mesh {
    void *decoded;
    uint32_t vertex_count, triangle_count; // a point cloud has no triangles
} draco_mesh;

bool draco_decode(const void *bytes, size_t size, draco_mesh *out, failure *why);
void draco_free(draco_mesh *compressed);

void draco_copy_indices(const draco_mesh *compressed, uint32_t *indices);
// Writes `width` floats for each vertex, dividing whole numbers by `full_scale`. False if there is
// no attribute of that id and width.
bool draco_copy_attribute(const draco_mesh *compressed, uint32_t id, uint32_t width,
                          float full_scale, float *values);

#ifdef __cplusplus
}
#endif
