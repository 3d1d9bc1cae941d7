#include "scene/open/prepare.h"

#include "scene/file/schema.h"
#include "scene/space/view.h"

static void show_back(scene_material *shown) {
    if (!(shown->values.flags & MATERIAL_SINGLE_SIDED))
        return;
    shown->values.flags &= ~(uint32_t)MATERIAL_SINGLE_SIDED;
    material_note_change(shown, "single_sided");
}

void overrides_prepare_scene(const scene_overrides *overrides, scene *s) {
    if (overrides->settings.given[SETTING_lights])
        s->settings.lights = overrides->settings.lights;
    s->settings.given[SETTING_at] |= overrides->has_time;
    for (uint32_t i = 0; overrides->two_sided && i < s->materials.count; i++)
        show_back(&s->materials.items[i]);
}

void overrides_stand_up(const scene_overrides *overrides, scene_object *object) {
    up_axis wanted = overrides->settings.given[SETTING_up] ? overrides->up : UP_Y;
    if (overrides->settings.given[SETTING_model_up])
        object->pose.rotation.x = up_axis_degrees(wanted) - up_axis_degrees(overrides->model_up);
}
