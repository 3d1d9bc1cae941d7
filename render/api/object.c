#include "render/api/object.h"

#include "scene/edit/material.h"
#include "scene/edit/own_materials.h"
#include "scene/edit/tree.h"
#include "scene/file/schema.h"
#include "scene/open/splat_look.h"
#include "scene/util/text.h"

// A file's own scale of 0 survives being got and set again.
static double scale_or_default(double given, double held) {
    return given != 0 || held == 0 ? given : 1;
}

static bool assign_material(const raysmith_scene *s, raysmith_material given, scene_object *object,
                            failure *why) {
    uint32_t held = object->material;
    object->material = NO_INDEX;
    if (given.id && !find_material(s, given, &object->material, why))
        return false;
    return !given.id || object->material == held ||
           check_material_is_shared(&s->draft.scene, object->material, why);
}

static bool apply_desc(const raysmith_scene *s, const raysmith_object_desc *desc,
                       scene_object *object, failure *why) {
    pose held = object->pose;
    object->pose = (pose){d3_from_array(desc->position), d3_from_array(desc->rotation),
                          .scale = d3(scale_or_default(desc->scale[0], held.scale.x),
                                      scale_or_default(desc->scale[1], held.scale.y),
                                      scale_or_default(desc->scale[2], held.scale.z))};
    // A desc cannot hold a matrix's shear, which survives being got, moved and set again.
    if (d3_equal(object->pose.rotation, held.rotation) && d3_equal(object->pose.scale, held.scale))
        object->pose.shear = held.shear;
    object->hidden = desc->hidden;
    return check_record("object", object_fields, object_field_variant(object), object, why) &&
           assign_material(s, desc->material, object, why);
}

raysmith_status add_object(bool ok, raysmith_scene *scene, scene_object *added,
                           const raysmith_object_desc *desc, raysmith_object *object, failure *why,
                           raysmith_error *error) {
    ok = ok && apply_desc(scene, desc ? desc : &(raysmith_object_desc){0}, added, why) &&
         edit_insert_objects(&scene->draft, scene->draft.scene.objects.count, added, 1, why) &&
         edit_suit_defaults(&scene->draft, added, why);
    if (object)
        object->id = ok ? scene->draft.scene.object_ids.count : 0;
    return conclude_edit(scene, ok, why, error);
}

raysmith_status raysmith_object_add_instance(raysmith_scene *scene, raysmith_mesh mesh,
                                             const raysmith_object_desc *desc,
                                             raysmith_object *object, raysmith_error *error) {
    failure why;
    scene_object added = object_of_type(TYPE_MESH);
    bool ok = find_mesh(scene, mesh, &added.model, &why);
    return add_object(ok, scene, &added, desc, object, &why, error);
}

raysmith_status raysmith_object_add_shape(raysmith_scene *scene, const char *shape,
                                          const raysmith_object_desc *desc, raysmith_object *object,
                                          raysmith_error *error) {
    const char *const *names = object_type_names + TYPE_SHAPE;
    failure why;
    int kind = shape ? word_index(names, shape) : -1;
    bool ok = GIVEN(scene, &why) && GIVEN(shape, &why) &&
              (kind >= 0 || fail_unknown_word(&why, STATUS_USAGE, "shape", shape, names));
    scene_object added = object_of_type(TYPE_SHAPE + (ok ? (uint32_t)kind : 0));
    return add_object(ok, scene, &added, desc, object, &why, error);
}

raysmith_status raysmith_object_add_group(raysmith_scene *scene, const raysmith_object_desc *desc,
                                          raysmith_object *object, raysmith_error *error) {
    failure why;
    scene_object added = object_of_type(TYPE_GROUP);
    return add_object(GIVEN(scene, &why), scene, &added, desc, object, &why, error);
}

bool copy_object(const raysmith_scene *scene, raysmith_object object, uint32_t *index,
                 scene_object *copy, failure *why) {
    bool ok = find_object(scene, object, index, why);
    if (ok)
        *copy = scene->draft.scene.objects.items[*index];
    return ok;
}

const char *raysmith_object_name(const raysmith_scene *scene, raysmith_object object) {
    if (!scene || object.id - 1 >= scene->draft.scene.object_ids.count)
        return NULL;
    uint32_t index = scene_find_object(&scene->draft.scene, object.id);
    const char *name = index == NO_INDEX ? NULL : scene->draft.scene.objects.items[index].name;
    return name ? name : "";
}

// An empty name is none.
static bool keep_name(raysmith_scene *scene, const char *name, const char **kept, failure *why) {
    *kept = NULL;
    return !name || !*name || (*kept = scene_intern(&scene->draft.scene, name)) ||
           FAIL_OUT_OF_MEMORY(why);
}

raysmith_status raysmith_object_set_name(raysmith_scene *scene, raysmith_object object,
                                         const char *name, raysmith_error *error) {
    failure why;
    uint32_t index;
    scene_object found;
    bool ok = copy_object(scene, object, &index, &found, &why) &&
              keep_name(scene, name, &found.name, &why) &&
              edit_set_object(&scene->draft, index, &found, &why);
    return conclude_edit(scene, ok, &why, error);
}

const char *raysmith_object_category(const raysmith_scene *scene, raysmith_object object) {
    failure why;
    uint32_t index;
    const char *name = find_object(scene, object, &index, &why)
                           ? scene_category(&scene->draft.scene, index)
                           : NULL;
    return name ? name : "";
}

