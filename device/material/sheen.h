// The glow of cloth at its edges: fibres that stand up from the surface, as facets of the
// "Charlie" distribution (Conty and Kulla 2017).
#pragma once

#include "device/material/microfacet.h"

// Below this the lobe is a sliver at the horizon, which sampling would seldom find.
#define MIN_SHEEN_ROUGHNESS 0.07f

// The logarithm of Smith's Λ up to a cosine of a half, as fitted at two roughnesses.
DEVICE_FN float sheen_masking_fit(float cosine, float alpha) {
    float smooth = square(1.0f - alpha);
    float bend =
        lerpf(3.82987f, 3.32435f, smooth) * powf(cosine, lerpf(0.19823f, 0.16801f, smooth));
    return lerpf(21.5473f, 25.3245f, smooth) / (1.0f + bend) -
           lerpf(1.9776f, 1.27393f, smooth) * cosine - lerpf(4.32054f, 4.85967f, smooth);
}

DEVICE_FN float sheen_masking(float cosine, float alpha) {
    float fit = sheen_masking_fit(clampf(minf(cosine, 1.0f - cosine), 0.0f, 0.5f), alpha);
    return expf(cosine < 0.5f ? fit : 2.0f * sheen_masking_fit(0.5f, alpha) - fit);
}

// The BRDF times both cosines, which unlike the BRDF is bounded.
DEVICE_FN float sheen_reflection(float cos_out, float cos_in, float cos_half, float alpha) {
    float sine_squared = maxf(1.0f - square(cos_half), 0.0f);
    float fibres = (2.0f + 1.0f / alpha) * powf(sine_squared, 0.5f / alpha) * (0.5f / PI);
    return 0.25f * fibres / (1.0f + sheen_masking(cos_out, alpha) + sheen_masking(cos_in, alpha));
}

// Sampling favours heights within this of the horizon, where a smooth sheen has all its light.
DEVICE_FN float sheen_width(float alpha) {
    return 2.0f * sqrtf(alpha);
}

// Around +z.
DEVICE_FN vec3 sample_sheen(float alpha, vec2 u) {
    float width = sheen_width(alpha), height = width * (1.0f - u.x) / (width + u.x);
    vec2 ring = circle_point(safe_sqrt(1.0f - square(height)), u.y);
    return v3(ring.x, ring.y, height);
}

DEVICE_FN float sheen_pdf(float cos_in, float alpha) {
    float width = sheen_width(alpha);
    return width * (1.0f + width) / (2.0f * PI * square(width + cos_in));
}
