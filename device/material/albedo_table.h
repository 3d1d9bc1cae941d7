// How much light a GGX lobe returns after one bounce among its facets. Shading uses this to put
// back what further bounces would add, and to pass a layer only what the one above has left.
//
// A slice has a row for each roughness and a column for each square root of the view's cosine.
// Slice 0 is the albedo of a perfect reflector, and slice 1 the part of it that has Schlick's
// weight. The rest hold reflection plus refraction of glass, for eta from 1/3 to 3: first at full
// specular, then at none.
//
// Then come a finer slice for sheen, and a pair like the first two for each strength of anisotropy
// and each heading of the view.
#pragma once

#include "device/data/build_args.h"
#include "device/data/material_library.h"
#include "device/material/brush.h"
#include "device/material/sheen.h"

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

// Headings run from across the brush to along it. They are evenly spaced in the roughness that the
// view meets, which at a low angle changes within a few degrees.
DEVICE_FN float heading_of_view(vec3 outgoing, vec2 alpha) {
    float along = square(outgoing.x) / maxf(square(outgoing.x) + square(outgoing.y), 1e-20f);
    float met = sqrtf(lerpf(square(alpha.y), square(alpha.x), along));
    float least = sqrtf(alpha.y);
    return clampf((sqrtf(met) - least) / maxf(sqrtf(alpha.x) - least, 1e-6f), 0.0f, 1.0f);
}

DEVICE_FN vec3 view_of_heading(float heading, float cosine, vec2 alpha) {
    float met = square(lerpf(sqrtf(alpha.y), sqrtf(alpha.x), heading));
    float along = (square(met) - square(alpha.y)) / maxf(square(alpha.x) - square(alpha.y), 1e-12f);
    float level = 1.0f - square(cosine);
    along = clampf(along, 0.0f, 1.0f);
    return v3(safe_sqrt(level * along), safe_sqrt(level * (1.0f - along)), cosine);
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

typedef struct albedo_cell {
    uint32_t slice;
    float cosine, alpha;
} albedo_cell;

DEVICE_FN albedo_cell albedo_cell_at(uint32_t index, uint32_t side) {
    uint32_t row = index / side % side, column = index % side;
    float step = 1.0f / (float)(side - 1);
    albedo_cell cell = {index / (side * side),
                        clampf(square((float)column * step), MIN_VIEW_COSINE, 1.0f),
                        maxf(square((float)row * step), GGX_MIN_ALPHA)};
    return cell;
}

// Integrates one entry, over a Fibonacci lattice.
DEVICE_FN float isotropic_entry(albedo_cell cell) {
    uint32_t slice = cell.slice;
    float alpha = cell.alpha;
    vec3 outgoing = v3(safe_sqrt(1.0f - square(cell.cosine)), 0.0f, cell.cosine);

    uint32_t count = slice < 2 ? 144 : 55, stride = slice < 2 ? 89 : 34;
    float sum = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        // Light is lost on the rare steep facets, so points crowd there and weigh less. The lobe
        // is symmetric, so half a turn is enough.
        float weight = ((float)i + 0.5f) / (float)count;
        float turn = 0.5f * ((float)(i * stride % count) + 0.5f) / (float)count;
        vec3 facet = ggx_sample_facet(outgoing, v2(alpha, alpha), v2(1.0f - square(weight), turn));
        sum += 2.0f * weight * albedo_of_facet(slice, outgoing, facet, alpha);
    }
    return sum / (float)count;
}

DEVICE_FN float brushed_entry(albedo_cell cell) {
    uint32_t strength = cell.slice / 2 / ALBEDO_BRUSHED_HEADINGS;
    uint32_t heading = cell.slice / 2 % ALBEDO_BRUSHED_HEADINGS;
    vec2 alpha = brush_alpha(cell.alpha, (float)strength / (ALBEDO_BRUSHED_STRENGTHS - 1));
    vec3 outgoing =
        view_of_heading((float)heading / (ALBEDO_BRUSHED_HEADINGS - 1), cell.cosine, alpha);
    const uint32_t count = 144, stride = 89;
    float sum = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        float weight = ((float)i + 0.5f) / (float)count;
        float turn = ((float)(i * stride % count) + 0.5f) / (float)count;
        vec3 facet = ggx_sample_facet(outgoing, alpha, v2(1.0f - square(weight), turn));
        vec3 incoming = reflect_about(outgoing, facet);
        float fresnel = cell.slice % 2 ? schlick_weight(v3_dot(outgoing, facet)) : 1.0f;
        if (incoming.z > 0.0f)
            sum += 2.0f * weight * fresnel * brush_unshadowed(outgoing, incoming, alpha);
    }
    return sum / (float)count;
}

