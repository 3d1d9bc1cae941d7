// The geometry of a PLY file: its vertices (vertices.c) and its faces (faces.c).
#pragma once

#include "scene/formats/ply/ply.h"
#include "scene/formats/polygon.h"
#include "scene/formats/vertices.h"
#include "scene/model.h"

static inline bool ply_has_colors(const ply_element *element) {
    return element->has[ROLE_RED] && element->has[ROLE_GREEN] && element->has[ROLE_BLUE];
}

// As the file has it.
static inline vec4 ply_color(const double *values) {
    return v4((float)values[ROLE_RED], (float)values[ROLE_GREEN], (float)values[ROLE_BLUE], 1.0f);
}

static inline bool ply_is_translucent(const ply_element *element, const double *values) {
    return element->has[ROLE_ALPHA] && !is_opaque_alpha(values[ROLE_ALPHA]);
}

typedef struct ply_vertices {
    mesh geometry; // with no triangles
    dvec3 origin;
} ply_vertices;

// Normals and UVs are of use only `for_faces`.
bool ply_read_vertices(ply_cursor *cursor, const ply_element *element, bool for_faces,
                       const model_style *style, ply_vertices *vertices, failure *why);

// A zeroed one is empty.
typedef struct ply_faces {
    ARRAY(uint32_t) indices;
    // Where faces bring values of their own, these have one for each index. Otherwise they are
    // empty.
    ARRAY(vec2) uvs;
    ARRAY(vec4) colors;
    ARRAY(uint32_t) textures; // likewise, for each triangle
    polygon face;
} ply_faces;

// Appends the triangles of an element of faces or strips.
bool ply_read_faces(ply_cursor *cursor, const ply_element *element, const mesh *vertices,
                    ply_faces *faces, failure *why);
void ply_faces_free(ply_faces *faces);
