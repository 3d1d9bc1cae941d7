// KHR_materials_variants.
#pragma once

#include "scene/formats/gltf/document.h"

// A primitive, and the run of the model's parts that show it.
typedef struct gltf_shown_primitive {
    gltf_value source;
    uint32_t first_part, end_part;
} gltf_shown_primitive;

// Call this once all parts have their own materials, whose images must be numbered first.
void gltf_read_variants(gltf *file, const gltf_shown_primitive *primitives, uint32_t count);
