// A public scene's meshes: from the caller's arrays, or from a file.
#include "scene/edit/mesh.h"
#include "render/api/handles.h"
#include "render/arrays/model_arrays.h"
#include "render/arrays/new_mesh.h"
#include "scene/edit/material.h"
#include "scene/formats/import.h"
#include "scene/open/splat_look.h"

static raysmith_status add_mesh(bool ok, raysmith_scene *scene, const new_mesh *given,
                                raysmith_mesh *mesh, failure *why, raysmith_error *error) {
    uint32_t index = 0;
    ok = ok && GIVEN(scene, why) && GIVEN(mesh, why) &&
         scene_add_new_mesh(&scene->draft.scene, &scene->depot, given, &index, why);
    if (mesh)
        mesh->id = ok ? index + 1 : 0;
    return conclude(ok, why, error);
}

raysmith_status raysmith_mesh_add(raysmith_scene *scene, const raysmith_mesh_desc *desc,
                                  raysmith_mesh *mesh, raysmith_error *error) {
    failure why;
    new_mesh given = {0};
    array_layout vectors = dense_layout(NUMBER_FLOAT32, 3);
    bool ok = GIVEN(desc, &why) && GIVEN(desc->positions, &why);
    if (ok)
        given = (new_mesh){desc->vertex_count,
                           desc->triangle_count,
                           host_array(desc->positions, vectors),
                           host_array(desc->indices, dense_layout(NUMBER_UINT32, 3)),
                           host_array(desc->normals, vectors),
                           host_array(desc->colors, vectors),
                           host_array(desc->uvs, dense_layout(NUMBER_FLOAT32, 2)),
                           .point_radius = desc->point_radius};
    return add_mesh(ok, scene, &given, mesh, &why, error);
}

static const array_rule vertex_rule = {"vertices", .width = 3};

static array_rule color_rule(const raysmith_array *colors) {
    return (array_rule){"colors", .width = array_last_length(colors) == 4 ? 4 : 3};
}

static bool take_arrays(const raysmith_mesh_arrays *arrays, new_mesh *given, failure *why) {
    uint32_t vertices = 0, triangles = 0;
    if (!array_take_list(arrays->vertices, vertex_rule, &given->vertices, &vertices, why) ||
        (arrays->faces &&
         !array_take_list(arrays->faces, (array_rule){"faces", INTEGERS, .width = 3}, &given->faces,
                          &triangles, why)))
        return false;
    array_shape rows = list_shape(vertices);
    given->vertex_count = vertices;
    given->triangle_count = triangles;
    given->point_radius = arrays->point_radius;
    given->stream = arrays->stream;
    return (!arrays->faces || triangles || FAIL(why, STATUS_INPUT, "faces holds no triangles")) &&
           array_take_input(arrays->normals, (array_rule){"normals", .width = 3}, rows,
                            &given->normals, why) &&
           array_take_input(arrays->colors, color_rule(arrays->colors), rows, &given->colors,
                            why) &&
           array_take_input(arrays->uvs, (array_rule){"uvs", .width = 2}, rows, &given->uvs, why);
}

raysmith_status raysmith_mesh_add_arrays(raysmith_scene *scene, const raysmith_mesh_arrays *arrays,
                                         raysmith_mesh *mesh, raysmith_error *error) {
    failure why;
    new_mesh given = {0};
    bool ok = GIVEN(arrays, &why) && take_arrays(arrays, &given, &why);
    return add_mesh(ok, scene, &given, mesh, &why, error);
}

static bool take_splat_colors(const raysmith_array *colors, array_shape rows, new_mesh *given,
                              failure *why) {
    if (colors->rank < 3)
        return array_take_input(colors,
                                (array_rule){"colors", .width = 3, .alternatives = " or (N, K, 3)"},
                                rows, &given->colors, why);
    uint32_t degree = 0;
    while (degree < MOST_SPLAT_DEGREE && splat_term_count(degree) < colors->shape[colors->rank - 2])
        degree++;
    array_rule rule = {"colors", FLOATS, 3, splat_term_count(degree), ", with 1, 4, 9 or 16 terms"};
    return array_take_input(colors, rule, rows, &given->harmonics, why);
}

raysmith_status raysmith_mesh_add_splats(raysmith_scene *scene, const raysmith_splat_arrays *arrays,
                                         raysmith_mesh *mesh, raysmith_error *error) {
    failure why;
    new_mesh given = {0};
    uint32_t count = 0;
    bool ok = GIVEN(arrays, &why) && GIVEN(arrays->rotations, &why) &&
              GIVEN(arrays->scales, &why) && GIVEN(arrays->opacities, &why) &&
              GIVEN(arrays->colors, &why) &&
              array_take_list(arrays->centers, (array_rule){"centers", .width = 3}, &given.vertices,
                              &count, &why);
    array_shape rows = list_shape(count);
    given.vertex_count = count;
    given.stream = ok ? arrays->stream : NULL;
    ok = ok &&
         array_take_input(arrays->rotations, (array_rule){"rotations", .width = 4}, rows,
                          &given.rotations, &why) &&
         array_take_input(arrays->scales, (array_rule){"scales", .width = 3}, rows, &given.scales,
                          &why) &&
         array_take_input(arrays->opacities, (array_rule){.name = "opacities"}, rows,
                          &given.opacities, &why) &&
         take_splat_colors(arrays->colors, rows, &given, &why);
    return add_mesh(ok, scene, &given, mesh, &why, error);
}

