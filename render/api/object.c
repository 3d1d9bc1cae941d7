// A public scene's objects. They are only ever appended, so an id can be a place in the array.
#include "render/api/handles.h"
#include "render/api/values.h"
#include "scene/util/text.h"

// A file's own scale of 0 survives being got and set again.
static double scale_or_default(double given, double held) {
    return given != 0 || held == 0 ? given : 1;
}

static bool apply_desc(const scene *s, const raysmith_object_desc *desc, scene_object *object,
                       failure *why) {
    dvec3 held = object->pose.scale;
    object->pose = (pose){d3_from_array(desc->position), d3_from_array(desc->rotation),
                          d3(scale_or_default(desc->scale[0], held.x),
                             scale_or_default(desc->scale[1], held.y),
                             scale_or_default(desc->scale[2], held.z))};
    object->hidden = desc->hidden;
    object->material = NO_INDEX;
    if (!fields_check(object_fields, minu(object_type_of(object), TYPE_SHAPE), object, why)) {
        failure_prefix(why, "object");
        return false;
    }
    return !desc->material.id ||
           index_of_id("material", desc->material.id, s->materials.count, &object->material, why);
}

// Ends each of the functions that add an object, whose own checks came out as `ok`.
static raysmith_status add_object(bool ok, raysmith_scene *scene, scene_object *added,
                                  const raysmith_object_desc *desc, raysmith_object *object,
                                  failure *why, raysmith_error *error) {
    ok = ok && apply_desc(&scene->contents, desc ? desc : &(raysmith_object_desc){0}, added, why) &&
         (ARRAY_PUSH(scene->contents.objects, *added) || FAIL_OUT_OF_MEMORY(why));
    if (ok)
        scene->edited.objects = ++scene->edited.latest;
    if (object)
        object->id = ok ? scene->contents.objects.count : 0;
    return conclude(ok, why, error);
}

