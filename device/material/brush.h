// GGX that is rougher in one direction than across it, as brushed metal is.
//
// Directions are in the frame of the brush: x is the rougher way, and z is the normal. `alpha` is
// along x and y.
#pragma once

#include "device/material/microfacet.h"

DEVICE_FN vec2 brush_alpha(float alpha, float strength) {
    float across = maxf(alpha, GGX_MIN_ALPHA);
    return v2(lerpf(across, 1.0f, square(strength)), across);
}

DEVICE_FN vec3 brush_stretch(vec3 v, vec2 alpha) {
    return v3(v.x * alpha.x, v.y * alpha.y, v.z);
}

// The next two are as their namesakes in microfacet.h.
DEVICE_FN float brush_unshadowed(vec3 outgoing, vec3 incoming, vec2 alpha) {
    float smith_out = v3_length(brush_stretch(outgoing, alpha));
    float smith_in = v3_length(brush_stretch(incoming, alpha));
    return incoming.z * (outgoing.z + smith_out) / (incoming.z * smith_out + outgoing.z * smith_in);
}

DEVICE_FN float brush_reflection_pdf(vec3 outgoing, vec3 facet, vec2 alpha) {
    float spread = square(facet.x / alpha.x) + square(facet.y / alpha.y) + square(facet.z);
    float smith_out = v3_length(brush_stretch(outgoing, alpha));
    return 1.0f / (2.0f * PI * alpha.x * alpha.y * square(spread) * (outgoing.z + smith_out));
}
