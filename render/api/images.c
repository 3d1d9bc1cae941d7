// A public scene's textures and environment, from arrays.
#include "render/api/handles.h"
#include "render/arrays/new_image.h"
#include "scene/edit/material.h"
#include "scene/file/schema.h"
#include "scene/util/text.h"

static uint32_t channels_of(const raysmith_array *pixels) {
    int64_t length = pixels->rank == 3 ? array_last_length(pixels) : pixels->rank == 2;
    return length == 1 || length == 3 || length == 4 ? (uint32_t)length : 0;
}

// Free `picture` even after a failure.
static bool fetch_image(raysmith_scene *scene, const raysmith_array *pixels, void *stream,
                        image *picture, failure *why) {
    uint32_t channels = channels_of(pixels);
    array_rule rule = {"pixels", ANY_NUMBERS, .width = pixels->rank == 3 ? channels : 0};
    array_shape rows;
    caller_array given;
    if (!channels)
        return FAIL(why, STATUS_USAGE,
                    "pixels must have the shape (H, W), (H, W, 1), (H, W, 3) or (H, W, 4)");
    if (!array_find_shape(pixels, rule, &rows, why) ||
        !array_take_input(pixels, rule, rows, &given, why))
        return false;
    return image_from_array(&scene->depot, &given, rows.lengths[1], rows.lengths[0],
                            pixels->type != RAYSMITH_FLOAT, stream, picture, why);
}

static bool add_image(raysmith_scene *scene, const raysmith_array *pixels, void *stream,
                      uint32_t *index, failure *why) {
    image picture = {0};
    bool ok = fetch_image(scene, pixels, stream, &picture, why) &&
              edit_add_image(&scene->draft, &picture, index, why);
    image_free(&picture);
    return ok;
}

static bool set_texture(raysmith_scene *scene, uint32_t owner, texture_slot slot,
                        const raysmith_array *pixels, void *stream, failure *why) {
    uint32_t index = NO_INDEX;
    if (!pixels)
        return edit_set_texture(&scene->draft, owner, slot, NULL, why);
    if (!add_image(scene, pixels, stream, &index, why))
        return false;
    texture map = texture_showing(&scene->draft.scene, owner, slot, index);
    map.srgb = texture_for_slot(slot, index).srgb;
    map.channel = slot == TEXTURE_OPACITY && channels_of(pixels) == 4 ? 3 : 0;
    return edit_show_texture(&scene->draft, owner, slot, &map, why);
}

raysmith_status raysmith_material_set_texture(raysmith_scene *scene, raysmith_material material,
                                              const char *slot, const raysmith_array *pixels,
                                              void *stream, raysmith_error *error) {
    failure why;
    uint32_t owner;
    int place = slot ? word_index(texture_slot_names, slot) : -1;
    bool ok =
        find_material(scene, material, &owner, &why) && GIVEN(slot, &why) &&
        (place >= 0 || fail_unknown_word(&why, STATUS_USAGE, "slot", slot, texture_slot_names)) &&
        set_texture(scene, owner, (texture_slot)place, pixels, stream, &why);
    return conclude_edit(scene, ok, &why, error);
}

static bool set_environment(raysmith_scene *scene, const raysmith_array *pixels, float intensity,
                            float rotation, void *stream, failure *why) {
    environment sky =
        pixels ? environment_of_kind(ENVIRONMENT_IMAGE) : scene->draft.scene.environment;
    sky.intensity = intensity;
    sky.rotation = rotation;
    sky.is_default = false;
    return check_record("environment", environment_fields, sky.kind, &sky, why) &&
           (!pixels || add_image(scene, pixels, stream, &sky.image, why)) &&
           edit_set_environment(&scene->draft, &sky, why);
}

raysmith_status raysmith_scene_set_environment(raysmith_scene *scene, const raysmith_array *pixels,
                                               float intensity, float rotation, void *stream,
                                               raysmith_error *error) {
    failure why;
    bool ok =
        GIVEN(scene, &why) && set_environment(scene, pixels, intensity, rotation, stream, &why);
    return conclude_edit(scene, ok, &why, error);
}