raysmith_status raysmith_object_add_instance(raysmith_scene *scene, raysmith_mesh mesh,
                                             const raysmith_object_desc *desc,
                                             raysmith_object *object, raysmith_error *error) {
    failure why;
    scene_object added = object_of_type(TYPE_MESH);
    bool ok = GIVEN(scene, &why) &&
              index_of_id("mesh", mesh.id, scene->contents.models.count, &added.model, &why);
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

// Leaves `made` as it was on failure.
static bool make_light(const raysmith_light_desc *desc, light *made, failure *why) {
    static_assert((int)RAYSMITH_LIGHT_SPOT == LIGHT_SPOT && (int)RAYSMITH_LIGHT_SUN == LIGHT_SUN,
                  "the public types are in the order of light_kind");
    if ((unsigned)desc->type > RAYSMITH_LIGHT_SUN)
        return FAIL(why, STATUS_USAGE, "there is no type of light %d", (int)desc->type);
    for (int i = 0; i < 3; i++)
        if (!(desc->intensity[i] >= 0 && desc->intensity[i] <= (float)MAX_MAGNITUDE))
            return FAIL(why, STATUS_USAGE, "light: intensity must be from 0 to %g, not %g",
                        MAX_MAGNITUDE, desc->intensity[i]);
    if (!(desc->angle >= 0 && desc->angle <= 180))
        return FAIL(why, STATUS_USAGE, "light: angle must be from 0 to 180, not %g", desc->angle);
    float inner_angle = made->inner_angle;
    *made = light_default((light_kind)desc->type);
    made->color = v3_from_array(desc->intensity);
    made->inner_angle = inner_angle;
    if (desc->type != RAYSMITH_LIGHT_POINT && desc->angle != 0)
        made->angle = desc->angle;
    return true;
}

raysmith_status raysmith_object_add_light(raysmith_scene *scene, const raysmith_light_desc *light,
                                          const raysmith_object_desc *desc, raysmith_object *object,
                                          raysmith_error *error) {
    failure why;
    scene_object added = object_of_type(TYPE_POINT_LIGHT);
    bool ok = GIVEN(scene, &why) && GIVEN(light, &why) && make_light(light, &added.light, &why);
    return add_object(ok, scene, &added, desc, object, &why, error);
}

static bool find_light(const raysmith_scene *scene, raysmith_object object, light **found,
                       failure *why) {
    uint32_t index;
    if (!GIVEN(scene, why) ||
        !index_of_id("object", object.id, scene->contents.objects.count, &index, why))
        return false;
    *found = &scene->contents.objects.items[index].light;
    return scene->contents.objects.items[index].kind == OBJECT_LIGHT ||
           FAIL(why, STATUS_USAGE, "object %u is not a light", object.id);
}

raysmith_status raysmith_light_get(const raysmith_scene *scene, raysmith_object object,
                                   raysmith_light_desc *desc, raysmith_error *error) {
    failure why;
    light *found;
    bool ok = GIVEN(desc, &why) && find_light(scene, object, &found, &why);
    if (ok) {
        vec3 intensity = v3_scale(found->color, found->intensity);
        *desc =
            (raysmith_light_desc){(raysmith_light_type)found->kind, XYZ(intensity), found->angle};
    }
    return conclude(ok, &why, error);
}

raysmith_status raysmith_light_set(raysmith_scene *scene, raysmith_object object,
                                   const raysmith_light_desc *desc, raysmith_error *error) {
    failure why;
    light *found;
    bool ok = GIVEN(desc, &why) && find_light(scene, object, &found, &why) &&
              make_light(desc, found, &why);
    if (ok)
        scene->edited.objects = ++scene->edited.latest;
    return conclude(ok, &why, error);
}

const char *raysmith_object_name(const raysmith_scene *scene, raysmith_object object) {
    if (!scene || object.id - 1 >= scene->contents.objects.count)
        return NULL;
    const char *name = scene->contents.objects.items[object.id - 1].name;
    return name ? name : "";
}

raysmith_object raysmith_object_find(const raysmith_scene *scene, const char *name) {
    for (uint32_t i = 0; scene && name && i < scene->contents.objects.count; i++) {
        const char *own = scene->contents.objects.items[i].name;
        if (own && strcmp(own, name) == 0)
            return (raysmith_object){i + 1};
    }
    return (raysmith_object){0};
}

raysmith_status raysmith_object_get(const raysmith_scene *scene, raysmith_object object,
                                    raysmith_object_desc *desc, raysmith_error *error) {
    failure why;
    uint32_t index;
    bool ok = GIVEN(scene, &why) && GIVEN(desc, &why) &&
              index_of_id("object", object.id, scene->contents.objects.count, &index, &why);
    if (ok) {
        const scene_object *found = &scene->contents.objects.items[index];
        *desc = (raysmith_object_desc){
            XYZ(found->pose.position), XYZ(found->pose.rotation), XYZ(found->pose.scale),
            .material = {found->material == NO_INDEX ? 0 : found->material + 1}, found->hidden};
    }
    return conclude(ok, &why, error);
}

// A change of pose alone is noted apart, since a renderer can follow it far more quickly.
static bool change_object(raysmith_scene *handle, uint32_t index, const raysmith_object_desc *desc,
                          failure *why) {
    scene_object *object = &handle->contents.objects.items[index], changed = *object;
    if (!apply_desc(&handle->contents, desc, &changed, why))
        return false;
    if (!ARRAY_RESERVE(handle->moved, (size_t)index + 1))
        return FAIL_OUT_OF_MEMORY(why);
    while (handle->moved.count <= index)
        handle->moved.items[handle->moved.count++] = 0;
    handle->moved.items[index] = handle->edited.poses = ++handle->edited.latest;
    if (changed.hidden != object->hidden || changed.material != object->material)
        handle->edited.objects = handle->edited.latest;
    *object = changed;
    return true;
}

raysmith_status raysmith_object_set(raysmith_scene *scene, raysmith_object object,
                                    const raysmith_object_desc *desc, raysmith_error *error) {
    failure why;
    uint32_t index;
    bool ok = GIVEN(scene, &why) && GIVEN(desc, &why) &&
              index_of_id("object", object.id, scene->contents.objects.count, &index, &why) &&
              change_object(scene, index, desc, &why);
    return conclude(ok, &why, error);
}
