#include "render/arrays/model_arrays.h"

#include "render/arrays/new_mesh.h"
#include "render/arrays/staged_mesh.h"
#include "scene/edit/mesh.h"

// NULL for a light.
static mesh *mesh_of(const scene *s, const model_part *part) {
    return part->mesh == NO_INDEX ? NULL : &s->meshes.items[part->mesh];
}

static bool stage_parts(const scene *s, depot *d, const scene_model *whole,
                        const caller_array *vertices, void *stream, staged_mesh **staged,
                        failure *why) {
    uint32_t first = 0;
    for (uint32_t i = 0; i < whole->part_count; i++) {
        const mesh *moved = mesh_of(s, &whole->parts[i]);
        if (!moved)
            continue;
        mesh_arrays given = {.vertices = array_from_row(*vertices, first),
                             .finds_normals = moved->normals && moved->triangle_count,
                             .first_vertex = first,
                             .stream = stream};
        // A part that is scaled to nothing shows nowhere, wherever its vertices are.
        if (!affine_invert(whole->parts[i].transform, &given.to_mesh))
            given.to_mesh = affine_identity();
        if (!mesh_stage(d, moved, &given, &staged[i], why))
            return FAIL_IN(why, "%s", vertices->name);
        first += moved->vertex_count;
    }
    return true;
}

bool model_move_vertices(scene *s, depot *d, uint32_t index, const caller_array *vertices,
                         void *stream, failure *why) {
    const scene_model *whole = &s->models.items[index];
    staged_mesh **staged = calloc(whole->part_count, sizeof(staged_mesh *));
    if (!staged)
        return FAIL_OUT_OF_MEMORY(why);
    bool ok = edit_unshare_meshes(s, index, why) &&
              stage_parts(s, d, whole, vertices, stream, staged, why);
    for (uint32_t i = 0; i < whole->part_count; i++) {
        if (ok && staged[i])
            mesh_take_staged(mesh_of(s, &whole->parts[i]), staged[i]);
        else
            mesh_discard_staged(staged[i]);
    }
    free(staged);
    if (ok)
        edit_note_moved(s, index);
    return ok;
}

bool model_set_colors(scene *s, depot *d, uint32_t index, const caller_array *colors, void *stream,
                      failure *why) {
    const scene_model *whole = &s->models.items[index];
    vec4 **read = calloc(whole->part_count, sizeof(vec4 *));
    if (!read)
        return FAIL_OUT_OF_MEMORY(why);
    bool ok = edit_unshare_meshes(s, index, why);
    for (uint32_t i = 0, first = 0; ok && i < whole->part_count; i++) {
        const mesh *shown = mesh_of(s, &whole->parts[i]);
        caller_array rest = array_from_row(*colors, first);
        ok = !shown || read_vertex_colors(d, &rest, shown->vertex_count, stream, &read[i], why) ||
             FAIL_IN(why, whole->part_count > 1 ? "%s: part %u" : "%s", colors->name, i);
        first += shown ? shown->vertex_count : 0;
    }
    if (ok)
        edit_take_colors(s, index, read);
    for (uint32_t i = 0; !ok && i < whole->part_count; i++)
        free(read[i]);
    free(read);
    return ok;
}

static void write_row(const caller_array *to, uint64_t row, dvec3 values) {
    caller_array place = array_from_row(*to, (uint32_t)row);
    caller_array from = host_array(&values, dense_layout(NUMBER_FLOAT64, 3));
    array_copy_on_host(&place, &from, 1);
}

bool model_read_arrays(const scene *s, uint32_t index, const caller_array *vertices,
                       const caller_array *faces, failure *why) {
    const scene_model *whole = &s->models.items[index];
    model_size before = {0};
    for (uint32_t part = 0; part < whole->part_count; part++) {
        const mesh *shown = mesh_of(s, &whole->parts[part]);
        if (!shown)
            continue;
        if (!mesh_fetch(shown, why))
            return false;
        model_measure_up_to(s, index, part, &before);
        for (uint32_t i = 0; vertices->data && i < shown->vertex_count; i++)
            write_row(
                vertices, before.vertices + i,
                affine_point(whole->parts[part].transform, d3_from_float(shown->positions[i])));
        double first = (double)before.vertices;
        for (uint32_t i = 0; faces->data && i < shown->triangle_count; i++) {
            const uint32_t *corners = shown->indices + 3 * (size_t)i;
            write_row(faces, before.triangles + i,
                      d3(first + corners[0], first + corners[1], first + corners[2]));
        }
    }
    return true;
}
