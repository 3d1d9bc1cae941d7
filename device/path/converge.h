// Finds the pixels that need no more samples.
//
// How far a pixel has moved since it had half its samples estimates its error, and unlike the
// samples' variance that gives stratification its due. One such estimate may be small by luck, so a
// pixel stops only when its neighbourhood is quiet.
#pragma once

#include "device/path/film.h"

enum {
    NOISE_WINDOW_RADIUS = 2
};

// Roughly as a display shows it: a gamma of 2 up to white, and relative steps beyond.
DEVICE_FN float perceived(float radiance) {
    return radiance < 1.0f ? safe_sqrt(radiance) : 1.0f + 0.5f * logf(radiance);
}

DEVICE_FN void measure_noise(const measure_noise_args *args, uint32_t index) {
    uint32_t pixel = wave_pixel(&args->wave, index);
    vec4 mean = film_mean(&args->film, pixel);
    vec4 now = v4(perceived(mean.x * args->gain), perceived(mean.y * args->gain),
                  perceived(mean.z * args->gain), mean.w);
    vec4 before = args->is_first ? now : args->earlier[pixel];
    vec3 moved = v3_sub(v4_xyz(now), v4_xyz(before));
    args->earlier[pixel] = now;
    args->squared_errors[pixel_place(pixel, args->wave.width, args->wave.height)] =
        v3_dot(moved, moved) / 3.0f + square(now.w - before.w);
}

DEVICE_FN bool is_noisy(const converge_args *args, uint32_t index) {
    const wave_desc *wave = &args->wave;
    pixel_xy at = pixel_position(wave_pixel(wave, index), wave->width, wave->height);
    pixel_window near = pixels_around(at, NOISE_WINDOW_RADIUS, wave->width, wave->height);
    float excess = 0.0f;
    for (uint32_t y = near.top; y < near.bottom; y++)
        for (uint32_t x = near.left; x < near.right; x++)
            excess += args->squared_errors[y * wave->width + x] - square(args->threshold);
    return excess > 0.0f;
}

DEVICE_FN void mark_noisy(const mark_noisy_args *args, uint32_t index) {
    args->ranks[index] = is_noisy(args, index);
}

DEVICE_FN void list_noisy(const list_noisy_args *args, uint32_t index) {
    if (args->ranks[index + 1] != args->ranks[index])
        args->noisy[args->ranks[index]] = wave_pixel(&args->wave, index);
}
