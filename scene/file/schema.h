// The keys of the scene file. The reader and the writer both work from these tables, so they agree
// on names, ranges and defaults.
#pragma once

#include "scene/scene.h"

extern const field root_fields[];        // of a scene
extern const field camera_fields[];      // by projection
extern const field environment_fields[]; // by environment_kind
extern const field material_fields[];
extern const field texture_fields[];
extern const field object_fields[]; // by object_type, with TYPE_SHAPE for every shape

extern const field size_field, flat_size_field; // of a dvec3; the second is [x, z]
extern const field key_time_field;

// Those that can have keyframes. Each ends with NULL.
extern const char *const keyed_object_members[], *const keyed_camera_members[];
// The row of `object_fields` or `camera_fields`; NULL unless this variant can have keys for it.
const field *keyed_field(const field *table, uint32_t variant, const char *member);

// An object's "type": one of these, or TYPE_SHAPE plus a shape_kind.
enum object_type {
    TYPE_GROUP,
    TYPE_MESH,
    TYPE_POINT_LIGHT, // in the order of light_kind
    TYPE_SPOT_LIGHT,
    TYPE_SUN_LIGHT,
    TYPE_SHAPE
};

uint32_t object_type_of(const scene_object *object);
scene_object object_of_type(uint32_t type);

// Which rows of `object_fields` it has.
static inline uint32_t object_field_variant(const scene_object *object) {
    return minu(object_type_of(object), TYPE_SHAPE);
}

typedef enum material_type {
    MATERIAL_TYPE_DIFFUSE,
    MATERIAL_TYPE_PLASTIC,
    MATERIAL_TYPE_METAL,
    MATERIAL_TYPE_GLASS,
    MATERIAL_TYPE_EMITTER
} material_type;

// Sets to 1 the value that a texture in this slot multiplies, if it has one and it is not a length.
void material_yield_to_texture(material *m, texture_slot slot);
// Notes that a value of a model's material was set, so that saving the scene keeps it.
void material_note_change(scene_material *changed, const char *key);
// The defaults of a material with these textures, to which it has yielded.
material material_of_type(material_type type, const uint32_t textures[TEXTURE_SLOT_COUNT]);
texture texture_for_slot(texture_slot slot, uint32_t image_index);

// How a mesh's "materials" names that of a part by numbers: "#3", or in a variant "#3:1".
typedef struct material_key {
    char text[24];
} material_key;

material_key material_key_of(uint32_t part, uint32_t variant);

environment environment_of_kind(environment_kind kind);

// Each is in the order of its enum, and ends with NULL.
extern const char *const projection_names[];
extern const char *const environment_names[];
extern const char *const material_type_names[];
extern const char *const texture_slot_names[];
extern const char *const object_type_names[];
