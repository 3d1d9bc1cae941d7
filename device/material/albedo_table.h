// How much light a GGX lobe returns after one bounce among its facets. Shading uses this to put
// back what further bounces would add, and to pass a layer only what the one above has left.
//
// A slice has a row for each roughness and a column for each square root of the view's cosine.
// Slice 0 is the albedo of a perfect reflector, and slice 1 the part of it that has Schlick's
// weight. The rest hold reflection plus refraction of glass, for eta from 1/3 to 3: first at full
// specular, then at none.
#pragma once

#include "device/data/material_library.h"
#include "device/material/microfacet.h"

typedef struct ggx_albedo {
    float total;
    float grazing; // the lobe reflects f0 * (total - grazing) + f90 * grazing
} ggx_albedo;

// Glass slices lie closest together around eta 1, where the albedo changes fastest.
DEVICE_FN float glass_slice_of_eta(float eta) {
    float contrast = clampf(2.0f * (eta - 1.0f) / (eta + 1.0f), -1.0f, 1.0f);
    float place = copysignf(sqrtf(fabsf(contrast)), contrast);
    return (place + 1.0f) * (0.5f * (ALBEDO_GLASS_SLICES - 1));
}

DEVICE_FN float eta_of_glass_slice(uint32_t slice) {
    float place = (float)slice * (2.0f / (ALBEDO_GLASS_SLICES - 1)) - 1.0f;
    float contrast = place * fabsf(place);
    return (2.0f + contrast) / (2.0f - contrast);
}

// What leaves the surface by way of one facet, as `slice` counts it.
DEVICE_FN float albedo_of_facet(uint32_t slice, vec3 outgoing, vec3 facet, float alpha) {
    float cosine = v3_dot(outgoing, facet);
    float cos_reflected = maxf(reflect_about(outgoing, facet).z, 0.0f);
    float reflected = ggx_unshadowed(outgoing.z, cos_reflected, alpha);
    if (slice < 2)
        return slice == 0 ? reflected : reflected * schlick_weight(cosine);
    float eta = eta_of_glass_slice((slice - 2) % ALBEDO_GLASS_SLICES);
    float specular = slice - 2 < ALBEDO_GLASS_SLICES ? 1.0f : 0.0f;
    float cos_refracted = maxf(-refract_through(outgoing, facet, eta).z, 0.0f);
    float refracted = ggx_unshadowed(outgoing.z, cos_refracted, alpha);
    return lerpf(refracted, reflected, fresnel_weakened(cosine, eta, specular));
}

// Integrates one entry, over a Fibonacci lattice.
DEVICE_FN float albedo_table_entry(uint32_t index) {
    uint32_t slice = index / ALBEDO_SLICE_SIZE;
    uint32_t row = index / ALBEDO_TABLE_SIDE % ALBEDO_TABLE_SIDE;
    uint32_t column = index % ALBEDO_TABLE_SIDE;
    float step = 1.0f / (ALBEDO_TABLE_SIDE - 1);
    float alpha = maxf(square((float)row * step), GGX_MIN_ALPHA);
    float cosine = clampf(square((float)column * step), MIN_VIEW_COSINE, 1.0f);
    vec3 outgoing = v3(safe_sqrt(1.0f - square(cosine)), 0.0f, cosine);

    uint32_t count = slice < 2 ? 144 : 55, stride = slice < 2 ? 89 : 34;
    float sum = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        // Light is lost on the rare steep facets, so points crowd there and weigh less. The lobe
        // is symmetric, so half a turn is enough.
        float weight = ((float)i + 0.5f) / (float)count;
        float turn = 0.5f * ((float)(i * stride % count) + 0.5f) / (float)count;
        vec3 facet = ggx_sample_facet(outgoing, alpha, v2(1.0f - square(weight), turn));
        sum += 2.0f * weight * albedo_of_facet(slice, outgoing, facet, alpha);
    }
    return sum / (float)count;
}

DEVICE_FN float albedo_slice_lookup(const float *slice, float cosine, float alpha) {
    float x = sqrtf(cosine) * (ALBEDO_TABLE_SIDE - 1), y = sqrtf(alpha) * (ALBEDO_TABLE_SIDE - 1);
    uint32_t column = minu((uint32_t)x, ALBEDO_TABLE_SIDE - 2);
    uint32_t row = minu((uint32_t)y, ALBEDO_TABLE_SIDE - 2);
    const float *cell = &slice[row * ALBEDO_TABLE_SIDE + column];
    float across = x - (float)column;
    return lerpf(lerpf(cell[0], cell[1], across),
                 lerpf(cell[ALBEDO_TABLE_SIDE], cell[ALBEDO_TABLE_SIDE + 1], across),
                 y - (float)row);
}

DEVICE_FN ggx_albedo ggx_albedo_lookup(const float *table, float cosine, float alpha) {
    ggx_albedo albedo = {1.0f, schlick_weight(cosine)};
    if (alpha > 0.0f) {
        albedo.total = albedo_slice_lookup(table, cosine, alpha);
        albedo.grazing = albedo_slice_lookup(table + ALBEDO_SLICE_SIZE, cosine, alpha);
    }
    return albedo;
}

DEVICE_FN float albedo_between_slices(const float *slices, float place, float cosine, float alpha) {
    uint32_t below = minu((uint32_t)place, ALBEDO_GLASS_SLICES - 2);
    const float *slice = slices + (size_t)below * ALBEDO_SLICE_SIZE;
    return lerpf(albedo_slice_lookup(slice, cosine, alpha),
                 albedo_slice_lookup(slice + ALBEDO_SLICE_SIZE, cosine, alpha),
                 place - (float)below);
}

DEVICE_FN float glass_albedo_lookup(const float *table, float cosine, float alpha, float eta,
                                    float specular) {
    if (alpha == 0.0f)
        return 1.0f;
    float place = glass_slice_of_eta(eta);
    float full = albedo_between_slices(table + ALBEDO_TABLE_GLASS_START, place, cosine, alpha);
    if (specular == 1.0f)
        return full;
    float none = albedo_between_slices(table + ALBEDO_TABLE_WEAK_GLASS_START, place, cosine, alpha);
    return lerpf(none, full, specular);
}
