#pragma once

#include <stddef.h>

#include "device/data/failure.h"
#include "device/data/splat.h"
#include "scene/space/transform.h"

struct mesh;

// Stands for a mesh's positions, indices and normals while they are kept on a GPU. See
// render/arrays/staged_mesh.h.
typedef struct gpu_arrays {
    bool (*fetch)(const struct mesh *geometry, failure *why);
    void (*release)(struct gpu_arrays *held);
} gpu_arrays;

// What makes the points of a cloud Gaussian splats.
typedef struct splat_arrays {
    splat_shape *shapes; // NULL if they are none
    vec3 *harmonics;     // all the terms of one, and then of the next
    uint32_t degree;
    bool is_y_down; // as far as their file's format tells
} splat_arrays;

// Triangles of one material, or with no triangles a cloud of points. Owns its arrays.
typedef struct mesh {
    uint32_t vertex_count, triangle_count;
    vec3 *positions;   // finite
    uint32_t *indices; // three a triangle, counter-clockwise, each below vertex_count
    // Each of these is NULL or has a value for every vertex.
    vec3 *normals; // a zero one stands for the triangle's own
    vec4 *tangents;
    vec2 *uvs[2];              // (0, 0) is an image's top left corner
    vec4 *colors;              // linear RGBA
    struct deformer *deformer; // NULL unless a clip bends it
    splat_arrays splats;
    float point_radius; // of splats, a typical one, for bounds that are not rendered
    aabb bounds;        // of the positions that are used, without point_radius or far splats
    // In a scene: the revisions at which it was last made anew, and at which its vertices last
    // moved. Once they have, it is dynamic.
    uint64_t placed_at, moved_at;
    gpu_arrays *on_gpu; // unless this is NULL, call mesh_fetch() before reading those three arrays
} mesh;

// Fails if the GPU that holds them has failed, or is a parent process's.
static inline bool mesh_fetch(const mesh *geometry, failure *why) {
    return !geometry->on_gpu || geometry->on_gpu->fetch(geometry, why);
}

// For measuring, where the zeros of a failure do no harm: the next render reports it.
static inline const mesh *mesh_on_host(const mesh *geometry) {
    failure ignored;
    mesh_fetch(geometry, &ignored);
    return geometry;
}

// False when out of memory.
bool mesh_copy(mesh *copy, const mesh *original);

// Those that a mesh is to have beside its positions.
typedef struct vertex_arrays {
    bool normals, uvs, colors;
} vertex_arrays;

// These three are false when out of memory, and then leave a mesh that can only be freed.
// For `vertex_count` vertices, which start as zero.
bool mesh_allocate_vertices(mesh *geometry, vertex_arrays wanted);
bool mesh_allocate_splats(mesh *geometry, uint32_t degree);
// Makes each vertex i a copy of what vertex sources[i] was. Leaves the indices alone.
bool mesh_gather_vertices(mesh *geometry, const uint32_t *sources, uint32_t count);

// Swaps the front and the back of each triangle.
void mesh_turn_over(mesh *geometry);
void mesh_free(mesh *geometry);
size_t mesh_byte_count(const mesh *m);
aabb mesh_find_bounds(const mesh *geometry);
// It has vertex colours, and no other than black.
bool mesh_is_all_black(const mesh *geometry);

static inline bool mesh_is_splats(const mesh *geometry) {
    return geometry->splats.shapes;
}

// Of one splat.
static inline size_t harmonics_byte_count(const mesh *geometry) {
    return splat_term_count(geometry->splats.degree) * sizeof(vec3);
}

// Its triangles, or a cloud's points.
static inline uint32_t mesh_item_count(const mesh *geometry) {
    return geometry->triangle_count ? geometry->triangle_count : geometry->vertex_count;
}

// Towards its front, and twice as long as its area. The mesh must be on the host.
dvec3 mesh_triangle_cross(const mesh *geometry, size_t triangle);

// Of a triangle, after `transform`. All of a point's corners are the point.
static inline dvec3 mesh_item_corner(const mesh *geometry, size_t item, size_t corner,
                                     affine transform) {
    mesh_on_host(geometry);
    size_t vertex = geometry->triangle_count ? geometry->indices[3 * item + corner] : item;
    return affine_point(transform, d3_from_float(geometry->positions[vertex]));
}