static array_shape vertex_rows(const raysmith_scene *scene, uint32_t index) {
    return (array_shape){1, {(int64_t)model_measure(&scene->draft.scene, index).vertices}};
}

raysmith_status raysmith_mesh_set_vertices(raysmith_scene *scene, raysmith_mesh mesh,
                                           const raysmith_array *vertices, void *stream,
                                           raysmith_error *error) {
    failure why;
    uint32_t index;
    caller_array taken;
    bool ok = find_mesh(scene, mesh, &index, &why) && GIVEN(vertices, &why) &&
              array_take_exactly(vertices, vertex_rule, vertex_rows(scene, index), &taken, &why) &&
              model_move_vertices(&scene->draft.scene, &scene->depot, index, &taken, stream, &why);
    return conclude(ok, &why, error);
}

raysmith_status raysmith_mesh_set_colors(raysmith_scene *scene, raysmith_mesh mesh,
                                         const raysmith_array *colors, void *stream,
                                         raysmith_error *error) {
    failure why;
    uint32_t index;
    caller_array taken;
    bool ok =
        find_mesh(scene, mesh, &index, &why) &&
        (!model_splats(&scene->draft.scene, index) ||
         FAIL(&why, STATUS_USAGE, "splats keep their colours; add them anew")) &&
        array_take_input(colors, color_rule(colors), vertex_rows(scene, index), &taken, &why) &&
        model_set_colors(&scene->draft.scene, &scene->depot, index, &taken, stream, &why);
    return conclude(ok, &why, error);
}

raysmith_mesh_size raysmith_mesh_measure(const raysmith_scene *scene, raysmith_mesh mesh) {
    failure why;
    uint32_t index;
    model_size size = find_mesh(scene, mesh, &index, &why)
                          ? model_measure(&scene->draft.scene, index)
                          : (model_size){0};
    return (raysmith_mesh_size){size.vertices, size.triangles};
}

raysmith_status raysmith_mesh_read(const raysmith_scene *scene, raysmith_mesh mesh,
                                   const raysmith_array *vertices, const raysmith_array *faces,
                                   raysmith_error *error) {
    failure why;
    uint32_t index;
    caller_array points, corners;
    array_shape triangles = {1, {(int64_t)raysmith_mesh_measure(scene, mesh).triangles}};
    bool ok = find_mesh(scene, mesh, &index, &why) &&
              array_take_exactly(vertices, (array_rule){"vertices", FLOATS, .width = 3},
                                 vertex_rows(scene, index), &points, &why) &&
              array_take_exactly(faces, (array_rule){"faces", IDS, .width = 3}, triangles, &corners,
                                 &why) &&
              ((!points.on_gpu && !corners.on_gpu) ||
               FAIL(&why, STATUS_USAGE, "vertices and faces must be on the host")) &&
              model_read_arrays(&scene->draft.scene, index, &points, &corners, &why);
    return conclude(ok, &why, error);
}

raysmith_mesh raysmith_object_mesh(const raysmith_scene *scene, raysmith_object object) {
    failure why;
    uint32_t index;
    const scene_object *found =
        find_object(scene, object, &index, &why) ? &scene->draft.scene.objects.items[index] : NULL;
    return (raysmith_mesh){found && found->kind == OBJECT_MODEL ? found->model + 1 : 0};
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

raysmith_status raysmith_mesh_forget_file(raysmith_scene *scene, const char *path,
                                          raysmith_error *error) {
    failure why;
    bool ok = GIVEN(scene, &why) && GIVEN(path, &why) &&
              edit_forget_file(&scene->draft.scene, path, &why);
    return conclude(ok, &why, error);
}

raysmith_status raysmith_mesh_remove(raysmith_scene *scene, raysmith_mesh mesh,
                                     raysmith_error *error) {
    failure why;
    uint32_t index;
    bool ok = find_mesh(scene, mesh, &index, &why) && edit_remove_model(&scene->draft, index, &why);
    return conclude_edit(scene, ok, &why, error);
}

raysmith_status raysmith_mesh_remove_unused(raysmith_scene *scene, raysmith_error *error) {
    failure why;
    bool ok = GIVEN(scene, &why) && edit_remove_unused_models(&scene->draft, &why);
    return conclude(ok, &why, error);
}
