// The material libraries of an OBJ file: their syntax (mtl.c) and their meaning (mtl_material.c).
#pragma once

#include "scene/formats/key_set.h"
#include "scene/model.h"

typedef struct mtl_request {
    ARRAY(span) libraries; // what follows each `mtllib`
    ARRAY(span) names;     // of the materials that faces use
    key_set keys;          // of those names
} mtl_request;

// Gives a model that has none yet the requested materials, in order, with their textures. Whatever
// is missing or damaged is a warning.
bool mtl_load(const char *obj_path, const mtl_request *request, model *loaded, failure *why);

typedef enum mtl_key {
    MTL_KA,
    MTL_KD,
    MTL_KS,
    MTL_KE,
    MTL_TF,
    MTL_NS,
    MTL_NI,
    MTL_D,
    MTL_TR,
    MTL_ILLUM,
    MTL_PR,
    MTL_PM,
    MTL_PC,
    MTL_PCR,
    MTL_KEY_COUNT
} mtl_key;

// A material as its file has it.
typedef struct mtl_entry {
    bool is_defined;
    bool is_from_blender; // which stores its own parameters under the old keys
    bool names_color_map; // whether or not it can be read
    bool has[MTL_KEY_COUNT];
    vec3 values[MTL_KEY_COUNT]; // never negative; a single number fills all three
    // `image` is NO_INDEX for no map, and `channel` is MTL_ANY_CHANNEL unless the file picks one.
    texture maps[TEXTURE_SLOT_COUNT];
} mtl_entry;

enum {
    MTL_ANY_CHANNEL = 0xff
};

// Whether the entry's only word on opacity is `Tr 1`, which some exporters write for "opaque".
bool mtl_has_inverted_tr(const mtl_entry *entry);
bool mtl_is_glass(const mtl_entry *entry);

// Appends the entry's textures to the model, whose images they refer to. False when out of memory.
bool mtl_convert(mtl_entry entry, model *loaded, material *converted);
