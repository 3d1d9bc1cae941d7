// The film sums each pixel's paths, and is developed into a picture.
#pragma once

#include "device/kernel_list.h"
#include "device/path/tonemap.h"

// One thread adds a pixel's samples one by one, so the sum is the same however they were batched.
DEVICE_FN void add_to_film(const add_to_film_args *args, uint32_t index) {
    const wave_desc *wave = &args->wave;
    film_pixel pixel = {{0.0, 0.0, 0.0}, 0.0};
    if (wave->first_sample)
        pixel = args->film[wave->first_pixel + index];
    for (uint32_t sample = 0; sample < wave->sample_count; sample++) {
        vec4 stored = args->radiance[index * wave->sample_count + sample];
        vec3 radiance = v3_is_finite(v4_xyz(stored)) ? v4_xyz(stored) : v3_all(0.0f);
        if (args->clamp > 0.0f && v3_largest(radiance) > args->clamp)
            radiance = v3_scale(radiance, args->clamp / v3_largest(radiance));
        pixel.sum[0] += radiance.x;
        pixel.sum[1] += radiance.y;
        pixel.sum[2] += radiance.z;
    }
    pixel.samples += wave->sample_count;
    args->film[wave->first_pixel + index] = pixel;
}

DEVICE_FN uint32_t display_byte(float value) {
    return (uint32_t)(linear_to_srgb(clampf(value, 0.0f, 1.0f)) * 255.0f + 0.5f);
}

DEVICE_FN void develop_film(const develop_film_args *args, uint32_t index) {
    vec3 mean = v3_all(0.0f);
    if (index < args->exposed_pixels) {
        film_pixel pixel = args->film[index];
        double share = 1.0 / pixel.samples;
        mean = v3((float)(pixel.sum[0] * share), (float)(pixel.sum[1] * share),
                  (float)(pixel.sum[2] * share));
    }
    pixel_xy at = pixel_position(index, args->width, args->height);
    uint32_t place = at.y * args->width + at.x;
    if (args->linear) {
        args->linear[place] = v4(mean.x, mean.y, mean.z, 1.0f);
        return;
    }
    vec3 shown = apply_tonemap(v3_scale(mean, args->gain), args->curve);
    args->display[place] = display_byte(shown.x) | display_byte(shown.y) << 8 |
                           display_byte(shown.z) << 16 | 0xffu << 24;
}
