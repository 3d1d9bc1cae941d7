// Makes a picture of the filter's results, which have no alpha.
//
// On a transparent ground the shadow, and so its noise, is in the alpha. The filter is shown that
// as a second picture, of black objects on a pale floor.
#pragma once

#include "device/path/film.h"

#define FLOOR_PALENESS 0.5f

enum {
    SHADOW_SPREAD = 4 // pixels, beyond the samples that found it
};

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

DEVICE_FN float greatest_alpha_near(const develop_denoised_args *args, uint32_t place) {
    uint32_t width = args->develop.width;
    pixel_xy at = {place % width, place / width};
    pixel_window near = pixels_around(at, SHADOW_SPREAD, width, args->develop.height);
    float greatest = 0.0f;
    for (uint32_t y = near.top; y < near.bottom; y++)
        for (uint32_t x = near.left; x < near.right; x++)
            greatest = maxf(greatest, args->noisy[y * width + x].w);
    return greatest;
}

DEVICE_FN void develop_denoised(const develop_denoised_args *args, uint32_t index) {
    const develop_film_args *develop = &args->develop;
    uint32_t place = pixel_place(index, develop->width, develop->height);
    float coverage = develop->film.transparent ? object_coverage(develop, index) : 1.0f;
    float alpha = args->noisy[place].w;
    if (args->clean_shadow && coverage < 1.0f) {
        float lit = v3_mean(v4_xyz(args->clean_shadow[place]));
        alpha = clampf(1.0f - lit / FLOOR_PALENESS, coverage, 1.0f);
        // The filter leaves a faint stain on bare floor, which would show on a plain colour.
        if (args->has_catchers || develop->has_background)
            alpha = minf(alpha, greatest_alpha_near(args, place));
    }
    // The filter's faint glow around an object would show once alpha is divided out.
    bool has_color = coverage > 0.0f || (args->has_catchers && alpha > 0.0f);
    vec4 pixel = has_color ? args->clean[place] : args->noisy[place];
    pixel.w = alpha;
    develop_pixel(develop, place, pixel);
}
