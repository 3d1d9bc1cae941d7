#include "scene/edit/mesh.h"

#include "scene/animate/deformer.h"
#include "scene/revisions.h"
#include "scene/util/paths.h"

void model_measure_up_to(const scene *s, uint32_t index, uint32_t end, model_size *size) {
    for (; size->parts < end; size->parts++) {
        uint32_t shown = s->models.items[index].parts[size->parts].mesh;
        size->vertices += shown == NO_INDEX ? 0 : s->meshes.items[shown].vertex_count;
        size->triangles += shown == NO_INDEX ? 0 : s->meshes.items[shown].triangle_count;
    }
}

model_size model_measure(const scene *s, uint32_t index) {
    model_size size = {0};
    model_measure_up_to(s, index, s->models.items[index].part_count, &size);
    return size;
}

static bool give_own_mesh(scene *s, model_part *part, failure *why) {
    mesh copy;
    if (!ARRAY_RESERVE(s->meshes, (size_t)s->meshes.count + 1) ||
        !mesh_copy(&copy, &s->meshes.items[part->mesh]))
        return FAIL_OUT_OF_MEMORY(why);
    scene_note_change(s, CHANGED_OBJECTS);
    part->mesh = scene_find_mesh_places(s, 1);
    scene_place_mesh(s, part->mesh, &copy);
    return true;
}

bool edit_unshare_meshes(scene *s, uint32_t index, failure *why) {
    const scene_model *whole = &s->models.items[index];
    if (!whole->path) // it was made with none shared, or has been through this
        return true;
    bool *taken = calloc((size_t)s->meshes.count + 1, sizeof *taken);
    bool ok = taken || FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = 0; ok && i < whole->part_count; i++) {
        model_part *part = &whole->parts[i];
        if (part->mesh != NO_INDEX && taken[part->mesh])
            ok = give_own_mesh(s, part, why);
        else if (part->mesh != NO_INDEX)
            taken[part->mesh] = true;
    }
    free(taken);
    return ok;
}

bool edit_forget_file(scene *s, const char *path, failure *why) {
    path_text absolute = path_absolute(path);
    for (uint32_t i = 0; i < s->models.count; i++) {
        scene_model *whole = &s->models.items[i];
        if (!whole->path || strcmp(whole->path, absolute.text) != 0)
            continue;
        if (!edit_unshare_meshes(s, i, why))
            return false;
        whole->path = NULL;
    }
    return true;
}

static void note_meshes(scene *s, uint32_t index, bool have_moved) {
    scene_model *whole = &s->models.items[index];
    whole->path = NULL;
    scene_note_change(s, CHANGED_MESHES | (whole->rig ? CHANGED_OBJECTS : 0));
    if (have_moved)
        scene_model_free_rig(whole);
    for (uint32_t i = 0; i < whole->part_count; i++) {
        if (whole->parts[i].mesh == NO_INDEX)
            continue;
        mesh *changed = &s->meshes.items[whole->parts[i].mesh];
        // The first move makes it dynamic, which takes another kind of tree.
        if (!have_moved || !changed->moved_at)
            changed->placed_at = s->version.revision;
        if (have_moved && mesh_is_splats(changed)) { // whose tree is built again
            changed->bounds = mesh_find_bounds(mesh_on_host(changed));
        } else if (have_moved) {
            changed->moved_at = s->version.revision;
            free(changed->tangents); // the UVs give them from now on
            changed->tangents = NULL;
            deformer_free(changed->deformer);
            changed->deformer = NULL;
        }
    }
}

void edit_note_moved(scene *s, uint32_t index) {
    note_meshes(s, index, true);
}

// The grey of a surface that names no material would darken its colours.
static void whiten_if_plain(scene *s, uint32_t material_index) {
    vec3 *color = &s->materials.items[material_index].values.color;
    if (v3_equal(*color, material_default().color)) {
        *color = v3_all(1.0f);
        scene_note_change(s, CHANGED_MATERIALS);
    }
}

void edit_take_colors(scene *s, uint32_t index, vec4 *const *colors) {
    const scene_model *whole = &s->models.items[index];
    for (uint32_t i = 0; i < whole->part_count; i++) {
        if (whole->parts[i].mesh == NO_INDEX)
            continue;
        mesh *shown = &s->meshes.items[whole->parts[i].mesh];
        free(shown->colors);
        shown->colors = colors[i];
        if (shown->colors)
            whiten_if_plain(s, whole->parts[i].material);
    }
    note_meshes(s, index, false);
}
