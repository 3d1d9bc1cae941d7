#include "scene/formats/shape_mesh.h"

#include <stdlib.h>

enum {
    STEPS_ROUND = 128, // so a facet sags by 0.03% of the radius
    BACKDROP_ROWS = STEPS_ROUND / 4 + 2
};

typedef struct patch_point {
    vec3 position, normal;
    vec2 uv;
} patch_point;

// Seen from the front, u runs to the right and v down. Both go from 0 to 1.
typedef patch_point patch_function(float u, float v, vec3 axis);

typedef struct patch {
    patch_function *at; // NULL ends a list
    uint32_t columns, rows;
    vec3 axis;
} patch;

// Exact at the seam, so that no ray slips through there.
static vec3 round_y(float u) {
    double angle = 2 * M_PI * (u < 1.0f ? u : 0.0f);
    return v3((float)-sin(angle), 0.0f, (float)-cos(angle));
}

// Rings crowd towards the poles, so that a vast sphere is still true where things stand on it.
static patch_point on_sphere(float u, float even_v, vec3 axis) {
    float v = (float)(1 - cos(M_PI * even_v)) / 2;
    float ring = v < 1.0f ? (float)sin(M_PI * v) : 0.0f;
    vec3 point = v3_add_scaled(v3_scale(round_y(u), ring), axis, (float)cos(M_PI * v));
    return (patch_point){point, point, v2(u, v)};
}

static patch_point on_tube(float u, float v, vec3 axis) {
    return (patch_point){v3_add_scaled(round_y(u), axis, 1.0f - 2.0f * v), round_y(u), v2(u, v)};
}

// `axis` is its centre, which lies on y. At the origin it faces up.
static patch_point on_disk(float u, float v, vec3 axis) {
    float side = axis.y < 0.0f ? -1.0f : 1.0f;
    vec3 point = v3_add_scaled(axis, round_y(u), side > 0.0f ? v : 1.0f - v);
    return (patch_point){point, v3(0.0f, side, 0.0f),
                         v2(0.5f + 0.5f * point.x, 0.5f + 0.5f * side * point.z)};
}

// Likewise, with its centre on any axis.
static patch_point on_square(float u, float v, vec3 axis) {
    vec3 normal = v3_normalize_or(axis, v3(0.0f, 1.0f, 0.0f));
    vec3 down = normal.y != 0.0f ? v3(0.0f, 0.0f, normal.y) : v3(0.0f, -1.0f, 0.0f);
    vec3 across = v3_add_scaled(axis, v3_cross(normal, down), 2.0f * u - 1.0f);
    return (patch_point){v3_add_scaled(across, down, 2.0f * v - 1.0f), normal, v2(u, v)};
}

// The first row of facets is the wall, the last is the floor, and the others are the curve.
static patch_point on_backdrop(float u, float v, vec3 axis) {
    float row = rintf(v * BACKDROP_ROWS), flat = 2.0f - BACKDROP_BEND;
    float angle = 0.5f * PI * clampf((row - 1.0f) / (BACKDROP_ROWS - 2), 0.0f, 1.0f);
    float above = row == 0 ? flat : 0.0f, before = row == BACKDROP_ROWS ? flat : 0.0f;
    vec3 normal = v3(0.0f, sinf(angle), cosf(angle));
    vec3 pivot = v3_add(axis, v3(2.0f * u - 1.0f, above, before));
    float along = flat - above + BACKDROP_BEND * angle + before;
    return (patch_point){v3_add_scaled(pivot, normal, -BACKDROP_BEND), normal,
                         v2(u, along / (2.0f * flat + 0.5f * PI * BACKDROP_BEND))};
}

static const patch patches[SHAPE_COUNT][7] = {
    [SHAPE_sphere] = {{on_sphere, STEPS_ROUND, STEPS_ROUND * 3 / 4, {0, 1, 0}}},
    [SHAPE_box] = {{on_square, 1, 1, {1, 0, 0}},
                   {on_square, 1, 1, {-1, 0, 0}},
                   {on_square, 1, 1, {0, 1, 0}},
                   {on_square, 1, 1, {0, -1, 0}},
                   {on_square, 1, 1, {0, 0, 1}},
                   {on_square, 1, 1, {0, 0, -1}}},
    [SHAPE_cylinder] = {{on_tube, STEPS_ROUND, 1, {0, 1, 0}},
                        {on_disk, STEPS_ROUND, 1, {0, 1, 0}},
                        {on_disk, STEPS_ROUND, 1, {0, -1, 0}}},
    [SHAPE_quad] = {{on_square, 1, 1, {0, 0, 0}}},
    [SHAPE_disk] = {{on_disk, STEPS_ROUND, 1, {0, 0, 0}}},
    [SHAPE_backdrop] = {{on_backdrop, 1, BACKDROP_ROWS, {0, BACKDROP_BEND - 1, BACKDROP_BEND - 1}}},
};

// At a pole, two corners meet and leave nothing.
static void add_triangle(mesh *made, uint32_t a, uint32_t b, uint32_t c) {
    const vec3 *at = made->positions;
    if (v3_equal(at[a], at[b]) || v3_equal(at[b], at[c]) || v3_equal(at[c], at[a]))
        return;
    uint32_t *corners = made->indices + 3 * (size_t)made->triangle_count++;
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

// Gives the vertex after its last.
static uint32_t add_patch(mesh *made, const patch *added, uint32_t vertex) {
    for (uint32_t row = 0; row <= added->rows; row++) {
        for (uint32_t column = 0; column <= added->columns; column++, vertex++) {
            patch_point point = added->at((float)column / (float)added->columns,
                                          (float)row / (float)added->rows, added->axis);
            made->positions[vertex] = point.position;
            made->normals[vertex] = point.normal;
            made->uvs[0][vertex] = point.uv;
            if (row == 0 || column == 0)
                continue;
            uint32_t above = vertex - (added->columns + 1);
            add_triangle(made, above - 1, vertex - 1, vertex);
            add_triangle(made, above - 1, vertex, above);
        }
    }
    return vertex;
}

bool shape_mesh_make(shape_kind shape, mesh *made) {
    *made = (mesh){0};
    for (const patch *next = patches[shape]; next->at; next++)
        made->vertex_count += (next->columns + 1) * (next->rows + 1);
    made->indices = calloc(6 * (size_t)made->vertex_count + 1, sizeof *made->indices);
    if (!made->indices ||
        !mesh_allocate_vertices(made, (vertex_arrays){.normals = true, .uvs = true}))
        return false;
    uint32_t vertex = 0;
    for (const patch *next = patches[shape]; next->at; next++)
        vertex = add_patch(made, next, vertex);
    made->bounds = mesh_find_bounds(made);
    return true;
}
