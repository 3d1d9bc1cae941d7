#include "app/suite/preview.h"

static float show_linear(float value) {
    float bounded = clampf(value, 0.0f, 1e6f);
    return linear_to_srgb(bounded / sqrtf(1.0f + square(bounded)));
}

static vec4 show_pixel(const image *picture, size_t index) {
    vec4 pixel = image_get_pixel(picture, index);
    if (picture->format != PIXELS_RGBA32F)
        return pixel;
    if (!v3_is_finite(v4_xyz(pixel)) || !isfinite(pixel.w))
        pixel = v4(100.0f, 0.0f, 100.0f, 1.0f);
    return v4(show_linear(pixel.x), show_linear(pixel.y), show_linear(pixel.z), pixel.w);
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
    for (size_t y = 0, next = 0; y < picture->height; y += step)
        for (size_t x = 0; x < picture->width; x += step)
            image_set_pixel(&shown, next++, show_pixel(picture, y * picture->width + x));
    bool ok = image_encode("preview.png", &shown, png, why);
    image_free(&shown);
    return ok;
}
