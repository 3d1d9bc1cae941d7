#include "scene/open/normalize.h"

#include "scene/file/schema.h"
#include "scene/space/placement.h"

static bool shows_a_lamp(const scene *s, const scene_object *object) {
    part_range parts = scene_object_parts(s, object);
    for (const model_part *part = parts.first; part != parts.end; part++)
        if (part->mesh == NO_INDEX && part->light.kind != LIGHT_SUN)
            return true;
    return false;
}

static void scale_absorption(scene_material *glass, double factor) {
    if (glass->values.attenuation_distance == 0)
        return;
    glass->values.attenuation_distance *= (float)factor;
    material_note_change(glass, "attenuation_distance");
}

static void move_camera(camera *view, keyframes *keys, dvec3 center, double factor) {
    const double offset[] = {-center.x, -center.y, -center.z};
    view->eye = d3_scale(d3_sub(view->eye, center), factor);
    view->target = d3_scale(d3_sub(view->target, center), factor);
    view->height *= factor;
    view->aperture *= factor;
    view->focus_distance *= factor;
    keyframes_rescale(keys, "eye", offset, factor);
    keyframes_rescale(keys, "target", offset, factor);
    keyframes_rescale(keys, "height", NULL, factor);
    keyframes_rescale(keys, "aperture", NULL, factor);
    keyframes_rescale(keys, "focus_distance", NULL, factor);
}

void scene_normalize(scene *s) {
    scene still = scene_at_rest(s);
    dbox bounds = scene_bounds(&still, 0, s->objects.count);
    scene timed = scene_at(s, 0);
    if (d3_equal(bounds.min, bounds.max)) // it may grow from nothing
        bounds = scene_swept_bounds(&timed, affine_identity());
    else if (!dbox_is_empty(bounds))
        scene_leave_out_strays(&still, &bounds);
    if (dbox_is_empty(bounds))
        return;
    dvec3 size = dbox_extent(bounds), center = d3_add(bounds.min, d3_scale(size, 0.5));
    double longest = d3_largest(size), factor = longest > 0 ? 1 / longest : 1;
    s->normalized = (normalization){factor, d3_scale(center, -factor)};
    for (uint32_t i = 0; i < s->objects.count; i++) {
        scene_object *object = &s->objects.items[i];
        object->light = light_rescaled(object->light, factor);
        if (shows_a_lamp(s, object))
            object->light_scale *= (float)factor;
        if (object->light.kind != LIGHT_SUN)
            keyframes_rescale(object->keys, "intensity", NULL, factor * factor);
        keyframes_rescale(object->keys, "radius", NULL, factor);
        if (object->parent != NO_INDEX)
            continue;
        keyframes_rescale(object->keys, "position", (double[]){-center.x, -center.y, -center.z},
                          factor);
        keyframes_rescale(object->keys, "scale", NULL, factor);
        object->pose.position = d3_scale(d3_sub(object->pose.position, center), factor);
        object->pose.scale = d3_scale(object->pose.scale, factor);
    }
    for (uint32_t i = 0; i < s->materials.count; i++)
        scale_absorption(&s->materials.items[i], factor);
    keyframes *own_keys = s->camera_motion.keys;
    for (uint32_t i = 0; i < s->cameras.count; i++) {
        named_camera *named = &s->cameras.items[i];
        move_camera(&named->view, named->motion.keys, center, factor);
        own_keys = own_keys == named->motion.keys ? NULL : own_keys;
    }
    move_camera(&s->camera, own_keys, center, factor);
}
