// glTF's materials and textures. Only those that the scene uses are read.
#pragma once

#include "scene/formats/gltf/document.h"

enum sampler_code {
    SAMPLER_NEAREST = 9728,
    SAMPLER_LINEAR = 9729,
    SAMPLER_REPEAT = 10497,
    SAMPLER_CLAMP = 33071,
    SAMPLER_MIRROR = 33648
};

// The index in the model of the "material" of `holder`: the primitive, or one of its variants'
// mappings.
uint32_t gltf_find_material(gltf_value primitive, gltf_value holder);
// Gives those that were found their sheen, anisotropy, iridescence, dispersion and diffuse
// transmission. This comes last: scene files name images by number, and the first release left
// these ones out.
void gltf_extend_materials(gltf *file);

// How a material slot reads its image.
typedef struct texture_use {
    uint8_t channel;
    bool srgb;
    float glossiness; // as in texture_file
} texture_use;

// Adds the texture that the member `key` describes, and queues its image. NO_INDEX if there is
// none.
uint32_t gltf_add_texture(gltf_value parent, const char *key, texture_use use);
