// What the OBJ, PLY and STL readers all do with their vertices.
#pragma once

#include "scene/formats/text.h"
#include "scene/model.h"

// NaN is not one.
static inline bool is_coordinate(double value) {
    return fabs(value) <= MAX_MAGNITUDE;
}

// Reads three coordinates, and gives the point as seen from `origin`.
bool take_position(span *line, dvec3 origin, vec3 *position, failure *why);

// Zero, or the middle of positions that lie so far out that floats would lose their detail. The
// reader then reads them again, relative to it.
dvec3 far_origin(const vec3 *positions, size_t count);

// Makes sRGB colours linear, and leaves alpha alone. White is 1, 255 or 65535: the least of them,
// from `least_white` up, that fits the values.
void colors_to_linear(vec4 *colors, size_t count, float least_white);

// Adds a mesh and a part that shows it at `origin`. Takes over `geometry`, even on failure. An
// empty name is none.
bool model_add_part(model *loaded, mesh *geometry, span name, uint32_t material_index, dvec3 origin,
                    failure *why);

// Adds the material of surfaces that name none: white if vertex colours are to show through it.
bool model_add_plain_material(model *loaded, bool is_white, failure *why);

// Whether a colour's alpha is full, on any of the scales that files use.
static inline bool is_opaque_alpha(double alpha) {
    return alpha == 1 || alpha == 255 || alpha == 65535;
}

#define ALPHA_IGNORED "the alpha of colours is ignored; the surface is drawn opaque"
