// How much a path matters to its pixel, and so whether its rays are worth casting.
//
// Throughput alone will not do: it is smallest in just the directions that the guide has found to
// be bright.
#pragma once

#include "device/data/guide.h"

// Noise in a pixel darker than this share of the typical level is judged as if it were not.
#define DARKEST_LEVEL 0.5f
// The guide may have missed some light, so no ray is given up for certain.
#define LEAST_SURVIVAL 0.3f
#define LEAST_SHADOW_SURVIVAL 0.1f
#define SHADOW_RAY_COST 0.55f // as a share of the rest of a path

DEVICE_FN pixel_level level_of_pixel(const guide_view *guide, uint32_t index) {
    pixel_level pixel = guide->levels[index];
    pixel.level += DARKEST_LEVEL * guide->typical_level;
    return pixel;
}

DEVICE_FN pixel_level level_of_path(const guide_view *guide, const wave_desc *wave, uint32_t path) {
    return level_of_pixel(guide, path_pixel(wave, path));
}

// About 1 for a camera ray.
DEVICE_FN float path_importance(const guide_view *guide, const wave_desc *wave,
                                const path_state *path) {
    return v3_mean(path->throughput) * guide->typical_level /
           level_of_path(guide, wave, path->id).level;
}

DEVICE_FN float chance_of_going_on(const guide_view *guide, const guide_cell *cell,
                                   float importance) {
    return clampf(importance * cell->onward / guide->worthwhile, LEAST_SURVIVAL, 1.0f);
}

// A bright pixel may be bright by this very ray, as in a highlight, so it gets no discount.
DEVICE_FN float chance_of_shadow_ray(const guide_view *guide, const guide_cell *cell,
                                     const path_state *path, float importance) {
    float gain = maxf(importance, v3_mean(path->throughput)) * cell->direct;
    return clampf(gain / (SHADOW_RAY_COST * guide->worthwhile), LEAST_SHADOW_SURVIVAL, 1.0f);
}
