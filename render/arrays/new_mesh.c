#include "render/arrays/new_mesh.h"

#include "render/arrays/staged_mesh.h"
#include "scene/formats/import.h"
#include "scene/formats/parts.h"
#include "scene/formats/point_radius.h"
#include "scene/formats/splats.h"
#include "scene/formats/vertices.h"
#include "scene/util/memory.h"

enum {
    ORIGIN_SAMPLES = 1024
};

static bool check_counts(const new_mesh *given, failure *why) {
    size_t vertices = given->vertex_count, triangles = given->triangle_count;
    if (vertices == 0)
        return FAIL(why, STATUS_INPUT, "holds no geometry");
    if (vertices > 3ull * MAX_MESH_ITEMS || (triangles ? triangles : vertices) > MAX_MESH_ITEMS)
        return FAIL(why, STATUS_INPUT, "has more than the limit of %u triangles or points",
                    (unsigned)MAX_MESH_ITEMS);
    if (given->faces.data && !triangles)
        return FAIL(why, STATUS_USAGE, "has indices, but a triangle_count of 0");
    if (!given->faces.data && triangles > vertices / 3)
        return FAIL(why, STATUS_USAGE, "%zu triangles with no indices need %zu vertices, not %zu",
                    triangles, 3 * triangles, vertices);
    return (given->point_radius >= 0 && is_coordinate(given->point_radius)) ||
           FAIL(why, STATUS_USAGE, "point_radius is negative or not finite");
}

// Pads each row to `width` with ones. `what` is for the message.
static bool read_floats(depot *d, const char *what, const caller_array *given, uint32_t count,
                        uint32_t width, void *stream, void **copy, failure *why) {
    if (!given->data)
        return true;
    float *values = *copy = allocate_buffer(sizeof *values * width * count);
    caller_array own = host_array(values, dense_layout(NUMBER_FLOAT32, width));
    if (!values)
        return FAIL_OUT_OF_MEMORY(why);
    if (!depot_copy(d, &own, given, count, stream, why))
        return false;
    for (size_t i = 0; i < (size_t)count * width; i++)
        if (!is_coordinate(values[i]))
            return FAIL(why, STATUS_INPUT, "vertex %zu: %s not finite, or beyond 1e30", i / width,
                        what);
    return true;
}

bool read_vertex_colors(depot *d, const caller_array *given, uint32_t count, void *stream,
                        vec4 **colors, failure *why) {
    caller_array rgb = *given;
    rgb.layout.width = 3;
    if (!read_floats(d, "its colour is", &rgb, count, 4, stream, (void **)colors, why))
        return false;
    if (*colors && given->layout.type == NUMBER_UINT8)
        colors_to_linear(*colors, count, 255.0f);
    for (uint32_t i = 0; *colors && i < count; i++)
        if (v3_smallest(v4_xyz((*colors)[i])) < 0 || v3_largest(v4_xyz((*colors)[i])) > 1)
            return FAIL(why, STATUS_INPUT, "vertex %u: its colour is not from 0 to 1", i);
    return true;
}

// Doubles that lie far out keep their detail, as those of a file do.
static bool find_origin(depot *d, const new_mesh *given, dvec3 *origin, failure *why) {
    vec3 sample[ORIGIN_SAMPLES];
    caller_array own = host_array(sample, dense_layout(NUMBER_FLOAT32, 3)),
                 spread = given->vertices;
    uint32_t count = minu((uint32_t)given->vertex_count, ORIGIN_SAMPLES);
    *origin = d3(0, 0, 0);
    if (spread.layout.type != NUMBER_FLOAT64)
        return true;
    spread.layout.steps[0] *= (int64_t)(given->vertex_count / count);
    if (!depot_copy(d, &own, &spread, count, given->stream, why))
        return false;
    dvec3 middle = far_origin(sample, count);
    *origin = is_coordinate(d3_length(middle)) ? middle : *origin;
    return true;
}

