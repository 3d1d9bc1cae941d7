// Makes a scene's model of a caller's arrays.
#pragma once

#include "render/arrays/depot.h"
#include "scene/scene.h"

// All but the vertices may have no data. With no faces it is a cloud, or if it has triangles they
// take the vertices in order.
typedef struct new_mesh {
    size_t vertex_count, triangle_count;
    caller_array vertices, faces, normals, colors, uvs;
    // With these the points are splats, of `colors` in display values or else of `harmonics`.
    caller_array rotations, scales, opacities, harmonics;
    float point_radius; // 0 suits the points' spacing
    void *stream;
} new_mesh;

bool scene_add_new_mesh(scene *s, depot *d, const new_mesh *given, uint32_t *index, failure *why);

// Reads linear colours from 0 to 1, or sRGB bytes, with or without an alpha, which is dropped. The
// caller frees them, even after a failure.
bool read_vertex_colors(depot *d, const caller_array *given, uint32_t count, void *stream,
                        vec4 **colors, failure *why);
