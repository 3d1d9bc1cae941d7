// Turning one glTF primitive into a mesh.
#pragma once

#include "scene/formats/gltf/accessor.h"

typedef struct gltf_primitive {
    gltf_value source;
    gltf_accessor indices, attributes[GLTF_ATTRIBUTE_COUNT];
    gltf_selection vertices; // the elements of the attributes that the mesh keeps
} gltf_primitive;

// Reads a primitive of `mesh_source` as `node` shows it. One with nothing to draw leaves `geometry`
// empty. The caller frees `geometry`, even after a failure.
bool gltf_read_primitive(gltf_value node, gltf_value mesh_source, uint32_t index, mesh *geometry);

// About the memory that reading the primitive will take.
double gltf_forecast_primitive(gltf_value source);

// Whether this build would decode some primitive with Draco. Reads the buffers of all such.
bool gltf_needs_draco(gltf *file);
// Points the accessors of a Draco-compressed primitive at its decoded data.
bool gltf_decode_draco(gltf_primitive *primitive, gltf_value draco);

// Adds the morph targets, by `weights`, to one attribute's values, once and for all.
void gltf_apply_morphs(const gltf_primitive *primitive, gltf_value weights, int attribute,
                       float *values);
// Whether the node's skin moves the primitive, whose mesh then lies in the model's space.
bool gltf_is_skinned(gltf_value node, gltf_value primitive);
// Whether some clip moves the primitive's morph targets.
bool gltf_is_morphed(gltf_value node, gltf_value primitive);
// Gives the mesh a deformer if either is so.
void gltf_read_deformer(const gltf_primitive *primitive, gltf_value node, gltf_value weights,
                        mesh *geometry);

// From a 4x4 matrix in column-major order.
static inline affine gltf_matrix(const double m[16]) {
    return (affine){d3(m[0], m[1], m[2]), d3(m[4], m[5], m[6]), d3(m[8], m[9], m[10]),
                    d3(m[12], m[13], m[14])};
}
