// A PLY file's header (header.c) and records (record.c), from which read.c makes a mesh.
#pragma once

#include <stdatomic.h>

#include "scene/formats/text.h"
#include "scene/util/warnings.h"

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define PLY_OWN_FORMAT "binary_big_endian"
#else
#define PLY_OWN_FORMAT "binary_little_endian"
#endif

typedef enum ply_type {
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_INT64,
    PLY_UINT64,
    PLY_FLOAT32,
    PLY_FLOAT64,
    PLY_NO_TYPE
} ply_type;

// What a property is used for.
typedef enum ply_role {
    ROLE_X,
    ROLE_Y,
    ROLE_Z,
    ROLE_NX,
    ROLE_NY,
    ROLE_NZ,
    ROLE_U,
    ROLE_V,
    ROLE_RED,
    ROLE_GREEN,
    ROLE_BLUE,
    ROLE_ALPHA,
    ROLE_SCALAR,  // to colour by, if it has no other use
    ROLE_TEXTURE, // which of the header's texture files a face uses
    ROLE_INDICES, // this and the next are lists
    ROLE_CORNER_UVS,
    ROLE_NONE
} ply_role;

typedef struct ply_property {
    span name;
    ply_type type;
    ply_type count_type; // PLY_NO_TYPE unless it is a list
    ply_role role;
    size_t offset; // in a binary record with no list before it
} ply_property;

typedef enum ply_element_kind {
    ELEMENT_VERTICES,
    ELEMENT_FACES,
    ELEMENT_STRIPS,
    ELEMENT_OTHER
} ply_element_kind;

typedef struct ply_element {
    span name;
    ply_element_kind kind;
    uint32_t count;
    ARRAY(ply_property) properties;
    bool has[ROLE_NONE + 1];
    uint32_t ignored_count; // of its properties
    bool has_lists, has_float_colors;
    size_t least_size; // of a binary record: with every list empty
} ply_element;

static inline bool ply_holds_faces(const ply_element *element) {
    return element->kind == ELEMENT_FACES || element->kind == ELEMENT_STRIPS;
}

typedef struct ply_header {
    bool is_text;
    bool is_swapped; // the byte order is not this machine's
    ARRAY(ply_element) elements;
    ARRAY(span) texture_files;
    span file, body;
    ply_role scalar; // of the vertices' property to colour by, or ROLE_NONE
} ply_header;

// Checks that the file is long enough for its counts. Call ply_header_free even if it fails.
// `color_by` names a property of the vertices, which replaces all other colours, or is empty.
bool ply_header_read(const char *path, span file, const char *color_by, ply_header *header,
                     warning_list *warnings, failure *why);
void ply_header_free(ply_header *header);
void ply_warn_if_ignored(const char *path, const ply_element *element, warning_list *warnings);

typedef ARRAY(double) ply_list;

// Reads records one after another. Zeroed but for `header` and `rest`, it is ready.
typedef struct ply_cursor {
    const ply_header *header;
    span rest;
    bool ignores_lines; // text records are not one to a line
    size_t records_read;
    double values[ROLE_NONE + 1]; // of the last record, by role
    double *by_property;          // if this is set, they go here, by their properties' places
    ply_list indices, corner_uvs;
    // What was passed over, for warnings.
    const char *spare_values;   // the first text record that held more than its properties
    atomic_bool has_bad_values; // a normal or UV was not finite, and became 0
    atomic_bool has_alpha, has_short_faces;
} ply_cursor;

bool ply_read_record(ply_cursor *cursor, const ply_element *element, failure *why);
void ply_cursor_free(ply_cursor *cursor);

// Puts the place of a record that the cursor has just read in front of the failure. Returns false.
bool ply_fail_at(const ply_cursor *cursor, const ply_element *element, size_t record, failure *why);

static inline size_t ply_type_size(ply_type type) {
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 0};
    return sizes[type];
}

static inline double ply_binary_value(const char *bytes, ply_type type, bool is_swapped) {
    union {
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
        float f32;
        double f64;
    } bits;
    if (type <= PLY_UINT8)
        return type == PLY_INT8 ? (int8_t)*bytes : (uint8_t)*bytes;
    if (type <= PLY_UINT16) {
        memcpy(&bits, bytes, 2);
        bits.u16 = is_swapped ? __builtin_bswap16(bits.u16) : bits.u16;
        return type == PLY_INT16 ? (int16_t)bits.u16 : bits.u16;
    }
    if (type <= PLY_UINT32 || type == PLY_FLOAT32) {
        memcpy(&bits, bytes, 4);
        bits.u32 = is_swapped ? __builtin_bswap32(bits.u32) : bits.u32;
        if (type == PLY_FLOAT32)
            return bits.f32;
        return type == PLY_INT32 ? (double)(int32_t)bits.u32 : (double)bits.u32;
    }
    memcpy(&bits, bytes, 8);
    bits.u64 = is_swapped ? __builtin_bswap64(bits.u64) : bits.u64;
    if (type == PLY_FLOAT64)
        return bits.f64;
    return type == PLY_INT64 ? (double)(int64_t)bits.u64 : (double)bits.u64;
}
