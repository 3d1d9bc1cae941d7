// The colours of soap and oil: light from the top of a thin film interferes with that from below
// it. This is the model of Belcour and Barla (2017), with the simplifications that glTF makes.
#pragma once

#include "device/material/microfacet.h"

typedef struct thin_film {
    float cover; // 0 for none
    float ior;
    float thickness; // nanometres
} thin_film;

// One of the Gaussians that stand for the eye's curves, as it responds to the fringes of two waves
// that are `lag` nanometres apart. Its mean and variance are of waves a metre.
DEVICE_FN float fringe_response(float lag, float height, float mean, float variance) {
    float phase = 2.0f * PI * 1e-9f * lag;
    return height * sqrtf(2.0f * PI * variance) * (1.0f / 1.0685e-7f) * cosf(mean * phase) *
           expf(-variance * square(phase));
}

// In linear sRGB.
DEVICE_FN vec3 fringe_color(float lag) {
    vec3 xyz = v3(fringe_response(lag, 5.4856e-13f, 1.6810e6f, 4.3278e9f) +
                      fringe_response(lag, 9.7470e-14f, 2.2399e6f, 4.5282e9f),
                  fringe_response(lag, 4.4201e-13f, 1.7953e6f, 9.3046e9f),
                  fringe_response(lag, 5.2481e-13f, 2.2084e6f, 6.6121e9f));
    return v3(v3_dot(xyz, v3(3.2404542f, -1.5371385f, -0.4985314f)),
              v3_dot(xyz, v3(-0.9692660f, 1.8760108f, 0.0415560f)),
              v3_dot(xyz, v3(0.0556434f, -0.2040259f, 1.0572252f)));
}

DEVICE_FN float schlick_between(float near_ior, float far_ior, float cosine) {
    return lerpf(square((far_ior - near_ior) / (far_ior + near_ior)), 1.0f, schlick_weight(cosine));
}

// One channel of Airy's sum. `top` is what the film's top reflects, and the fringes are of light
// that has been down and up once and twice.
DEVICE_FN float film_channel(float ior, float top, float inner_cosine, float base_f0,
                             float first_fringe, float second_fringe) {
    float root = sqrtf(minf(base_f0, 0.9999f)), base_ior = (1.0f + root) / (1.0f - root);
    float bottom = schlick_between(ior, base_ior, inner_cosine);
    float round_trip = clampf(top * bottom, 1e-5f, 0.9999f);
    float returned = square(1.0f - top) * bottom / (1.0f - round_trip);
    // A wave is turned over where it reflects off a lower index, as it does under the top.
    float amplitude = base_ior < ior ? sqrtf(round_trip) : -sqrtf(round_trip);
    float fringes = amplitude * (first_fringe + amplitude * second_fringe);
    return clampf(top + returned + 2.0f * (returned - (1.0f - top)) * fringes, 0.0f, 1.0f);
}

// Of a film in air, over a base that would reflect `f0` head-on. The film's index is 1 or more.
DEVICE_FN vec3 film_reflectance(thin_film film, vec3 f0, float cosine) {
    float top = schlick_between(1.0f, film.ior, cosine);
    float inner_cosine = refracted_cosine(cosine, film.ior);
    float lag = 2.0f * film.ior * film.thickness * inner_cosine;
    vec3 first = fringe_color(lag), second = fringe_color(2.0f * lag);
    return v3(film_channel(film.ior, top, inner_cosine, f0.x, first.x, second.x),
              film_channel(film.ior, top, inner_cosine, f0.y, first.y, second.y),
              film_channel(film.ior, top, inner_cosine, f0.z, first.z, second.z));
}
