// What a material does at a hit. This is the header that kernels include.
//
// bsdf_create_between stacks the layers from the top, each taking its share of the light that is
// left: clearcoat, then sheen, then metal or solid glass, then a dielectric's reflection, then
// diffuse or a thin sheet's transmission.
#pragma once

#include "device/data/glass.h"
#include "device/material/extended.h"

// An index of refraction this close to 1 bends nothing.
#define IOR_MATCH_TOLERANCE 0.005f
#define MAX_IOR 1000.0f
// Samples are divided by their lobe's chance, so the faintest lobe still gets this much.
#define MIN_LOBE_CHANCE 1e-9f

// The base colour. Reads the hit's `uv` and `color` alone.
DEVICE_FN vec3 material_albedo(const material_library *library, const material *m,
                               const hit_record *hit) {
    vec3 color = v3_mul(m->color, v4_xyz(hit->color));
    return textured_color(library, m->textures[TEXTURE_COLOR], hit, color);
}

// The chance that a ray stops here. Reads the hit's `uv` and `color` alone.
DEVICE_FN float material_opacity(const material_library *library, const material *m,
                                 const hit_record *hit) {
    if (!material_has_cutouts(m))
        return 1.0f;
    float opacity = textured_fraction(library, detail_map(library, m, TEXTURE_OPACITY), hit,
                                      m->opacity * hit->color.w);
    if (m->alpha_cutoff > 0.0f)
        return opacity >= m->alpha_cutoff ? 1.0f : 0.0f;
    return opacity;
}

// Radiance towards the side that the ray came from.
DEVICE_FN vec3 material_emission(const material_library *library, const material *m,
                                 const hit_record *hit) {
    if (!library->all_basic && (m->flags & MATERIAL_UNLIT))
        return material_albedo(library, m, hit);
    bool emits_here = hit->front_face || (m->flags & MATERIAL_EMITS_BOTH_SIDES);
    if (!emits_here || !(v3_largest(m->emission) > 0.0f))
        return v3_all(0.0f);
    return textured_color(library, detail_map(library, m, TEXTURE_EMISSION), hit, m->emission);
}

// Light that travels a distance d through the interior is scaled by exp(-absorption * d).
DEVICE_FN vec3 material_absorption(const material *m) {
    if ((m->flags & MATERIAL_THIN) || !(m->attenuation_distance > 0.0f))
        return v3_all(0.0f);
    vec3 left = v3_min(v3_max(m->attenuation_color, v3_all(1e-12f)), v3_all(1.0f));
    return v3_scale(v3(logf(left.x), logf(left.y), logf(left.z)),
                    -1.0f / maxf(m->attenuation_distance, 1e-30f));
}

// The UV set for which bsdf_create needs the hit's dp_du, dp_dv and tangent, or NO_INDEX.
DEVICE_FN uint32_t material_tangent_uv_set(const material_library *library, const material *m) {
    if (library->all_basic)
        return NO_INDEX;
    uint32_t index = m->textures[TEXTURE_NORMAL];
    if (index == NO_INDEX)
        index = m->textures[TEXTURE_BUMP];
    if (index == NO_INDEX)
        index = m->textures[TEXTURE_CLEARCOAT_NORMAL];
    if (index == NO_INDEX && (m->flags & MATERIAL_ANISOTROPIC)) {
        index = whole_material(library, m)->textures[TEXTURE_ANISOTROPY];
        if (index == NO_INDEX)
            return 0;
    }
    return index == NO_INDEX ? NO_INDEX : library->textures[index].uv_set;
}

// The factor that gives back the light which bounces between facets more than once. It is exact
// for a white reflector, and smaller for a dark one (Turquin 2019).
DEVICE_FN vec3 multiple_scattering_gain(ggx_albedo albedo, vec3 f0) {
    return v3_add_scaled(v3_all(1.0f), f0, 1.0f / albedo.total - 1.0f);
}

DEVICE_FN vec3 schlick_albedo(ggx_albedo albedo, vec3 f0, vec3 f90) {
    return v3_add_scaled(v3_scale(f0, albedo.total - albedo.grazing), f90, albedo.grazing);
}

// Mixes a reflector into the specular lobe, and returns the most that it takes of any colour.
DEVICE_FN float add_specular(bsdf *b, ggx_albedo albedo, float weight, vec3 f0, vec3 f90) {
    vec3 gain = v3_scale(multiple_scattering_gain(albedo, f0), weight);
    vec3 head_on = v3_mul(gain, f0), grazing = v3_mul(gain, f90);
    vec3 reflected = schlick_albedo(albedo, head_on, grazing);
    b->f0 = v3_add(b->f0, head_on);
    b->f90 = v3_add(b->f90, grazing);
    b->specular_chance += v3_mean(reflected);
    return v3_largest(reflected);
}

