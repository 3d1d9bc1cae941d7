// A rough surface as a field of tiny mirrors: the GGX distribution with height-correlated Smith
// masking, and the Fresnel terms of one facet.
//
// Directions are unit vectors that point away from the surface. `eta` is the index of refraction
// of the far side over that of the viewer's side.
#pragma once

#include "device/math/sampling.h"

// Below this alpha a lobe is narrower than a pixel, and is treated as a perfect mirror.
#define GGX_MIN_ALPHA 4e-4f
// The most grazing view that shading tells apart.
#define MIN_VIEW_COSINE 1e-4f

// 0 stands for a perfectly smooth surface.
DEVICE_FN float ggx_alpha(float roughness) {
    float alpha = square(roughness);
    return alpha < GGX_MIN_ALPHA ? 0.0f : alpha;
}

DEVICE_FN float view_cosine(vec3 normal, vec3 outgoing) {
    return clampf(v3_dot(normal, outgoing), MIN_VIEW_COSINE, 1.0f);
}

DEVICE_FN vec3 reflect_about(vec3 direction, vec3 normal) {
    return v3_add_scaled(v3_negate(direction), normal, 2.0f * v3_dot(direction, normal));
}

// The image of a direction in the plane that `normal` stands on.
DEVICE_FN vec3 mirror_through(vec3 direction, vec3 normal) {
    return v3_negate(reflect_about(direction, normal));
}

// By Snell's law; 0 where reflection is total.
DEVICE_FN float refracted_cosine(float cosine, float eta) {
    return safe_sqrt(1.0f - (1.0f - square(cosine)) / square(eta));
}

DEVICE_FN vec3 refract_through(vec3 direction, vec3 normal, float eta) {
    float cosine = v3_dot(direction, normal);
    return v3_add_scaled(v3_scale(direction, -1.0f / eta), normal,
                         cosine / eta - refracted_cosine(cosine, eta));
}

// The exact reflectance of a dielectric, for unpolarised light.
DEVICE_FN float fresnel_dielectric(float cosine, float eta) {
    float far_cosine = refracted_cosine(cosine, eta);
    if (far_cosine <= 0.0f)
        return 1.0f;
    cosine = maxf(cosine, 0.0f);
    float across = (cosine - eta * far_cosine) / (cosine + eta * far_cosine);
    float along = (eta * cosine - far_cosine) / (eta * cosine + far_cosine);
    return 0.5f * (square(across) + square(along));
}

// The same, scaled by `specular`. Total reflection stays total, as that light has nowhere else to
// go.
DEVICE_FN float fresnel_weakened(float cosine, float eta, float specular) {
    float fresnel = fresnel_dielectric(cosine, eta);
    if (fresnel >= 1.0f)
        return 1.0f;
    return fresnel * lerpf(specular, 1.0f, eta < 1.0f ? fresnel : 0.0f);
}

// How far Schlick's reflectance has gone from its head-on value to its grazing one.
DEVICE_FN float schlick_weight(float cosine) {
    float rest = clampf(1.0f - cosine, 0.0f, 1.0f);
    return square(square(rest)) * rest;
}

// cosine * (1 + 2Λ), a form of Smith's Λ that stays finite at the horizon.
DEVICE_FN float ggx_smith(float cosine, float alpha) {
    return sqrtf(lerpf(square(alpha), 1.0f, square(cosine)));
}

// Of the facets that the viewer sees, the share that the light reaches too: G2 / G1.
DEVICE_FN float ggx_unshadowed(float cos_out, float cos_in, float alpha) {
    float smith_out = ggx_smith(cos_out, alpha);
    return cos_in * (cos_out + smith_out) /
           (cos_in * smith_out + cos_out * ggx_smith(cos_in, alpha));
}

// The density of the directions that reflect off the facets from ggx_sample_facet.
DEVICE_FN float ggx_reflection_pdf(vec3 normal, vec3 facet, float cos_out, float alpha) {
    // 1 - cos² would lose the whole width of a narrow lobe to rounding.
    vec3 sine = v3_cross(normal, facet);
    float spread = v3_dot(sine, sine) / alpha + square(v3_dot(normal, facet)) * alpha;
    return 1.0f / (2.0f * PI * square(spread) * (cos_out + ggx_smith(cos_out, alpha)));
}

// Draws a facet's normal in proportion to its visible area, around +z. Stretched to alpha 1, the
// facets form a hemisphere, whose reflections fill a spherical cap (Dupuy and Benyoub 2023).
// `alpha` is along x and y.
DEVICE_FN vec3 ggx_sample_facet(vec3 outgoing, vec2 alpha, vec2 u) {
    vec3 view = v3_normalize(v3(outgoing.x * alpha.x, outgoing.y * alpha.y, outgoing.z));
    vec3 half = v3_add(view, sample_cone(u, 1.0f + view.z));
    return v3_normalize(v3(half.x * alpha.x, half.y * alpha.y, maxf(half.z, 1e-7f)));
}
