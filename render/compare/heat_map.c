// Shows where a comparison found its errors.
#include "render/compare/compare.h"
#include "scene/util/array.h"

// Lightness rises steadily along the ramp, so that it reads the same without colour vision.
static vec3 heat_color(float error) {
    static const vec3 RAMP[] = {
        {0, 0, 0}, {70, 20, 130}, {200, 45, 85}, {255, 155, 35}, {255, 255, 215}};
    uint32_t last = COUNT_OF(RAMP) - 1;
    float position = error * (float)last;
    uint32_t stop = minu((uint32_t)position, last - 1);
    return v3_lerp(RAMP[stop], RAMP[stop + 1], position - (float)stop);
}

bool comparison_heat_map(const comparison *result, pixel_format format, image *map, failure *why) {
    if (!image_create(map, result->width, result->height, format, why))
        return false;
    for (size_t i = 0; i < image_pixel_count(map); i++) {
        float error = result->error_map[i];
        if (format == PIXELS_RGBA32F) {
            ((vec4 *)map->pixels)[i] = v4(error, error, error, 1.0f);
        } else {
            vec3 color = heat_color(error);
            uint8_t rgba[4] = {(uint8_t)color.x, (uint8_t)color.y, (uint8_t)color.z, 255};
            memcpy((uint8_t *)map->pixels + i * 4, rgba, sizeof rgba);
        }
    }
    return true;
}
