// Makes a picture of the filter's results, which have no alpha.
//
// On a transparent ground the shadow, and so its noise, is in the alpha. The filter is shown that
// as a second picture, of black objects on a pale floor.
#pragma once

#include "device/kernel_list.h"
#include "device/path/tonemap.h"

#define FLOOR_PALENESS 0.5f

// The share of a transparent picture's pixel that objects cover.
DEVICE_FN float object_coverage(const develop_film_args *develop, uint32_t index) {
    if (index >= develop->exposed_pixels)
        return 0.0f;
    return (float)(develop->film.figure[index].objects / develop->film.pixels[index].samples);
}

DEVICE_FN void draw_shadow(const draw_shadow_args *args, uint32_t index) {
    uint32_t place = pixel_place(index, args->develop.width, args->develop.height);
    float lit = FLOOR_PALENESS * (1.0f - args->noisy[place].w);
    float bare = 1.0f - object_coverage(&args->develop, index);
    feature_pixel features = {v3_all(FLOOR_PALENESS * bare), v3(0.0f, bare, 0.0f)};
    args->noisy_shadow[place] = v4(lit, lit, lit, 0.0f);
    args->shadow_features[place] = features;
}

DEVICE_FN void develop_denoised(const develop_denoised_args *args, uint32_t index) {
    const develop_film_args *develop = &args->develop;
    uint32_t place = pixel_place(index, develop->width, develop->height);
    float coverage = develop->film.transparent ? object_coverage(develop, index) : 1.0f;
    // The filter's faint glow around an object would show once alpha is divided out.
    vec4 pixel = coverage > 0.0f ? args->clean[place] : args->noisy[place];
    pixel.w = args->noisy[place].w;
    if (args->clean_shadow && coverage < 1.0f) {
        float lit = v3_mean(v4_xyz(args->clean_shadow[place]));
        pixel.w = clampf(1.0f - lit / FLOOR_PALENESS, coverage, 1.0f);
    }
    if (develop->linear)
        develop->linear[place] = pixel;
    if (develop->display)
        develop->display[place] = display_pixel(pixel, develop->gain, develop->curve);
}
