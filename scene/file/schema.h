// The keys of the scene file. The reader and the writer both work from these tables, so they agree
// on names, ranges and defaults.
#pragma once

#include "scene/scene.h"

typedef enum field_type {
    FIELD_SPECIAL, // read and written by code of its own
    FIELD_BOOL,    // in one byte
    FIELD_FLAG,    // the bit `detail` of a uint32_t
    FIELD_COUNT,
    FIELD_BYTE,
    FIELD_CHOICE,      // an enum, spelt by `words`
    FIELD_BYTE_CHOICE, // likewise, in one byte
    FIELD_FLOAT,
    FIELD_DOUBLE,
    FIELD_FLOAT_PAIR,  // [u, v], with v at the offset `detail`
    FIELD_COUNT_PAIR,  // likewise
    FIELD_DOUBLE_PAIR, // likewise
    FIELD_VECTOR,      // a dvec3
    FIELD_SCALE,       // a dvec3, or one number for all axes
    FIELD_COLOR        // a vec3, or a grey, or "#rrggbb"
} field_type;

typedef struct field {
    const char *key; // NULL ends a table
    field_type type;
    size_t offset;
    double min, max;
    const char *const *words;
    size_t detail;
    unsigned only_for; // a bit for each variant of the record that has this key; 0 is all
    bool always_written;
} field;

bool field_applies(const field *row, uint32_t variant);

// A value of up to three numbers, whatever type holds them.
typedef struct field_value {
    double numbers[3];
} field_value;

size_t field_width(const field *row);
bool field_holds_floats(const field *row);
field_value field_get(const field *row, const void *record);
void field_set(const field *row, void *record, field_value value);

extern const field root_fields[];        // of a scene
extern const field render_fields[];      // of render_settings
extern const field camera_fields[];      // by projection
extern const field environment_fields[]; // by environment_kind
extern const field material_fields[];
extern const field texture_fields[];
extern const field object_fields[]; // by object_type, with TYPE_SHAPE for every shape

extern const field size_field, flat_size_field; // of a dvec3; the second is [x, z]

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

typedef enum material_type {
    MATERIAL_TYPE_DIFFUSE,
    MATERIAL_TYPE_PLASTIC,
    MATERIAL_TYPE_METAL,
    MATERIAL_TYPE_GLASS,
    MATERIAL_TYPE_EMITTER
} material_type;

// The defaults of a material with these textures. A value that a texture multiplies starts at 1.
material material_of_type(material_type type, const uint32_t textures[TEXTURE_SLOT_COUNT]);
texture texture_for_slot(texture_slot slot, uint32_t image_index);

environment environment_of_kind(environment_kind kind);

// Each is in the order of its enum, and ends with NULL.
extern const char *const tonemap_names[];
extern const char *const up_axis_names[];
extern const char *const projection_names[];
extern const char *const environment_names[];
extern const char *const material_type_names[];
extern const char *const texture_slot_names[];
extern const char *const object_type_names[];
