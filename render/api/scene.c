// A public scene as a whole: its life, its options, and the record of its edits.
#include "render/api/handles.h"
#include "render/api/values.h"
#include "scene/open/open.h"
#include "scene/space/placement.h"
#include "scene/util/text.h"

static bool make_handle(raysmith_scene **made, failure *why) {
    raysmith_scene *handle = calloc(1, sizeof *handle);
    scene_identity *identity = malloc(sizeof *identity);
    if (!handle || !identity) {
        free(handle);
        free(identity);
        return FAIL_OUT_OF_MEMORY(why);
    }
    atomic_init(&identity->holders, 1);
    handle->identity = identity;
    scene_init(&handle->contents);
    *made = handle;
    return true;
}

void scene_identity_release(scene_identity *identity) {
    if (identity && atomic_fetch_sub(&identity->holders, 1) == 1)
        free(identity);
}

void raysmith_scene_destroy(raysmith_scene *scene) {
    if (!scene)
        return;
    scene_free(&scene->contents);
    scene_identity_release(scene->identity);
    ARRAY_FREE(scene->moved);
    free(scene);
}

raysmith_status raysmith_scene_create(raysmith_scene **scene, raysmith_error *error) {
    failure why;
    if (scene)
        *scene = NULL;
    bool ok = GIVEN(scene, &why) && make_handle(scene, &why);
    if (ok)
        (*scene)->contents.environment.kind = ENVIRONMENT_STUDIO;
    return conclude(ok, &why, error);
}

static bool read_options(const raysmith_option *options, scene_overrides *overrides, failure *why) {
    for (const raysmith_option *option = options; option && option->name; option++) {
        if (!overrides_set_named(overrides, option->name, option->value ? option->value : "", why))
            return false;
    }
    return true;
}

raysmith_status raysmith_scene_load(const char *path, const raysmith_option *options,
                                    raysmith_scene **scene, raysmith_error *error) {
    failure why;
    scene_overrides overrides = {0};
    raysmith_scene *made = NULL;
    bool ok = GIVEN(scene, &why) && GIVEN(path, &why) && read_options(options, &overrides, &why) &&
              make_handle(&made, &why) && scene_open(path, &overrides, &made->contents, &why);
    if (!ok)
        raysmith_scene_destroy(made);
    if (scene)
        *scene = ok ? made : NULL;
    return conclude(ok, &why, error);
}

static bool apply_options(raysmith_scene *handle, const scene_overrides *overrides, failure *why) {
    scene *s = &handle->contents, before = *s;
    if (overrides->normalize || overrides->turntable)
        return FAIL(why, STATUS_USAGE, "\"normalize\" and \"turntable\" act only while loading");
    if (!overrides_apply(overrides, s, why)) {
        s->camera = before.camera;
        s->settings = before.settings;
        s->environment = before.environment;
        s->up = before.up;
        return false;
    }
    if (!overrides->settings.given[SETTING_spp]) // "noise" raises them only while loading
        s->settings.samples = before.settings.samples;
    if (s->settings.clay != before.settings.clay)
        handle->edited.everything = ++handle->edited.latest;
    if (overrides->settings.given[SETTING_env] || s->up != before.up)
        handle->edited.environment = ++handle->edited.latest;
    return true;
}

raysmith_status raysmith_scene_set_options(raysmith_scene *scene, const raysmith_option *options,
                                           raysmith_error *error) {
    failure why;
    scene_overrides overrides = {0};
    bool ok = GIVEN(scene, &why) && read_options(options, &overrides, &why) &&
              apply_options(scene, &overrides, &why);
    return conclude(ok, &why, error);
}

scene_change scene_changes_since(const raysmith_scene *handle, uint64_t since) {
    const edit_times *edited = &handle->edited;
    scene_change change = {(edited->poses > since ? CHANGED_POSES : 0u) |
                               (edited->objects > since ? CHANGED_OBJECTS : 0u) |
                               (edited->materials > since ? CHANGED_MATERIALS : 0u) |
                               (edited->environment > since ? CHANGED_ENVIRONMENT : 0u),
                           NO_INDEX, 0};
    for (uint32_t i = 0; edited->poses > since && i < handle->moved.count; i++) {
        if (handle->moved.items[i] > since) {
            change.first_object = minu(change.first_object, i);
            change.end_object = maxu(change.end_object, scene_subtree_end(&handle->contents, i));
        }
    }
    return change;
}

typedef struct census {
    const scene *s;
    raysmith_scene_info *info;
} census;

static bool count_placement(void *context, const placement *placed) {
    const census *count = context;
    count->info->lights += placed->kind == PLACED_LIGHT;
    count->info->objects += placed->kind != PLACED_LIGHT;
    if (placed->kind == PLACED_MESH) {
        const mesh *geometry = &count->s->meshes.items[placed->index];
        count->info->triangles += geometry->triangle_count;
        count->info->points += geometry->triangle_count ? 0 : geometry->vertex_count;
    }
    return true;
}

raysmith_scene_info raysmith_scene_describe(const raysmith_scene *scene) {
    if (!scene)
        return (raysmith_scene_info){0};
    const struct scene *s = &scene->contents;
    dbox bounds = scene_bounds(s, 0, s->objects.count);
    raysmith_scene_info info = {.materials = s->materials.count,
                                .images = s->images.count,
                                .warnings = s->warnings.count,
                                .width = s->settings.width,
                                .height = s->settings.height,
                                .samples = s->settings.samples,
                                .min = XYZ(bounds.min),
                                .max = XYZ(bounds.max),
                                .camera = camera_to_public(&s->camera)};
    scene_visit(s, 0, s->objects.count, count_placement, &(census){s, &info});
    return info;
}

const char *raysmith_scene_warning(const raysmith_scene *scene, uint32_t index) {
    bool exists = scene && index < scene->contents.warnings.count;
    return exists ? scene->contents.warnings.items[index] : NULL;
}
