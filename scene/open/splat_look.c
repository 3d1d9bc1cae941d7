#include "scene/open/splat_look.h"

#include "scene/space/placement.h"

// No format has splats beside anything else.
const mesh *model_splats(const scene *s, uint32_t model_index) {
    const scene_model *source = &s->models.items[model_index];
    uint32_t shown = source->part_count ? source->parts[0].mesh : NO_INDEX;
    return shown != NO_INDEX && mesh_is_splats(&s->meshes.items[shown]) ? &s->meshes.items[shown]
                                                                        : NULL;
}

bool scene_has_splats(const scene *s) {
    for (uint32_t i = 0; i < s->models.count; i++)
        if (model_splats(s, i))
            return true;
    return false;
}

static bool needs_no_light(void *context, const placement *placed) {
    const scene *s = context;
    return placed->kind == PLACED_LIGHT ||
           (placed->kind == PLACED_MESH && mesh_is_splats(&s->meshes.items[placed->index]));
}

bool scene_is_splats_alone(const scene *s) {
    return scene_visit(s, 0, s->objects.count, needs_no_light, (void *)s) && scene_has_splats(s);
}

static bool drop_tonemap(draft *d, failure *why) {
    render_settings suited = d->scene.settings;
    suited.tonemap = TONEMAP_NONE;
    return suited.given[SETTING_tonemap] || edit_set_settings(d, &suited, why);
}

bool edit_suit_defaults(draft *d, const scene_object *added, failure *why) {
    const scene *s = &d->scene;
    bool is_splats = added->kind == OBJECT_MODEL && model_splats(s, added->model);
    if (is_splats && !drop_tonemap(d, why))
        return false;
    environment sky = s->environment;
    if (is_splats && sky.kind == ENVIRONMENT_STUDIO && scene_is_splats_alone(s))
        sky.kind = ENVIRONMENT_NONE;
    else if (!is_splats && sky.kind == ENVIRONMENT_NONE &&
             (added->kind == OBJECT_MODEL || added->kind == OBJECT_SHAPE))
        sky.kind = ENVIRONMENT_STUDIO;
    return !sky.is_default || sky.kind == s->environment.kind || edit_set_environment(d, &sky, why);
}