// The albedo times the view's cosine, which is smooth where the albedo is not. Directions crowd
// towards the horizon, as the lobe does.
DEVICE_FN float sheen_entry(albedo_cell cell) {
    vec3 outgoing = v3(safe_sqrt(1.0f - square(cell.cosine)), 0.0f, cell.cosine);
    const uint32_t count = 233, stride = 144;
    float sum = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        float weight = ((float)i + 0.5f) / (float)count;
        float turn = 0.5f * ((float)(i * stride % count) + 0.5f) / (float)count;
        vec3 incoming = sample_cone(v2(1.0f - square(weight), turn), 1.0f);
        vec3 half = v3_normalize(v3_add(outgoing, incoming));
        sum += 2.0f * weight * sheen_reflection(outgoing.z, incoming.z, half.z, cell.alpha);
    }
    return 2.0f * PI * sum / (float)count;
}

DEVICE_FN float albedo_table_entry(uint32_t index) {
    if (index >= ALBEDO_TABLE_BRUSHED_START)
        return brushed_entry(albedo_cell_at(index - ALBEDO_TABLE_BRUSHED_START, ALBEDO_TABLE_SIDE));
    if (index >= ALBEDO_TABLE_SHEEN_START)
        return sheen_entry(albedo_cell_at(index - ALBEDO_TABLE_SHEEN_START, ALBEDO_SHEEN_SIDE));
    return isotropic_entry(albedo_cell_at(index, ALBEDO_TABLE_SIDE));
}

DEVICE_FN float square_lookup(const float *slice, uint32_t side, float cosine, float alpha) {
    float x = sqrtf(cosine) * (float)(side - 1), y = sqrtf(alpha) * (float)(side - 1);
    uint32_t column = minu((uint32_t)x, side - 2), row = minu((uint32_t)y, side - 2);
    const float *cell = &slice[row * side + column];
    float across = x - (float)column;
    return lerpf(lerpf(cell[0], cell[1], across), lerpf(cell[side], cell[side + 1], across),
                 y - (float)row);
}

DEVICE_FN float albedo_slice_lookup(const float *slice, float cosine, float alpha) {
    return square_lookup(slice, ALBEDO_TABLE_SIDE, cosine, alpha);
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

// Above 1 at grazing angles, where the fit of its masking fails.
DEVICE_FN float sheen_albedo_lookup(const float *table, float cosine, float alpha) {
    return square_lookup(table + ALBEDO_TABLE_SHEEN_START, ALBEDO_SHEEN_SIDE, cosine, alpha) /
           cosine;
}

// `outgoing` is in the frame of the brush.
DEVICE_FN ggx_albedo brushed_albedo_lookup(const float *table, vec3 outgoing, float alpha,
                                           float strength) {
    float x =
        heading_of_view(outgoing, brush_alpha(alpha, strength)) * (ALBEDO_BRUSHED_HEADINGS - 1);
    float y = strength * (ALBEDO_BRUSHED_STRENGTHS - 1);
    uint32_t first_column = minu((uint32_t)x, ALBEDO_BRUSHED_HEADINGS - 2);
    uint32_t first_row = minu((uint32_t)y, ALBEDO_BRUSHED_STRENGTHS - 2);
    ggx_albedo sum = {0.0f, 0.0f};
    for (uint32_t corner = 0; corner < 4; corner++) {
        uint32_t column = first_column + corner % 2, row = first_row + corner / 2;
        size_t slice = 2 * (size_t)(row * ALBEDO_BRUSHED_HEADINGS + column);
        ggx_albedo albedo =
            ggx_albedo_lookup(table + ALBEDO_TABLE_BRUSHED_START + slice * ALBEDO_SLICE_SIZE,
                              outgoing.z, maxf(alpha, GGX_MIN_ALPHA));
        float weight = (1.0f - fabsf(x - (float)column)) * (1.0f - fabsf(y - (float)row));
        sum.total += weight * albedo.total;
        sum.grazing += weight * albedo.grazing;
    }
    return sum;
}

#ifdef RAYSMITH_KERNELS
DEVICE_FN void fill_albedo_table(const fill_albedo_table_args *args, uint32_t index) {
    args->table[args->first + index] = albedo_table_entry(args->first + index);
}
#endif
