// What a mesh file holds, whatever its format.
#pragma once

#include "scene/animate/rig.h"
#include "scene/camera.h"
#include "scene/image.h"
#include "scene/limits.h"
#include "scene/mesh.h"
#include "scene/model_style.h"
#include "scene/util/warnings.h"
#include "scene/variants.h"

typedef enum light_kind {
    LIGHT_POINT,
    LIGHT_SPOT,
    LIGHT_SUN
} light_kind;

// Sits at its transform's origin. Spots and suns shine along its -y: unturned, straight down.
typedef struct light {
    light_kind kind;
    vec3 color;
    float intensity;   // radiant intensity; for a sun, irradiance
    float angle;       // degrees: a spot's cone from axis to edge, or a sun's diameter
    float inner_angle; // degrees from a spot's axis at which it starts to fade
    float radius;      // of a point's or a spot's ball, in the world's units whatever its scale
} light;

// One appearance of a mesh or a light. Many parts may share a mesh.
typedef struct model_part {
    char *name;        // NULL if the file gives none
    uint32_t mesh;     // NO_INDEX for a light
    uint32_t material; // always set for a mesh
    light light;
    affine transform;                // into the model's space
    uint32_t first_swap, swap_count; // among the model's variants
} model_part;

// Each material that a part can show, numbered up to its `swap_count`. The first is its own, whose
// variant is NO_INDEX.
variant_swap part_choice(const variant_set *variants, const model_part *part, uint32_t number);
uint32_t part_material_in(const variant_set *variants, const model_part *part, uint32_t variant);

typedef struct model_camera {
    char *name;   // NULL if the file gives none
    camera view;  // at rest
    mount riding; // it looks along -z, with y up
} model_camera;

typedef struct model_material {
    char *name;
    material values;
} model_material;

// A library, buffer or texture that a model names.
typedef struct side_file {
    char *path; // absolute; if it was not found, where it was expected
    // Where a copy of the model would find a copy of it, from the model's folder; NULL if it was
    // not found.
    char *place;
    bool is_missing; // it was not found, and the model is the worse for that
} side_file;

// Indices refer to the model's own arrays. Scene files name parts and images by index, so a reader
// must always list them in the same order.
typedef struct model {
    ARRAY(mesh) meshes;
    ARRAY(model_part) parts;
    ARRAY(model_material) materials;
    ARRAY(texture) textures;
    ARRAY(image) images;
    // The places in `images` that those which could not be read would have had, ascending.
    ARRAY(uint32_t) lost_images;
    ARRAY(side_file) side_files; // to watch, to pack, and never to write over
    model_style style;           // that it was read with, which its reader is given
    ARRAY(model_camera) cameras;
    rig rig;
    variant_set variants;
    warning_list warnings;
} model;

void model_free(model *loaded);

// Opaque Lambertian 0.7 with no textures; for when they are turned on, ior 1.5 and roughness 0.5.
material material_default(void);
// Repeating, bilinear, untransformed, linear, on the first UV set, at strength 1.
texture texture_default(uint32_t image_index);
