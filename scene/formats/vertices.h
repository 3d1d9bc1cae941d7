// What the readers all do with their vertices.
#pragma once

#include "scene/formats/text.h"
#include "scene/model.h"

// NaN is not one.
static inline bool is_coordinate(double value) {
    return fabs(value) <= MAX_MAGNITUDE;
}

static inline bool floats_are_finite(const float *values, size_t count) {
    int bad = 0;
    for (size_t i = 0; i < count; i++)
        bad |= !(fabsf(values[i]) < INFINITY);
    return !bad;
}

// Reads three coordinates, and gives the point as seen from `origin`.
bool take_position(span *line, dvec3 origin, vec3 *position, failure *why);

// A gap is a position that is not finite. It does no harm unless a face uses it.
static inline vec3 position_or_gap(dvec3 position, dvec3 origin) {
    bool is_sound =
        is_coordinate(position.x) && is_coordinate(position.y) && is_coordinate(position.z);
    return is_sound ? d3_to_float(d3_sub(position, origin)) : v3_all(NAN);
}
bool take_position_or_gap(span *line, dvec3 origin, vec3 *position, failure *why);

// Leaves the gaps out of a cloud, and sets a mesh's to zero, with a warning about `path`. Fails if
// a triangle uses one.
bool mesh_close_gaps(mesh *geometry, const char *path, warning_list *warnings, failure *why);

#define POSITION_NOT_FINITE "is used by a face, but is not finite, or is beyond 1e30"
#define GAPS_LEFT_OUT "vertices that are not finite, and that no face uses, are left out"

// Zero, or the middle of positions that lie so far out that floats would lose their detail. The
// reader then reads them again, relative to it. Gaps and a few strays do not sway it.
dvec3 far_origin(const vec3 *positions, size_t count);

// Makes sRGB colours linear, and leaves alpha alone. White is 1, 255 or 65535: the least of them,
// from `least_white` up, that fits the values.
void colors_to_linear(vec4 *colors, uint32_t count, float least_white);

// Gives the grey `blank` to each vertex whose colour has a w of 0, which stands for none.
void fill_blank_colors(mesh *geometry, float blank);

// Whether a colour's alpha is full, on any of the scales that files use.
static inline bool is_opaque_alpha(double alpha) {
    return alpha == 1 || alpha == 255 || alpha == 65535;
}

#define ALPHA_IGNORED "the alpha of colours is ignored; the surface is drawn opaque"