// The same, for a reflector of strength `specular` that a film may cover.
DEVICE_FN float add_reflector(bsdf *b, ggx_albedo albedo, thin_film film, float light,
                              float specular, vec3 f0, float f90) {
    if (!(film.cover > 0.0f))
        return add_specular(b, albedo, light * specular, f0, v3_all(f90));
    schlick_curve filmed = curve_of_film(film, v3_scale(f0, specular), albedo);
    return add_specular(b, albedo, light, v3_lerp(v3_scale(f0, specular), filmed.f0, film.cover),
                        v3_lerp(v3_all(f90 * specular), filmed.f90, film.cover));
}

// Returns the share of the light that reaches the base.
DEVICE_FN float add_clearcoat(bsdf *b, const material_library *library, const material *m,
                              const hit_record *hit) {
    if (library->all_basic)
        return 1.0f;
    float weight = textured_fraction(library, m->textures[TEXTURE_CLEARCOAT], hit, m->clearcoat);
    if (weight == 0.0f)
        return 1.0f;
    b->coat_alpha = ggx_alpha(textured_fraction(library, m->textures[TEXTURE_CLEARCOAT_ROUGHNESS],
                                                hit, m->clearcoat_roughness));
    vec3 normal = normal_mapped(library, m->textures[TEXTURE_CLEARCOAT_NORMAL], hit);
    b->coat_normal = normal_kept_in_view(normal, hit->normal, b->outgoing);
    float cosine = view_cosine(b->coat_normal, b->outgoing);
    ggx_albedo albedo = ggx_albedo_lookup(library->albedo_table, cosine, b->coat_alpha);
    b->coat = weight * multiple_scattering_gain(albedo, v3_all(CLEARCOAT_F0)).x;
    b->coat_chance = b->coat * schlick_albedo(albedo, v3_all(CLEARCOAT_F0), v3_all(1.0f)).x;
    return maxf(1.0f - b->coat_chance, 0.0f);
}

// A ray crosses two boundaries of a solid, so each tints it by the root of the colour.
DEVICE_FN vec3 boundary_tint(vec3 color) {
    return v3(sqrtf(color.x), sqrtf(color.y), sqrtf(color.z));
}

DEVICE_FN void add_glass(bsdf *b, const float *table, float weight, vec3 color, float eta,
                         float specular) {
    float cosine = view_cosine(b->normal, b->outgoing);
    b->eta = eta;
    b->glass_specular = minf(specular, 1.0f);
    b->glass_reflection =
        weight / glass_albedo_lookup(table, cosine, b->alpha, eta, b->glass_specular);
    b->transmission = v3_scale(boundary_tint(color), b->glass_reflection);
    b->transmission_alpha = b->alpha;
    b->transmission_chance = weight;
}

// A sheet blurs what lies behind it less as its index of refraction nears 1.
DEVICE_FN void add_thin_sheet(bsdf *b, const float *table, vec3 color, float ior_contrast) {
    float cosine = view_cosine(b->normal, b->outgoing);
    b->transmission_alpha = ggx_alpha(sqrtf(b->alpha * minf(2.0f * ior_contrast, 1.0f)));
    float albedo = ggx_albedo_lookup(table, cosine, b->transmission_alpha).total;
    b->transmission = v3_scale(color, 1.0f / albedo);
    b->transmission_chance = v3_mean(color);
}

DEVICE_FN bool is_seen_from_inside(const material *m, const hit_record *hit) {
    return !hit->front_face && material_is_solid_glass(m);
}

