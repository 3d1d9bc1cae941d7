#include "app/suite/preview.h"

static uint8_t to_code(float value) {
    return (uint8_t)(clampf(value, 0.0f, 1.0f) * 255.0f + 0.5f);
}

static uint8_t show_linear(float value) {
    float bounded = clampf(value, 0.0f, 1e6f);
    return to_code(linear_to_srgb(bounded / sqrtf(1.0f + square(bounded))));
}

static void show_pixel(const image *picture, size_t index, uint8_t *rgba) {
    if (picture->format == PIXELS_RGBA8) {
        memcpy(rgba, (const uint8_t *)picture->pixels + index * 4, 4);
        return;
    }
    vec4 pixel = ((const vec4 *)picture->pixels)[index];
    if (!v3_is_finite(v4_xyz(pixel)) || !isfinite(pixel.w))
        pixel = v4(100.0f, 0.0f, 100.0f, 1.0f);
    rgba[0] = show_linear(pixel.x);
    rgba[1] = show_linear(pixel.y);
    rgba[2] = show_linear(pixel.z);
    rgba[3] = to_code(pixel.w);
}

bool preview_encode(const image *picture, uint32_t max_side, encoded_image *png, failure *why) {
    *png = (encoded_image){0};
    if (!picture->pixels)
        return true;
    uint32_t step = (maxu(picture->width, picture->height) - 1) / max_side + 1;
    image shown;
    if (!image_create(&shown, (picture->width - 1) / step + 1, (picture->height - 1) / step + 1,
                      PIXELS_RGBA8, why))
        return false;
    uint8_t *rgba = shown.pixels;
    for (size_t y = 0; y < picture->height; y += step)
        for (size_t x = 0; x < picture->width; x += step, rgba += 4)
            show_pixel(picture, y * picture->width + x, rgba);
    bool ok = image_encode("preview.png", &shown, png, why);
    image_free(&shown);
    return ok;
}
