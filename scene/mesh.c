#include "scene/mesh.h"

#include <stdlib.h>
#include <string.h>

#include "scene/animate/deformer.h"
#include "scene/space/crowd.h"
#include "scene/util/parallel.h"

static void *copy_array(const void *original, size_t bytes, bool *ok) {
    void *copy = original ? malloc(bytes) : NULL;
    *ok &= copy || !original;
    return copy ? memcpy(copy, original, bytes) : NULL;
}

// Returns how many there are.
static size_t list_deformer_arrays(const mesh *geometry, deformer_array *arrays) {
    if (geometry->deformer)
        deformer_list_arrays(geometry->deformer, geometry->vertex_count, arrays);
    return geometry->deformer ? DEFORMER_ARRAY_COUNT : 0;
}

bool mesh_copy(mesh *copy, const mesh *original) {
    bool ok = true;
    size_t count = original->vertex_count;
    *copy = *mesh_on_host(original);
    copy->on_gpu = NULL;
    copy->positions = copy_array(copy->positions, count * sizeof(vec3), &ok);
    copy->indices = copy_array(copy->indices, 3 * sizeof(uint32_t) * copy->triangle_count, &ok);
    copy->normals = copy_array(copy->normals, count * sizeof(vec3), &ok);
    copy->tangents = copy_array(copy->tangents, count * sizeof(vec4), &ok);
    copy->uvs[0] = copy_array(copy->uvs[0], count * sizeof(vec2), &ok);
    copy->uvs[1] = copy_array(copy->uvs[1], count * sizeof(vec2), &ok);
    copy->colors = copy_array(copy->colors, count * sizeof(vec4), &ok);
    copy->splats.shapes = copy_array(copy->splats.shapes, count * sizeof(splat_shape), &ok);
    copy->splats.harmonics =
        copy_array(copy->splats.harmonics, count * harmonics_byte_count(copy), &ok);
    copy->deformer = copy_array(copy->deformer, sizeof(deformer), &ok);
    deformer_array arrays[DEFORMER_ARRAY_COUNT];
    for (size_t i = list_deformer_arrays(copy, arrays); i-- > 0;)
        *arrays[i].items =
            copy_array(*arrays[i].items, arrays[i].bytes_each * arrays[i].count, &ok);
    if (!ok)
        mesh_free(copy);
    return ok;
}

bool mesh_allocate_vertices(mesh *geometry, vertex_arrays wanted) {
    size_t count = geometry->vertex_count;
    return (geometry->positions = calloc(count, sizeof(vec3))) &&
           (!wanted.normals || (geometry->normals = calloc(count, sizeof(vec3)))) &&
           (!wanted.uvs || (geometry->uvs[0] = calloc(count, sizeof(vec2)))) &&
           (!wanted.colors || (geometry->colors = calloc(count, sizeof(vec4))));
}

bool mesh_allocate_splats(mesh *geometry, uint32_t degree) {
    geometry->splats.degree = degree;
    return (geometry->splats.shapes = calloc(geometry->vertex_count, sizeof(splat_shape))) &&
           (geometry->splats.harmonics =
                calloc(geometry->vertex_count, harmonics_byte_count(geometry)));
}

// Frees `values`.
static void *gather(void *values, size_t size, const uint32_t *sources, size_t count, bool *ok) {
    if (!values)
        return NULL;
    char *gathered = calloc(count + 1, size);
    for (size_t i = 0; gathered && i < count; i++)
        memcpy(gathered + i * size, (const char *)values + sources[i] * size, size);
    *ok &= gathered != NULL;
    free(values);
    return gathered;
}

bool mesh_gather_vertices(mesh *geometry, const uint32_t *sources, uint32_t count) {
    bool ok = true;
    geometry->vertex_count = count;
    geometry->positions = gather(geometry->positions, sizeof(vec3), sources, count, &ok);
    geometry->normals = gather(geometry->normals, sizeof(vec3), sources, count, &ok);
    geometry->tangents = gather(geometry->tangents, sizeof(vec4), sources, count, &ok);
    geometry->uvs[0] = gather(geometry->uvs[0], sizeof(vec2), sources, count, &ok);
    geometry->uvs[1] = gather(geometry->uvs[1], sizeof(vec2), sources, count, &ok);
    geometry->colors = gather(geometry->colors, sizeof(vec4), sources, count, &ok);
    splat_arrays *splats = &geometry->splats;
    splats->shapes = gather(splats->shapes, sizeof(splat_shape), sources, count, &ok);
    splats->harmonics =
        gather(splats->harmonics, harmonics_byte_count(geometry), sources, count, &ok);
    deformer_array arrays[DEFORMER_ARRAY_COUNT];
    for (size_t i = list_deformer_arrays(geometry, arrays); i-- > FIRST_VERTEX_ARRAY;)
        *arrays[i].items = gather(*arrays[i].items, arrays[i].bytes_each, sources, count, &ok);
    return ok;
}

