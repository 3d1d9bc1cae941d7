// Curves that bring scene radiance into a display's range of 0 to 1.
#pragma once

#include "device/data/display.h"
#include "device/math/matrix.h"

// Khronos PBR Neutral: base colours pass unchanged, less the 4% that a dielectric adds; highlights
// are compressed, and fade to white.
DEVICE_FN vec3 tonemap_neutral(vec3 color) {
    const float reflection = 0.04f, knee = 0.8f - reflection, desaturation = 0.15f;
    float least = v3_smallest(color);
    float toe =
        least < 2.0f * reflection ? least - square(least) / (4.0f * reflection) : reflection;
    color = v3_sub(color, v3_all(toe));
    float peak = v3_largest(color);
    if (peak <= knee)
        return color;
    float compressed = 1.0f - square(1.0f - knee) / (peak + 1.0f - 2.0f * knee);
    float kept_color = 1.0f / (desaturation * (peak - compressed) + 1.0f);
    return v3_lerp(v3_all(compressed), v3_scale(color, compressed / peak), kept_color);
}

// Narkowicz's rational fit to the ACES curve.
DEVICE_FN float aces_curve(float value) {
    float x = 0.6f * value;
    return x * (2.51f * x + 0.03f) / (x * (2.43f * x + 0.59f) + 0.14f);
}

DEVICE_FN vec3 apply_tonemap(vec3 color, uint32_t curve) {
    color = v3_min(v3_max(color, v3_all(0.0f)), v3_all(1e9f));
    if (curve == TONEMAP_NEUTRAL)
        return tonemap_neutral(color);
    if (curve == TONEMAP_ACES)
        return v3(aces_curve(color.x), aces_curve(color.y), aces_curve(color.z));
    if (curve == TONEMAP_REINHARD)
        return v3(color.x / (1.0f + color.x), color.y / (1.0f + color.y),
                  color.z / (1.0f + color.z));
    return color;
}

// From premultiplied radiance to a linear colour of 0 to 1. Alpha is divided out before the curve,
// so that an edge keeps the colour of its object.
DEVICE_FN vec3 display_color(vec4 mean, float gain, uint32_t curve) {
    float scale = mean.w == 1.0f ? gain : mean.w > 0.0f ? gain / mean.w : 0.0f;
    return v3_min(apply_tonemap(v3_scale(v4_xyz(mean), scale), curve), v3_all(1.0f));
}

DEVICE_FN uint32_t display_byte(float value) {
    return (uint32_t)(linear_to_srgb(clampf(value, 0.0f, 1.0f)) * 255.0f + 0.5f);
}

// In sRGB, with straight alpha.
DEVICE_FN uint32_t display_bytes(vec4 shown) {
    return display_byte(shown.x) | display_byte(shown.y) << 8 | display_byte(shown.z) << 16 |
           (uint32_t)(shown.w * 255.0f + 0.5f) << 24;
}
