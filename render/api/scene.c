// A public scene as a whole: its life, its options, and its file.
#include "render/api/handles.h"
#include "scene/file/scene_file.h"
#include "scene/open/open.h"
#include "scene/space/placement.h"

static bool make_handle(raysmith_scene **made, failure *why) {
    return (*made = calloc(1, sizeof **made)) || FAIL_OUT_OF_MEMORY(why);
}

void raysmith_scene_destroy(raysmith_scene *scene) {
    if (!scene)
        return;
    draft_free(&scene->draft);
    depot_close(&scene->depot);
    categories_free(&scene->categories);
    free(scene);
}

raysmith_status raysmith_scene_create(raysmith_scene **scene, raysmith_error *error) {
    failure why;
    bool ok = GIVEN(scene, &why) && make_handle(scene, &why);
    if (ok) {
        scene_init(&(*scene)->draft.scene);
        (*scene)->draft.scene.environment.kind = ENVIRONMENT_STUDIO;
        (*scene)->draft.scene.environment.is_default = true;
    }
    return conclude(ok, &why, error);
}

raysmith_status raysmith_scene_load(const char *path, const raysmith_option *options,
                                    raysmith_scene **scene, raysmith_error *error) {
    failure why;
    scene_overrides overrides = {0};
    raysmith_scene *made = NULL;
    bool ok = GIVEN(scene, &why) && GIVEN(path, &why) && read_options(options, &overrides, &why) &&
              make_handle(&made, &why) && scene_open(path, &overrides, &made->draft.scene, &why) &&
              categories_note_scene(&made->categories, &made->draft.scene, &why);
    if (!ok)
        raysmith_scene_destroy(made);
    if (scene)
        *scene = ok ? made : NULL;
    return conclude(ok, &why, error);
}

raysmith_status raysmith_scene_save(const raysmith_scene *scene, const char *path,
                                    raysmith_error *error) {
    failure why;
    bool ok = GIVEN(scene, &why) && GIVEN(path, &why) &&
              scene_file_write(&scene->draft.scene, path, &why);
    return conclude(ok, &why, error);
}

raysmith_status raysmith_scene_set_options(raysmith_scene *scene, const raysmith_option *options,
                                           raysmith_error *error) {
    failure why;
    scene_overrides overrides = {0};
    bool ok = GIVEN(scene, &why) && read_options(options, &overrides, &why) &&
              overrides_edit(&overrides, &scene->draft, &why);
    return conclude_edit(scene, ok, &why, error);
}

raysmith_scene_info raysmith_scene_describe(const raysmith_scene *scene) {
    if (!scene)
        return (raysmith_scene_info){0};
    const struct scene *s = &scene->draft.scene;
    dbox bounds = scene_bounds(s, 0, s->objects.count);
    scene_census found = scene_take_census(s);
    uint32_t materials = 0, images = 0;
    for (uint32_t i = 0; i < s->images.count; i++)
        images += s->images.items[i].image.pixels != NULL;
    for (uint32_t i = 0; i < s->materials.count; i++)
        materials += s->materials.items[i].id != 0;
    return (raysmith_scene_info){found.triangles,
                                 found.points,
                                 found.objects,
                                 found.lights,
                                 materials,
                                 images,
                                 s->warnings.count,
                                 s->settings.width,
                                 s->settings.height,
                                 s->settings.samples,
                                 XYZ(bounds.min),
                                 XYZ(bounds.max),
                                 camera_to_public(&s->camera)};
}

raysmith_status raysmith_scene_number_categories(raysmith_scene *scene, const char *const *names,
                                                 const uint32_t *numbers, size_t count,
                                                 raysmith_error *error) {
    failure why;
    category_table table = {0};
    bool ok = GIVEN(scene, &why) && (!count || GIVEN(names, &why));
    for (size_t i = 0; ok && i < count; i++)
        ok = GIVEN(names[i], &why) &&
             (!numbers || numbers[i] ||
              FAIL(&why, STATUS_USAGE, "the number of \"%s\" must be at least 1", names[i])) &&
             categories_add(&table, names[i], numbers ? numbers[i] : 0, &why);
    ok = ok && categories_note_scene(&table, &scene->draft.scene, &why);
    categories_free(ok ? &scene->categories : &table);
    if (ok)
        scene->categories = table;
    return conclude(ok, &why, error);
}

const char *raysmith_scene_warning(const raysmith_scene *scene, uint32_t index) {
    bool exists = scene && index < scene->draft.scene.warnings.count;
    return exists ? scene->draft.scene.warnings.items[index] : NULL;
}