void mesh_turn_over(mesh *geometry) {
    for (size_t t = 0; t < geometry->triangle_count; t++) {
        uint32_t *corners = geometry->indices + 3 * t, first = corners[0];
        corners[0] = corners[1];
        corners[1] = first;
    }
}

dvec3 mesh_triangle_cross(const mesh *geometry, size_t triangle) {
    const uint32_t *corners = geometry->indices + 3 * triangle;
    dvec3 a = d3_from_float(geometry->positions[corners[0]]);
    return d3_cross(d3_sub(d3_from_float(geometry->positions[corners[1]]), a),
                    d3_sub(d3_from_float(geometry->positions[corners[2]]), a));
}

void mesh_free(mesh *geometry) {
    if (geometry->on_gpu)
        geometry->on_gpu->release(geometry->on_gpu);
    free(geometry->positions);
    free(geometry->indices);
    free(geometry->normals);
    free(geometry->tangents);
    free(geometry->uvs[0]);
    free(geometry->uvs[1]);
    free(geometry->colors);
    free(geometry->splats.shapes);
    free(geometry->splats.harmonics);
    deformer_free(geometry->deformer);
    *geometry = (mesh){0};
}

size_t mesh_byte_count(const mesh *m) {
    size_t vertex = (m->normals ? 2 : 1) * sizeof(vec3) + (m->uvs[0] ? sizeof(vec2) : 0) +
                    (m->uvs[1] ? sizeof(vec2) : 0) + (m->tangents ? sizeof(vec4) : 0) +
                    (m->colors ? sizeof(vec4) : 0) +
                    (mesh_is_splats(m) ? sizeof(splat_shape) + harmonics_byte_count(m) : 0);
    size_t bytes = sizeof *m + m->vertex_count * vertex + 3 * sizeof(uint32_t) * m->triangle_count;
    deformer_array arrays[DEFORMER_ARRAY_COUNT];
    for (size_t i = list_deformer_arrays(m, arrays); i-- > 0;)
        bytes += *arrays[i].items ? arrays[i].bytes_each * arrays[i].count : 0;
    return bytes;
}

enum {
    BOUNDS_LEAST_SHARE = 1 << 16 // triangles or points that are worth a thread
};

// Most captures have a sky, or specks, far beyond their subject. So a set's bounds leave out the
// splats that lie this many times as far from its middle as most do.
#define SUBJECT_REACHES 10

typedef struct bounds_job {
    const mesh *geometry;
    crowd most; // of splats
    aabb found[MOST_SLICES];
} bounds_job;

static void bound_slice(void *context, slice own) {
    bounds_job *job = context;
    const vec3 *positions = job->geometry->positions;
    aabb bounds = aabb_empty();
    for (size_t i = own.first; i < own.end; i++) {
        if (!job->geometry->triangle_count) {
            if (!job->most.reach || crowd_distance(job->most, d3_from_float(positions[i])) <=
                                        SUBJECT_REACHES * job->most.reach)
                bounds = aabb_grow(bounds, positions[i]);
            continue;
        }
        const uint32_t *corners = &job->geometry->indices[3 * i];
        vec3 a = positions[corners[0]], b = positions[corners[1]], c = positions[corners[2]];
        bounds = aabb_union(bounds, aabb_grow(aabb_make(v3_min(a, b), v3_max(a, b)), c));
    }
    job->found[own.number] = bounds;
}

aabb mesh_find_bounds(const mesh *geometry) {
    uint32_t count = mesh_item_count(geometry);
    bounds_job job = {.geometry = geometry};
    if (mesh_is_splats(geometry))
        job.most = crowd_of_positions(geometry->positions, count);
    uint32_t slices = parallel_slices(count, BOUNDS_LEAST_SHARE, bound_slice, &job);
    aabb bounds = aabb_empty();
    for (uint32_t i = 0; i < slices; i++)
        bounds = aabb_union(bounds, job.found[i]);
    return bounds;
}

bool mesh_is_all_black(const mesh *geometry) {
    for (uint32_t i = 0; geometry->colors && i < geometry->vertex_count; i++)
        if (v3_largest(v4_xyz(geometry->colors[i])) > 0.0f)
            return false;
    return geometry->colors;
}
