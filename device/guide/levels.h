// How bright a film's pixels are, and how noisy for that.
#pragma once

#include "device/guide/sums.h"
#include "device/guide/worth.h"
#include "device/kernel_list.h"

DEVICE_FN void tally_swings(const tally_swings_args *args, uint32_t index) {
    uint32_t pixel = wave_pixel(&args->wave, index);
    float swing = fabsf(args->swings[pixel]) / level_of_pixel(&args->guide, pixel).level;
    add_to_tally(args->variance, index, square(bounded_gain(swing)) / args->samples);
}

DEVICE_FN float pixel_brightness(const film_pixel *pixel) {
    return (float)((pixel->sum[0] + pixel->sum[1] + pixel->sum[2]) / (3.0 * pixel->samples));
}

// A pixel alone is too noisy to judge by, so it takes its tile's level: unless it is far darker, or
// is brighter and not the only one, as at the edge of a lamp.
DEVICE_FN void measure_levels(const measure_levels_args *args, uint32_t tile) {
    uint32_t first = tile * LEVEL_PIXELS, end = minu(first + LEVEL_PIXELS, args->pixel_count);
    float level = 0.0f, brightest = 0.0f, runner_up = 0.0f;
    for (uint32_t i = first; i < end; i++) {
        float mean = pixel_brightness(&args->film[i]);
        level += mean / (float)(end - first);
        runner_up = maxf(runner_up, minf(mean, brightest));
        brightest = maxf(brightest, mean);
    }
    for (uint32_t i = first; i < end; i++) {
        float mean = pixel_brightness(&args->film[i]);
        pixel_level pixel = {mean, maxf(minf(level, 4.0f * mean), minf(mean, runner_up))};
        args->levels[i] = pixel;
    }
    if (level > 0.0f && level < FAR_AWAY)
        add_to_tally(args->logarithms, tile, log2f(level));
}
