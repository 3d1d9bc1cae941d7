// What the readers all do to give a model its parts and materials.
#pragma once

#include "scene/formats/text.h"
#include "scene/model.h"

// Adds a mesh and a part that shows it at `origin`. Takes over `geometry`, even on failure. An
// empty name is none.
bool model_add_part(model *loaded, mesh *geometry, span name, uint32_t material_index, dvec3 origin,
                    failure *why);

// Adds the material of surfaces that name none: white if vertex colours are to show through it.
bool model_add_plain_material(model *loaded, bool is_white, failure *why);

// For formats whose textures are not tinted. Where a texture could not be read, the colour stays.
void model_whiten_textured(model *loaded);

// The roughness whose GGX lobe is as wide as Blinn-Phong's of this exponent.
static inline float roughness_of_phong(float exponent) {
    return sqrtf(sqrtf(2.0f / (exponent + 2.0f)));
}
