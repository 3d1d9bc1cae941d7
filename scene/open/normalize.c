#include "scene/open/normalize.h"

#include "scene/space/placement.h"

// Nearer lamps are dimmed to light as they did.
static void scale_light(light *source, double factor) {
    if (source->kind != LIGHT_SUN)
        source->intensity = (float)(source->intensity * factor * factor);
}

void scene_normalize(scene *s) {
    dbox bounds = scene_bounds(s, 0, s->objects.count);
    if (dbox_is_empty(bounds))
        return;
    scene_leave_out_strays(s, &bounds);
    dvec3 size = d3_sub(bounds.max, bounds.min), center = d3_add(bounds.min, d3_scale(size, 0.5));
    double longest = fmax(size.x, fmax(size.y, size.z)), factor = longest > 0 ? 1 / longest : 1;
    for (uint32_t i = 0; i < s->objects.count; i++) {
        scene_object *object = &s->objects.items[i];
        scale_light(&object->light, factor);
        if (object->parent != NO_INDEX)
            continue;
        object->pose.position = d3_scale(d3_sub(object->pose.position, center), factor);
        object->pose.scale = d3_scale(object->pose.scale, factor);
    }
    for (uint32_t i = 0; i < s->models.count; i++)
        for (uint32_t part = 0; part < s->models.items[i].part_count; part++)
            scale_light(&s->models.items[i].parts[part].light, factor);
    for (uint32_t i = 0; i < s->materials.count; i++)
        s->materials.items[i].values.attenuation_distance *= (float)factor;
    camera *view = &s->camera;
    view->eye = d3_scale(d3_sub(view->eye, center), factor);
    view->target = d3_scale(d3_sub(view->target, center), factor);
    view->height *= factor;
    view->aperture *= factor;
    view->focus_distance *= factor;
}
