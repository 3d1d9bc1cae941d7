#include "render/api/light.h"

#include "render/api/object.h"
#include "scene/file/schema.h"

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
    light held = *made;
    *made = light_default((light_kind)desc->type);
    made->color = v3_from_array(desc->intensity);
    made->inner_angle = held.inner_angle;
    made->radius = made->kind == LIGHT_SUN ? 0 : held.radius;
    // A scene file's sun may have an angle of 0, which must last from a get to a set.
    bool stays_sharp = held.kind == LIGHT_SUN && made->kind == LIGHT_SUN && held.angle == 0;
    if (desc->type != RAYSMITH_LIGHT_POINT && (desc->angle != 0 || stays_sharp))
        made->angle = desc->angle;
    return true;
}

bool light_has_brightness_keys(const scene_object *object) {
    return keyframes_have(object->keys, "intensity") || keyframes_have(object->keys, "color");
}

bool light_ready_for_keys(draft *d, uint32_t object, failure *why) {
    scene_object changed = d->scene.objects.items[object];
    light *own = &changed.light;
    if (!light_has_brightness_keys(&changed) || own->intensity != 1.0f)
        return true;
    vec3 given = own->color;
    float most = own->intensity = v3_largest(given);
    own->color = most > 0.0f ? v3(given.x / most, given.y / most, given.z / most) : v3_all(1.0f);
    return edit_set_object(d, object, &changed, why);
}

raysmith_status raysmith_object_add_light(raysmith_scene *scene, const raysmith_light_desc *light,
                                          const raysmith_object_desc *desc, raysmith_object *object,
                                          raysmith_error *error) {
    failure why;
    scene_object added = object_of_type(TYPE_POINT_LIGHT);
    bool ok = GIVEN(scene, &why) && GIVEN(light, &why) && make_light(light, &added.light, &why);
    return add_object(ok, scene, &added, desc, object, &why, error);
}

static bool check_is_light(const scene_object *object, failure *why) {
    return object->kind == OBJECT_LIGHT ||
           FAIL(why, STATUS_USAGE, "object %u is not a light", object->id);
}

raysmith_status raysmith_light_get(const raysmith_scene *scene, raysmith_object object,
                                   raysmith_light_desc *desc, raysmith_error *error) {
    failure why;
    uint32_t index;
    scene_object found;
    bool ok = GIVEN(desc, &why) && copy_object(scene, object, &index, &found, &why) &&
              check_is_light(&found, &why);
    if (ok) {
        vec3 intensity = v3_scale(found.light.color, found.light.intensity);
        *desc = (raysmith_light_desc){(raysmith_light_type)found.light.kind, XYZ(intensity),
                                      found.light.angle};
    }
    return conclude(ok, &why, error);
}

raysmith_status raysmith_light_set(raysmith_scene *scene, raysmith_object object,
                                   const raysmith_light_desc *desc, raysmith_error *error) {
    failure why;
    uint32_t index;
    scene_object found;
    bool ok = GIVEN(desc, &why) && copy_object(scene, object, &index, &found, &why) &&
              check_is_light(&found, &why) && make_light(desc, &found.light, &why) &&
              edit_set_object(&scene->draft, index, &found, &why) &&
              light_ready_for_keys(&scene->draft, index, &why);
    return conclude_edit(scene, ok, &why, error);
}

float raysmith_light_radius(const raysmith_scene *scene, raysmith_object object) {
    failure why;
    uint32_t index;
    scene_object found;
    return copy_object(scene, object, &index, &found, &why) ? found.light.radius : 0;
}

raysmith_status raysmith_light_set_radius(raysmith_scene *scene, raysmith_object object,
                                          float radius, raysmith_error *error) {
    failure why;
    uint32_t index;
    scene_object found;
    bool ok = copy_object(scene, object, &index, &found, &why) && check_is_light(&found, &why) &&
              (found.light.kind != LIGHT_SUN ||
               FAIL(&why, STATUS_USAGE, "object %u is a sun, whose size is its angle", object.id));
    found.light.radius = radius;
    ok = ok && check_record("light", object_fields, object_type_of(&found), &found, &why) &&
         edit_set_object(&scene->draft, index, &found, &why);
    return conclude_edit(scene, ok, &why, error);
}
