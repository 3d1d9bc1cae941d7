// The sets of materials that a mesh file offers.
#include "render/api/handles.h"

const char *raysmith_mesh_variant(const raysmith_scene *scene, raysmith_mesh mesh, uint32_t index) {
    failure why;
    uint32_t found;
    if (!find_mesh(scene, mesh, &found, &why))
        return NULL;
    const variant_set *variants = &scene->draft.scene.models.items[found].variants;
    return index < variants->names.count ? variants->names.items[index] : NULL;
}

const char *raysmith_object_variant(const raysmith_scene *scene, raysmith_object object) {
    failure why;
    uint32_t index;
    if (!find_object(scene, object, &index, &why))
        return NULL;
    return scene_object_variant(&scene->draft.scene, &scene->draft.scene.objects.items[index]);
}

static bool set_variant(draft *d, uint32_t index, const char *name, failure *why) {
    scene_object object = d->scene.objects.items[index];
    object.variant = NO_INDEX;
    if (name &&
        !variant_find(scene_object_variants(&d->scene, &object), name, &object.variant, why))
        return FAIL_IN(why, "object %u", object.id);
    return edit_set_object(d, index, &object, why);
}

raysmith_status raysmith_object_set_variant(raysmith_scene *scene, raysmith_object object,
                                            const char *variant, raysmith_error *error) {
    failure why;
    uint32_t index;
    bool ok = find_object(scene, object, &index, &why) &&
              set_variant(&scene->draft, index, variant, &why);
    return conclude_edit(scene, ok, &why, error);
}
