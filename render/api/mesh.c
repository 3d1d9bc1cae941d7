// A public scene's meshes: from the caller's buffers, or from a file.
#include "render/api/handles.h"
#include "scene/edit/material.h"
#include "scene/formats/import.h"
#include "scene/formats/point_radius.h"
#include "scene/formats/vertices.h"
#include "scene/util/memory.h"

static bool check_counts(const raysmith_mesh_desc *desc, failure *why) {
    if (desc->vertex_count == 0)
        return FAIL(why, STATUS_INPUT, "holds no geometry");
    if (desc->vertex_count > 3ull * MAX_MESH_ITEMS ||
        (desc->triangle_count ? desc->triangle_count : desc->vertex_count) > MAX_MESH_ITEMS)
        return FAIL(why, STATUS_INPUT, "has more than the limit of %u triangles or points",
                    (unsigned)MAX_MESH_ITEMS);
    if (desc->indices && !desc->triangle_count)
        return FAIL(why, STATUS_USAGE, "has indices, but a triangle_count of 0");
    if (!desc->indices && desc->triangle_count > desc->vertex_count / 3)
        return FAIL(why, STATUS_USAGE, "%zu triangles with no indices need %zu vertices, not %zu",
                    desc->triangle_count, 3 * desc->triangle_count, desc->vertex_count);
    return (desc->point_radius >= 0 && is_coordinate(desc->point_radius)) ||
           FAIL(why, STATUS_USAGE, "point_radius is negative or not finite");
}

// Copies `given`, unless that is NULL, and pads each vertex to `kept` values with ones.
static bool copy_floats(const char *what, const float *given, size_t vertices, size_t width,
                        size_t kept, void **copy, failure *why) {
    float *values = *copy = given ? allocate_buffer(vertices * kept * sizeof *values) : NULL;
    if (given && !values)
        return FAIL_OUT_OF_MEMORY(why);
    for (size_t vertex = 0; given && vertex < vertices; vertex++) {
        for (size_t i = 0; i < kept; i++) {
            float value = *values++ = i < width ? *given++ : 1.0f;
            if (!is_coordinate(value))
                return FAIL(why, STATUS_INPUT, "vertex %zu: %s not finite, or beyond 1e30", vertex,
                            what);
        }
    }
    return true;
}

static bool copy_indices(const raysmith_mesh_desc *desc, mesh *geometry, failure *why) {
    size_t count = 3 * desc->triangle_count;
    if (count && !(geometry->indices = allocate_buffer(count * sizeof(uint32_t))))
        return FAIL_OUT_OF_MEMORY(why);
    for (size_t i = 0; i < count; i++) {
        geometry->indices[i] = desc->indices ? desc->indices[i] : (uint32_t)i;
        if (geometry->indices[i] >= desc->vertex_count)
            return FAIL(why, STATUS_INPUT, "triangle %zu: index %u is out of range of %zu vertices",
                        i / 3, geometry->indices[i], desc->vertex_count);
    }
    return true;
}

// Free `geometry` even after a failure.
static bool copy_mesh(const raysmith_mesh_desc *desc, mesh *geometry, failure *why) {
    size_t count = desc->vertex_count;
    void *positions = NULL, *normals = NULL, *colors = NULL, *uvs = NULL;
    bool ok = copy_floats("its position is", desc->positions, count, 3, 3, &positions, why) &&
              copy_floats("its normal is", desc->normals, count, 3, 3, &normals, why) &&
              copy_floats("its colour is", desc->colors, count, 3, 4, &colors, why) &&
              copy_floats("its UVs are", desc->uvs, count, 2, 2, &uvs, why);
    *geometry = (mesh){.vertex_count = (uint32_t)count,
                       .triangle_count = (uint32_t)desc->triangle_count,
                       .positions = positions,
                       .normals = normals,
                       .uvs = {uvs},
                       .colors = colors,
                       .point_radius = desc->triangle_count ? 0 : desc->point_radius};
    if (!ok || !copy_indices(desc, geometry, why))
        return false;
    for (size_t i = 0; colors && i < count; i++)
        if (v3_largest(v3_negate(v4_xyz(geometry->colors[i]))) > 0 ||
            v3_largest(v4_xyz(geometry->colors[i])) > 1)
            return FAIL(why, STATUS_INPUT, "vertex %zu: its colour is not from 0 to 1", i);
    geometry->bounds = mesh_find_bounds(geometry);
    if (!geometry->triangle_count && geometry->point_radius == 0)
        geometry->point_radius = point_cloud_radius(geometry);
    return true;
}

static bool add_mesh(scene *s, const raysmith_mesh_desc *desc, uint32_t *index, failure *why) {
    model made = {0};
    mesh geometry = {0};
    bool ok = GIVEN(desc->positions, why) && check_counts(desc, why) &&
              copy_mesh(desc, &geometry, why) &&
              model_add_plain_material(&made, desc->colors != NULL, why);
    if (!ok)
        mesh_free(&geometry);
    ok = ok && model_add_part(&made, &geometry, (span){0}, 0, d3(0, 0, 0), why) &&
         scene_add_model(s, NULL, &made, index, why);
    model_free(&made);
    if (!ok)
        failure_prefix(why, "mesh");
    return ok;
}

raysmith_status raysmith_mesh_add(raysmith_scene *scene, const raysmith_mesh_desc *desc,
                                  raysmith_mesh *mesh, raysmith_error *error) {
    failure why;
    uint32_t index = 0;
    bool ok = GIVEN(scene, &why) && GIVEN(desc, &why) && GIVEN(mesh, &why) &&
              add_mesh(&scene->draft.scene, desc, &index, &why);
    if (mesh)
        mesh->id = ok ? index + 1 : 0;
    return conclude(ok, &why, error);
}

raysmith_status raysmith_mesh_load(raysmith_scene *scene, const char *path, raysmith_mesh *mesh,
                                   raysmith_error *error) {
    failure why;
    uint32_t index = 0;
    bool ok = GIVEN(scene, &why) && GIVEN(path, &why) && GIVEN(mesh, &why) &&
              scene_import_model(&scene->draft.scene, path, &index, &why);
    if (mesh)
        mesh->id = ok ? index + 1 : 0;
    return conclude(ok, &why, error);
}

raysmith_status raysmith_mesh_remove(raysmith_scene *scene, raysmith_mesh mesh,
                                     raysmith_error *error) {
    failure why;
    uint32_t index;
    bool ok = find_mesh(scene, mesh, &index, &why) && edit_remove_model(&scene->draft, index, &why);
    return conclude_edit(scene, ok, &why, error);
}
