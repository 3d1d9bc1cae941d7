// The film sums each pixel's paths, and is developed into a picture.
#pragma once

#include "device/backend/schedule.h"
#include "device/kernel_list.h"
#include "device/path/tonemap.h"

DEVICE_FN void add_sample(double *sum, vec4 stored, float clamp, double weight) {
    vec3 radiance = v3_is_finite(v4_xyz(stored)) ? v4_xyz(stored) : v3_all(0.0f);
    if (clamp > 0.0f && v3_largest(radiance) > clamp)
        radiance = v3_scale(radiance, clamp / v3_largest(radiance));
    sum[0] += weight * radiance.x;
    sum[1] += weight * radiance.y;
    sum[2] += weight * radiance.z;
}

// One thread adds a pixel's samples one by one, so the sum is the same however they were batched.
DEVICE_FN void add_to_film(const add_to_film_args *args, uint32_t index) {
    const wave_desc *wave = &args->wave;
    film_pixel pixel = {{0.0, 0.0, 0.0}, 0.0};
    if (wave->first_sample)
        pixel = args->film[wave_pixel(wave, index)];
    float swing = args->swings ? args->swings[wave_pixel(wave, index)] : 0.0f;
    for (uint32_t sample = 0; sample < wave->sample_count; sample++) {
        vec4 radiance = args->radiance[index * wave->sample_count + sample];
        add_sample(pixel.sum, radiance, args->clamp, wave->weight);
        if (!v3_is_finite(v4_xyz(radiance)))
            atomic_add(args->non_finite_count, 1);
        else
            swing += v3_mean(v4_xyz(radiance)) *
                     (wave->first_sample + sample < args->half_way ? 1.0f : -1.0f);
    }
    if (args->swings)
        args->swings[wave_pixel(wave, index)] = swing;
    pixel.samples += (double)wave->weight * wave->sample_count;
    args->film[wave_pixel(wave, index)] = pixel;
}

DEVICE_FN void add_to_figure(const add_to_figure_args *args, uint32_t index) {
    const wave_desc *wave = &args->wave;
    figure_pixel pixel = {0.0, 0.0, 0.0, 0.0, {0.0, 0.0, 0.0}};
    if (wave->first_sample)
        pixel = args->figure[wave_pixel(wave, index)];
    for (uint32_t sample = 0; sample < wave->sample_count; sample++) {
        uint32_t path = index * wave->sample_count + sample;
        vec4 mark = args->marks[path];
        pixel.objects += mark.z == MARK_OBJECT ? wave->weight : 0.0f;
        if (mark.z != MARK_GROUND)
            continue;
        pixel.ground += wave->weight;
        pixel.reached += mark.x;
        pixel.offered += mark.y;
        add_sample(pixel.behind_ground, args->radiance[path], args->clamp, wave->weight);
    }
    args->figure[wave_pixel(wave, index)] = pixel;
}

// A pixel's radiance, premultiplied by its alpha.
DEVICE_FN vec4 film_mean(const film_view *film, uint32_t index) {
    film_pixel pixel = film->pixels[index];
    double share = 1.0 / pixel.samples, alpha = 1.0;
    if (film->figure) {
        figure_pixel figure = film->figure[index];
        double shadow = figure.offered > 0.0 ? 1.0 - figure.reached / figure.offered : 0.0;
        for (uint32_t channel = 0; channel < 3; channel++)
            pixel.sum[channel] =
                fmax(pixel.sum[channel] - shadow * figure.behind_ground[channel], 0.0);
        if (film->transparent)
            alpha = (figure.objects + shadow * figure.ground) / pixel.samples;
    }
    return v4((float)(pixel.sum[0] * share), (float)(pixel.sum[1] * share),
              (float)(pixel.sum[2] * share), (float)alpha);
}

DEVICE_FN void develop_film(const develop_film_args *args, uint32_t index) {
    vec4 mean = index < args->exposed_pixels
                    ? film_mean(&args->film, index)
                    : v4(0.0f, 0.0f, 0.0f, args->film.transparent ? 0.0f : 1.0f);
    uint32_t place = pixel_place(index, args->width, args->height);
    if (args->linear)
        args->linear[place] = mean;
    if (args->display)
        args->display[place] = display_pixel(mean, args->gain, args->curve);
}
