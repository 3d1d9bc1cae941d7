// Takes in a caller's vertices and triangles, and finds what is wrong with them before any other
// kernel can trip over it.
#pragma once

#include "device/array/access.h"
#include "device/bvh/morton.h"

// Sums in fixed point do not depend on their order.
#define NORMAL_SUM_UNIT 0x1p50f

DEVICE_FN void take_vertices(const take_mesh_args *args, uint32_t vertex) {
    array_row row = row_of(&args->given, vertex);
    double x = row_number(row, 0, 0), y = row_number(row, 0, 1), z = row_number(row, 0, 2);
    float placed[3];
    UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double *by = args->to_mesh[axis];
        placed[axis] = (float)(by[0] * x + by[1] * y + by[2] * z + by[3]);
        if (!(fabsf(placed[axis]) <= args->farthest))
            atomic_max(&args->verdict->bad_vertex, ~vertex);
    }
    args->positions[vertex] = v3(placed[0], placed[1], placed[2]);
}

// Each thread gathers many triangles or points, because atomics on one address take turns.
DEVICE_FN void bound_mesh(const take_mesh_args *args, uint32_t thread) {
    const vec3 *positions = args->positions;
    aabb bounds = aabb_empty();
    uint32_t bad = 0, last = args->vertex_count - 1;
    for (uint32_t item = thread; item < args->item_count; item += args->bounding_threads) {
        if (!args->indices) {
            bounds = aabb_grow(bounds, positions[item]);
            continue;
        }
        UNROLL
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t index = args->indices[3 * (size_t)item + corner];
            bad = maxu(bad, index > last ? ~item : 0);
            bounds = aabb_grow(bounds, positions[minu(index, last)]);
        }
    }
    ordered_box_grow(&args->verdict->bounds, bounds);
    if (bad)
        atomic_max(&args->verdict->bad_triangle, bad);
}

// Each triangle counts by its area.
DEVICE_FN void sum_normals(const take_mesh_args *args, uint32_t triangle) {
    const uint32_t *corners = args->indices + 3 * (size_t)triangle;
    vec3 a = args->positions[corners[0]];
    vec3 across = v3_cross(v3_scale(v3_sub(args->positions[corners[1]], a), args->inverse_size),
                           v3_scale(v3_sub(args->positions[corners[2]], a), args->inverse_size));
    for (uint32_t i = 0; i < 9; i++)
        atomic_add64(&args->normal_sums[3 * (size_t)corners[i / 3] + i % 3],
                     (int64_t)(v3_axis(across, i % 3) * NORMAL_SUM_UNIT));
}

DEVICE_FN void finish_normals(const take_mesh_args *args, uint32_t vertex) {
    const int64_t *sum = args->normal_sums + 3 * (size_t)vertex;
    vec3 total = v3((float)sum[0], (float)sum[1], (float)sum[2]);
    args->normals[vertex] = v3_normalize_or(total, v3_all(0.0f));
}