uint32_t raysmith_object_category_id(const raysmith_scene *scene, raysmith_object object) {
    return scene ? category_number(&scene->categories, raysmith_object_category(scene, object)) : 0;
}

raysmith_status raysmith_object_set_category(raysmith_scene *scene, raysmith_object object,
                                             const char *category, raysmith_error *error) {
    failure why;
    uint32_t index;
    scene_object found;
    bool ok =
        copy_object(scene, object, &index, &found, &why) &&
        (found.kind != OBJECT_LIGHT ||
         FAIL(&why, STATUS_USAGE, "object %u is a light, which has no category", object.id)) &&
        keep_name(scene, category, &found.category, &why) &&
        edit_set_object(&scene->draft, index, &found, &why) &&
        categories_note(&scene->categories, category, &why);
    return conclude_edit(scene, ok, &why, error);
}

bool raysmith_object_is_hidden_from_camera(const raysmith_scene *scene, raysmith_object object) {
    failure why;
    uint32_t index;
    scene_object found;
    return copy_object(scene, object, &index, &found, &why) && found.hidden_from_camera;
}

raysmith_status raysmith_object_hide_from_camera(raysmith_scene *scene, raysmith_object object,
                                                 bool hidden, raysmith_error *error) {
    failure why;
    uint32_t index;
    scene_object found;
    bool ok = copy_object(scene, object, &index, &found, &why);
    found.hidden_from_camera = hidden;
    ok = ok && edit_set_object(&scene->draft, index, &found, &why);
    return conclude_edit(scene, ok, &why, error);
}

bool raysmith_object_is_catcher(const raysmith_scene *scene, raysmith_object object) {
    failure why;
    uint32_t index;
    scene_object found;
    return copy_object(scene, object, &index, &found, &why) && found.catcher;
}

raysmith_status raysmith_object_set_catcher(raysmith_scene *scene, raysmith_object object,
                                            bool catcher, raysmith_error *error) {
    failure why;
    uint32_t index;
    scene_object found;
    bool ok = copy_object(scene, object, &index, &found, &why) &&
              (found.kind != OBJECT_LIGHT ||
               FAIL(&why, STATUS_USAGE, "object %u is a light, which catches nothing", object.id));
    found.catcher = catcher;
    ok = ok && edit_set_object(&scene->draft, index, &found, &why);
    return conclude_edit(scene, ok, &why, error);
}

raysmith_object raysmith_object_find(const raysmith_scene *scene, const char *name) {
    for (uint32_t i = 0; scene && name && i < scene->draft.scene.objects.count; i++) {
        const scene_object *object = &scene->draft.scene.objects.items[i];
        if (object->name && strcmp(object->name, name) == 0)
            return (raysmith_object){object->id};
    }
    return (raysmith_object){0};
}

raysmith_status raysmith_object_get(const raysmith_scene *scene, raysmith_object object,
                                    raysmith_object_desc *desc, raysmith_error *error) {
    failure why;
    uint32_t index;
    scene_object found;
    bool ok = GIVEN(desc, &why) && copy_object(scene, object, &index, &found, &why);
    if (ok)
        *desc = (raysmith_object_desc){
            XYZ(found.pose.position), XYZ(found.pose.rotation), XYZ(found.pose.scale),
            .material = {found.material == NO_INDEX
                             ? 0
                             : scene->draft.scene.materials.items[found.material].id},
            found.hidden};
    return conclude(ok, &why, error);
}

raysmith_status raysmith_object_set(raysmith_scene *scene, raysmith_object object,
                                    const raysmith_object_desc *desc, raysmith_error *error) {
    failure why;
    uint32_t index;
    scene_object found;
    bool ok = GIVEN(desc, &why) && copy_object(scene, object, &index, &found, &why) &&
              apply_desc(scene, desc, &found, &why) &&
              edit_drop_replaced_material(&scene->draft, index, found.material, &why) &&
              edit_set_object(&scene->draft, index, &found, &why);
    return conclude_edit(scene, ok, &why, error);
}

static bool select_object(raysmith_scene *scene, raysmith_object object, failure *why) {
    uint32_t index;
    return find_object(scene, object, &index, why) &&
           select_range(&scene->draft, index, index + 1, why);
}

raysmith_status raysmith_object_remove(raysmith_scene *scene, raysmith_object object,
                                       raysmith_error *error) {
    failure why;
    bool ok = select_object(scene, object, &why) &&
              edit_drop_own_materials(&scene->draft, scene->draft.selection.items[0], &why) &&
              edit_delete(&scene->draft, &why);
    return conclude_edit(scene, ok, &why, error);
}

raysmith_object raysmith_object_parent(const raysmith_scene *scene, raysmith_object object) {
    failure why;
    uint32_t index;
    scene_object found;
    bool has_one = copy_object(scene, object, &index, &found, &why) && found.parent != NO_INDEX;
    return (raysmith_object){has_one ? scene->draft.scene.objects.items[found.parent].id : 0};
}

raysmith_status raysmith_object_set_parent(raysmith_scene *scene, raysmith_object object,
                                           raysmith_object group, raysmith_error *error) {
    failure why;
    uint32_t parent = NO_INDEX;
    bool ok = select_object(scene, object, &why) &&
              (!group.id || find_object(scene, group, &parent, &why)) &&
              edit_reparent(&scene->draft, parent, &why);
    return conclude_edit(scene, ok, &why, error);
}
