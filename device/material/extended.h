// What the values of an extended material come to at a hit, for material.h to stack with the rest.
// Each `m` here is a whole_material().
#pragma once

#include "device/material/albedo_table.h"
#include "device/material/bsdf.h"
#include "device/material/shading_normal.h"
#include "device/material/thin_film.h"

// Returns the share of `light` that passes under it.
DEVICE_FN float add_sheen(bsdf *b, const material_library *library, const material *m,
                          const hit_record *hit, float light) {
    vec3 color = textured_color(library, m->textures[TEXTURE_SHEEN_COLOR], hit, m->sheen_color);
    if (!(v3_largest(color) > 0.0f))
        return light;
    float roughness =
        textured_fraction(library, m->textures[TEXTURE_SHEEN_ROUGHNESS], hit, m->sheen_roughness);
    b->sheen_alpha = square(maxf(roughness, MIN_SHEEN_ROUGHNESS));
    float albedo = sheen_albedo_lookup(library->albedo_table, view_cosine(b->normal, b->outgoing),
                                       b->sheen_alpha);
    b->sheen = v3_scale(v3_min(color, v3_all(1.0f)), light / maxf(albedo, 1.0f));
    b->sheen_chance = v3_mean(b->sheen) * maxf(albedo, 0.001f); // the table is rough near zero
    return maxf(light - v3_largest(b->sheen) * albedo, 0.0f);
}

// Stretches the specular lobe, and then changes `albedo` to suit.
DEVICE_FN void add_brush(bsdf *b, const material_library *library, const material *m,
                         const hit_record *hit, ggx_albedo *albedo) {
    texture map;
    memset(&map, 0, sizeof map);
    map.uv_transform[0][0] = map.uv_transform[1][1] = 1.0f;
    vec3 texel = v3(1.0f, 0.5f, 1.0f);
    if (m->textures[TEXTURE_ANISOTROPY] != NO_INDEX) {
        map = library->textures[m->textures[TEXTURE_ANISOTROPY]];
        texel = texture_rgb(library, &map, hit);
    }
    float strength = clampf(m->anisotropy * texel.z, 0.0f, 1.0f);
    if (ggx_alpha(strength) == 0.0f)
        return;
    float angle = m->anisotropy_rotation * (PI / 180.0f), cosine = cosf(angle), sine = sinf(angle);
    float x = 2.0f * texel.x - 1.0f, y = 2.0f * texel.y - 1.0f;
    tangent_axes axes = tangent_axes_at(&map, hit, flip_on_back_face(hit, hit->shading_normal));
    vec3 brush =
        v3_add_scaled(v3_scale(axes.right, x * cosine - y * sine), axes.up, x * sine + y * cosine);
    // By way of the frame, so that even a direction along the normal ends up square to it.
    mat3 frame = frame_around(b->normal);
    vec3 level = v3(v3_dot(brush, frame.x), v3_dot(brush, frame.y), 0.0f);
    b->brush = frame_to_world(frame, v3_normalize_or(level, v3(1.0f, 0.0f, 0.0f)));
    b->brush_alpha = brush_alpha(b->alpha, strength);
    *albedo = brushed_albedo_lookup(library->albedo_table,
                                    view_in_frame(brush_frame(b), b->outgoing), b->alpha, strength);
}

DEVICE_FN thin_film film_at(const material_library *library, const material *m,
                            const hit_record *hit) {
    float share = textured_fraction(library, m->textures[TEXTURE_IRIDESCENCE_THICKNESS], hit, 1.0f);
    thin_film film = {0.0f, maxf(m->iridescence_ior, 1.0f),
                      lerpf(m->iridescence_thickness_min, m->iridescence_thickness, share)};
    if (film.thickness > 0.0f)
        film.cover =
            textured_fraction(library, m->textures[TEXTURE_IRIDESCENCE], hit, m->iridescence);
    return film;
}

typedef struct schlick_curve {
    vec3 f0, f90;
} schlick_curve;

// The curve that meets a film's reflectance at the typical angle of the facets in view. The lobe's
// albedo is then known, as it would not be if each facet had its own colour.
DEVICE_FN schlick_curve curve_of_film(thin_film film, vec3 base_f0, ggx_albedo albedo) {
    float weight = clampf(albedo.grazing / albedo.total, 1e-12f, 0.9999f);
    vec3 reflectance = film_reflectance(film, base_f0, 1.0f - powf(weight, 0.2f));
    vec3 head_on = v3_scale(v3_sub(reflectance, v3_all(weight)), 1.0f / (1.0f - weight));
    schlick_curve curve = {v3_max(head_on, v3_all(0.0f)),
                           v3_min(v3_scale(reflectance, 1.0f / weight), v3_all(1.0f))};
    return curve;
}

// Sends part of the diffuse lobe's `light` through the surface, and returns the rest.
DEVICE_FN float add_translucence(bsdf *b, const material_library *library, const material *m,
                                 const hit_record *hit, float light) {
    const uint32_t *maps = m->textures;
    float share = textured_fraction(library, maps[TEXTURE_DIFFUSE_TRANSMISSION], hit,
                                    m->diffuse_transmission);
    vec3 color = textured_color(library, maps[TEXTURE_DIFFUSE_TRANSMISSION_COLOR], hit,
                                m->diffuse_transmission_color);
    b->translucent = v3_scale(v3_min(color, v3_all(1.0f)), light * share);
    b->translucent_chance = v3_mean(b->translucent);
    return light * (1.0f - share);
}