// Everything under the clearcoat and the sheen, which pass it `light`.
DEVICE_FN void add_base(bsdf *b, const material_library *library, const material *m,
                        const hit_record *hit, vec3 color, float light, float relative_ior) {
    const float *table = library->albedo_table;
    b->alpha = ggx_alpha(
        textured_fraction(library, detail_map(library, m, TEXTURE_ROUGHNESS), hit, m->roughness));
    float metallic =
        textured_fraction(library, detail_map(library, m, TEXTURE_METALLIC), hit, m->metallic);
    float specular =
        textured_fraction(library, detail_map(library, m, TEXTURE_SPECULAR), hit, m->specular);
    float clear = textured_fraction(library, detail_map(library, m, TEXTURE_TRANSMISSION), hit,
                                    m->transmission);
    vec3 tint = textured_color(library, detail_map(library, m, TEXTURE_SPECULAR_COLOR), hit,
                               m->specular_color);

    ggx_albedo albedo = ggx_albedo_lookup(table, view_cosine(b->normal, b->outgoing), b->alpha);
    thin_film film = {0.0f, 1.0f, 0.0f};
    if (b->extended && !is_seen_from_inside(m, hit)) {
        add_brush(b, library, whole_material(library, m), hit, &albedo);
        film = film_at(library, whole_material(library, m), hit);
    }
    if (metallic > 0.0f)
        add_reflector(b, albedo, film, light * metallic, 1.0f, color, 1.0f);
    light *= 1.0f - metallic;
    if (light == 0.0f)
        return;

    // glTF's ior of 0, which stands for infinity, reflects as much as its reciprocal does.
    float ior = clampf(relative_ior, 1.0f / MAX_IOR, MAX_IOR);
    float contrast = fabsf(ior - 1.0f) < IOR_MATCH_TOLERANCE ? 0.0f : fabsf(ior - 1.0f);
    bool refracts = clear > 0.0f && contrast > 0.0f && !(m->flags & MATERIAL_THIN);
    // The lobe of glass has no colour and no brush, so it may leave reflection to the dielectric.
    bool only_refracts = refracts && (film.cover > 0.0f || bsdf_is_brushed(b));
    if (refracts && !only_refracts) {
        add_glass(b, table, light * clear, color, hit->front_face ? ior : 1.0f / ior,
                  specular * v3_largest(tint));
        light *= 1.0f - clear;
        clear = 0.0f;
    }
    // Schlick's curve would make a mirror at grazing angles even of a boundary that is not there.
    vec3 f0 = v3_min(v3_scale(tint, square(contrast / (ior + 1.0f))), v3_all(1.0f));
    float f90 = minf(10.0f * contrast, 1.0f);
    light = maxf(light - add_reflector(b, albedo, film, light, specular, f0, f90), 0.0f);
    bool is_buried = relative_ior != m->ior; // a boundary between like solids, and not a sheet
    if (only_refracts)
        add_glass(b, table, light * clear, color, ior, 0.0f);
    else if (clear > 0.0f)
        add_thin_sheet(b, table, v3_scale(is_buried ? boundary_tint(color) : color, light * clear),
                       contrast);
    light *= 1.0f - clear;
    if (b->extended)
        light = add_translucence(b, library, whole_material(library, m), hit, light);
    b->diffuse = v3_scale(color, light);
    b->diffuse_chance = v3_mean(b->diffuse);
}

DEVICE_FN float lobe_chance(float albedo, float total) {
    return albedo > 0.0f ? maxf(albedo / total, MIN_LOBE_CHANCE) : 0.0f;
}

// Until now each lobe's chance has held an estimate of its albedo.
DEVICE_FN void normalize_chances(bsdf *b) {
    float total = b->diffuse_chance + b->specular_chance + b->transmission_chance + b->coat_chance;
    if (b->extended) {
        total += b->sheen_chance + b->translucent_chance;
        b->sheen_chance = lobe_chance(b->sheen_chance, total);
        b->translucent_chance = lobe_chance(b->translucent_chance, total);
    }
    b->diffuse_chance = lobe_chance(b->diffuse_chance, total);
    b->specular_chance = lobe_chance(b->specular_chance, total);
    b->transmission_chance = lobe_chance(b->transmission_chance, total);
    b->coat_chance = lobe_chance(b->coat_chance, total);
}

// `outgoing` is a unit vector towards the viewer. `relative_ior` is the index of refraction behind
// the front face over that before it. Unless `extended`, the later values of a material are
// ignored.
DEVICE_FN bsdf bsdf_create_between(const material_library *library, const material *m,
                                   const hit_record *hit, vec3 outgoing, float relative_ior,
                                   bool extended) {
    bsdf b;
    memset(&b, 0, sizeof b);
    b.normal = hit->shading_normal;
    b.geometric_normal = hit->normal;
    b.outgoing = outgoing;
    if (m->flags & MATERIAL_UNLIT)
        return b;

    vec3 color = v3_min(material_albedo(library, m, hit), v3_all(1.0f));
    b.extended = extended && (m->flags & MATERIAL_EXTENDED);
    bool lambertian =
        !b.extended && m->specular + m->metallic + m->transmission + m->clearcoat == 0.0f;
    bool mapped = detail_map(library, m, TEXTURE_NORMAL) != NO_INDEX ||
                  detail_map(library, m, TEXTURE_BUMP) != NO_INDEX;
    // A Lambertian surface looks the same from everywhere, so smooth shading needs no bending.
    if (!lambertian || mapped) {
        vec3 normal = normal_mapped(library, detail_map(library, m, TEXTURE_NORMAL), hit);
        normal = bump_mapped(library, detail_map(library, m, TEXTURE_BUMP), hit, normal);
        b.normal = normal_kept_in_view(normal, hit->normal, outgoing);
    }
    if (lambertian) {
        b.diffuse = color;
        b.diffuse_chance = v3_largest(color) > 0.0f ? 1.0f : 0.0f;
        return b;
    }
    bool inside = is_seen_from_inside(m, hit);
    float light = inside ? 1.0f : add_clearcoat(&b, library, m, hit);
    if (b.extended && !inside)
        light = add_sheen(&b, library, whole_material(library, m), hit, light);
    add_base(&b, library, m, hit, color, light, relative_ior);
    normalize_chances(&b);
    return b;
}

// Of a surface in air, as if its material were not extended.
DEVICE_FN bsdf bsdf_create(const material_library *library, const material *m,
                           const hit_record *hit, vec3 outgoing) {
    return bsdf_create_between(library, m, hit, outgoing, m->ior, false);
}