static bool take_shape(depot *d, const new_mesh *given, dvec3 origin, mesh *made, failure *why) {
    size_t corners = 3 * given->triangle_count;
    made->positions = allocate_buffer(given->vertex_count * sizeof(vec3));
    made->indices = corners ? allocate_buffer(corners * sizeof(uint32_t)) : NULL;
    if (!made->positions || (corners && !made->indices))
        return FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = 0; !given->faces.data && i < corners; i++)
        made->indices[i] = i;
    mesh_arrays arrays = {given->vertices, given->faces, affine_identity(),
                          .stream = given->stream};
    arrays.to_mesh.origin = d3_scale(origin, -1.0);
    staged_mesh *staged;
    if (!mesh_stage(d, made, &arrays, &staged, why))
        return false;
    mesh_take_staged(made, staged);
    if (!corners && !given->scales.data)
        made->point_radius =
            given->point_radius > 0 ? given->point_radius : point_cloud_radius(mesh_on_host(made));
    return true;
}

// Into the floats that lie `stride` bytes apart from `first` on.
static bool read_spaced(depot *d, const new_mesh *given, const caller_array *from, void *first,
                        size_t stride, failure *why) {
    caller_array own = host_column(
        first, dense_matrices(NUMBER_FLOAT32, from->layout.height, from->layout.width), stride);
    return depot_copy(d, &own, from, (uint32_t)given->vertex_count, given->stream, why);
}

static bool take_splats(depot *d, const new_mesh *given, mesh *set, failure *why) {
    const caller_array *colors = given->harmonics.data ? &given->harmonics : &given->colors;
    if (!mesh_allocate_splats(set, (uint32_t)sqrt(colors->layout.height) - 1))
        return FAIL_OUT_OF_MEMORY(why);
    splat_shape *shapes = set->splats.shapes;
    vec3 *terms = set->splats.harmonics;
    if (!read_spaced(d, given, &given->rotations, &shapes->rotation, sizeof *shapes, why) ||
        !read_spaced(d, given, &given->scales, &shapes->scale, sizeof *shapes, why) ||
        !read_spaced(d, given, &given->opacities, &shapes->opacity, sizeof *shapes, why) ||
        !read_spaced(d, given, colors, terms, harmonics_byte_count(set), why))
        return false;
    float white = colors->layout.type == NUMBER_UINT8 ? 255 : 1;
    for (uint32_t i = 0; i < set->vertex_count; i++) {
        vec4 real_first = shapes[i].rotation;
        shapes[i].rotation = v4(real_first.y, real_first.z, real_first.w, real_first.x);
        if (!given->harmonics.data)
            terms[i] =
                v3_scale(v3_add_scaled(v3_all(-0.5f), terms[i], 1 / white), 1 / FIRST_HARMONIC);
        if (splat_flaw(set, i))
            return FAIL(why, STATUS_INPUT, "splat %u: %s", i, splat_flaw(set, i));
    }
    return true;
}

static bool take_attributes(depot *d, const new_mesh *given, mesh *made, failure *why) {
    uint32_t count = made->vertex_count;
    void *stream = given->stream;
    return read_floats(d, "its normal is", &given->normals, count, 3, stream,
                       (void **)&made->normals, why) &&
           read_floats(d, "its UVs are", &given->uvs, count, 2, stream, (void **)made->uvs, why) &&
           read_vertex_colors(d, &given->colors, count, stream, &made->colors, why);
}

bool scene_add_new_mesh(scene *s, depot *d, const new_mesh *given, uint32_t *index, failure *why) {
    model whole = {0};
    mesh made = {(uint32_t)given->vertex_count, .triangle_count = (uint32_t)given->triangle_count};
    dvec3 origin;
    bool ok = check_counts(given, why) && find_origin(d, given, &origin, why) &&
              take_shape(d, given, origin, &made, why);
    if (given->scales.data)
        ok =
            ok && take_splats(d, given, &made, why) && model_add_splats(&whole, &made, origin, why);
    else
        ok = ok && take_attributes(d, given, &made, why) &&
             model_add_plain_material(&whole, made.colors != NULL, why) &&
             model_add_part(&whole, &made, (span){0}, 0, origin, why);
    ok = ok && scene_add_model(s, NULL, &whole, index, why);
    mesh_free(&made);
    model_free(&whole);
    return ok || FAIL_IN(why, "mesh");
}
