// A public scene's textures and environment, from arrays.
#include "render/api/handles.h"
#include "scene/edit/material.h"
#include "scene/file/schema.h"
#include "scene/images/read.h"
#include "scene/util/text.h"

// Spreads pixels of 1 or 3 channels, which lie packed at the start, into RGBA.
static void spread_channels(image *picture, uint32_t channels) {
    const float opaque_float = 1.0f;
    const uint8_t opaque_byte = 255;
    bool is_bytes = picture->format == PIXELS_RGBA8;
    size_t size = is_bytes ? 1 : sizeof(float);
    char *pixels = picture->pixels;
    for (size_t i = image_pixel_count(picture); channels < 4 && i--;) {
        memcpy(pixels + (4 * i + 3) * size, is_bytes ? (const void *)&opaque_byte : &opaque_float,
               size);
        for (size_t c = 3; c--;)
            memmove(pixels + (4 * i + c) * size, pixels + (channels * i + c % channels) * size,
                    size);
    }
}

// For integers of the wider types, which have come as floats.
static bool narrow_to_bytes(image *picture, uint32_t channels, failure *why) {
    image narrow;
    if (!image_create(&narrow, picture->width, picture->height, PIXELS_RGBA8, why))
        return false;
    const float *values = picture->pixels;
    bool ok = true;
    for (size_t i = 0; ok && i < image_pixel_count(&narrow) * channels; i++) {
        ok = check_range(values[i], 0, 255, why) ||
             FAIL_IN(why, "pixels: the integer in column %zu, row %zu from the top",
                     i / channels % narrow.width, i / channels / narrow.width);
        ((uint8_t *)narrow.pixels)[i] = ok ? (uint8_t)values[i] : 0;
    }
    image_free(picture);
    *picture = narrow;
    return ok;
}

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
    bool is_bytes = given.layout.type == NUMBER_UINT8;
    if (!image_check_limits(rows.lengths[1], rows.lengths[0], why) ||
        !image_create(picture, (uint32_t)rows.lengths[1], (uint32_t)rows.lengths[0],
                      is_bytes ? PIXELS_RGBA8 : PIXELS_RGBA32F, why))
        return FAIL_IN(why, "pixels");
    caller_array packed = host_array(
        picture->pixels, dense_layout(is_bytes ? NUMBER_UINT8 : NUMBER_FLOAT32, channels));
    if (!depot_copy(&scene->depot, &packed, &given, picture->width * picture->height, stream,
                    why) ||
        (!is_bytes && pixels->type != RAYSMITH_FLOAT && !narrow_to_bytes(picture, channels, why)))
        return false;
    spread_channels(picture, channels);
    return image_check_finite(rule.name, picture, why);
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
