// Light from infinitely far away: a gradient, or an equirectangular image.
//
// Only images are sampled as lights. A gradient is smooth, so the rays that surfaces scatter find
// it just as well, and it costs no shadow rays.
#pragma once

#include "device/material/texture.h"
#include "device/math/alias.h"
#include "device/math/sampling.h"

typedef struct environment_value {
    vec3 radiance;
    float pdf; // of light sampling finding this direction, per solid angle
} environment_value;

typedef struct environment_sample {
    vec3 direction;
    environment_value value;
} environment_sample;

// `sine` is that of the angle from the zenith.
DEVICE_FN environment_value image_value(const environment_record *sky, vec2 uv, uint32_t cell,
                                        float sine) {
    vec4 texel = image_lookup(&sky->image, uv, WRAP_REPEAT, WRAP_CLAMP, true, false);
    environment_value value = {v3_scale(v4_xyz(texel), sky->intensity),
                               sky->probability * sky->cell_densities[cell] /
                                   (2.0f * PI * PI * maxf(sine, 1e-6f))};
    return value;
}

DEVICE_FN environment_value eval_environment(const environment_record *sky, vec3 direction,
                                             bool from_camera) {
    vec3 d = mat3_apply(sky->to_map, direction);
    if (!sky->image.width || (from_camera && sky->backdrop)) {
        environment_value gradient = {v3_lerp(sky->nadir, sky->zenith, 0.5f + 0.5f * d.y), 0.0f};
        return gradient;
    }
    float sine = sqrtf(square(d.x) + square(d.z));
    vec2 uv = v2(0.5f + atan2f(d.x, -d.z) * (0.5f / PI), atan2f(sine, d.y) * (1.0f / PI));
    uint32_t column = (uint32_t)clampf(uv.x * (float)sky->columns, 0.0f, (float)(sky->columns - 1));
    uint32_t row = (uint32_t)clampf(uv.y * (float)sky->rows, 0.0f, (float)(sky->rows - 1));
    return image_value(sky, uv, row * sky->columns + column, sine);
}

DEVICE_FN environment_sample sample_environment(const environment_record *sky, bits2 u) {
    alias_draw cell = alias_pick(sky->cells, sky->columns * sky->rows, u.x);
    uint32_t row = cell.index / sky->columns, column = cell.index - row * sky->columns;
    vec2 uv = v2(((float)column + cell.rest) / (float)sky->columns,
                 ((float)row + bits_to_unit(u.y)) / (float)sky->rows);
    float sine = sinf(PI * uv.y);
    vec2 ring = circle_point(sine, uv.x);
    environment_sample sample = {
        mat3_apply_transposed(sky->to_map, v3(ring.y, cosf(PI * uv.y), -ring.x)),
        image_value(sky, uv, cell.index, sine)};
    return sample;
}
