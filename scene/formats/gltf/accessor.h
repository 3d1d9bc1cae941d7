// glTF's typed arrays: every component type, strides, normalisation and sparse replacements.
#pragma once

#include "scene/formats/gltf/document.h"

typedef enum gltf_component {
    GLTF_INT8 = 5120,
    GLTF_UINT8 = 5121,
    GLTF_INT16 = 5122,
    GLTF_UINT16 = 5123,
    GLTF_UINT32 = 5125,
    GLTF_FLOAT = 5126
} gltf_component;

enum gltf_attribute {
    GLTF_POSITION,
    GLTF_NORMAL,
    GLTF_TANGENT,
    GLTF_TEXCOORD_0,
    GLTF_TEXCOORD_1,
    GLTF_COLOR_0,
    GLTF_MESH_ATTRIBUTE_COUNT, // those above have a place in a mesh; the rest are for skins
    GLTF_JOINTS_0 = GLTF_MESH_ATTRIBUTE_COUNT,
    GLTF_WEIGHTS_0,
    GLTF_JOINTS_1,
    GLTF_WEIGHTS_1,
    GLTF_ATTRIBUTE_COUNT
};

typedef struct gltf_attribute_type {
    const char *name;
    uint32_t least_width, width;
} gltf_attribute_type;

extern const gltf_attribute_type gltf_attribute_types[GLTF_ATTRIBUTE_COUNT];

// Checked to lie within its buffers.
typedef struct gltf_accessor {
    gltf_value source; // its `json` is NULL for one that the file leaves out
    uint32_t count;
    uint32_t width; // components in an element
    gltf_component component;
    bool normalized;
    const uint8_t *elements;
    size_t stride;
    // Sparse elements, which replace the others. Their indices ascend.
    uint32_t sparse_count;
    gltf_component sparse_index_component;
    const uint8_t *sparse_indices, *sparse_elements;
} gltf_accessor;

// Which elements to read: those listed, or with no list the first `count`.
typedef struct gltf_selection {
    uint32_t count;
    uint32_t *list;
    uint32_t needed; // more than any that is selected
} gltf_selection;

static inline gltf_selection gltf_select_first(uint32_t count) {
    return (gltf_selection){count, NULL, count};
}

// The accessor that the member `key` refers to. Its elements must have a width in the given range.
gltf_accessor gltf_open_accessor(gltf_value parent, const char *key, uint32_t least_width,
                                 uint32_t most_width);
// The value that stands for 1 in a normalised accessor.
float gltf_full_scale(gltf_component component);

// These give memory for the caller to free, or NULL for an absent accessor and after any failure.
// Elements narrower than `width` are filled up with ones.
void *gltf_read_floats(const gltf_accessor *accessor, gltf_selection selection, uint32_t width);
uint32_t *gltf_read_indices(const gltf_accessor *accessor);
