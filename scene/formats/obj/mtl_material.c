// Turns MTL's Phong parameters into the metallic-roughness model. docs/formats.md lists the rules.
#include "scene/formats/obj/mtl.h"

#include "scene/formats/image_traits.h"
#include "scene/formats/parts.h"

static bool has_map(const mtl_entry *entry, texture_slot slot) {
    return entry->maps[slot].image != NO_INDEX;
}

static float number_or(const mtl_entry *entry, mtl_key key, float otherwise) {
    return entry->has[key] ? v3_mean(entry->values[key]) : otherwise;
}

static float fraction_or(const mtl_entry *entry, mtl_key key, float otherwise) {
    return entry->has[key] ? minf(entry->values[key].x, 1.0f) : otherwise;
}

// Exporters leave a colour black or out where a map takes its place.
static vec3 mapped_color(const mtl_entry *entry, mtl_key key, texture_slot slot, vec3 otherwise) {
    if (has_map(entry, slot) && v3_largest(entry->values[key]) == 0.0f)
        return v3_all(1.0f);
    return entry->has[key] ? entry->values[key] : otherwise;
}

// Likewise; and Blender writes a value that its map replaces.
static float mapped_fraction(const mtl_entry *entry, mtl_key key, texture_slot slot,
                             float otherwise) {
    if (has_map(entry, slot) && (entry->values[key].x == 0.0f || entry->is_from_blender))
        return 1.0f;
    return fraction_or(entry, key, otherwise);
}

// The colour at full brightness; white for black.
static vec3 hue_of(vec3 color) {
    float largest = v3_largest(color);
    return largest > 1e-9f ? v3(color.x / largest, color.y / largest, color.z / largest)
                           : v3_all(1.0f);
}

static int illumination_mode(const mtl_entry *entry) {
    return entry->has[MTL_ILLUM] ? (int)minf(entry->values[MTL_ILLUM].x, 100.0f) : 2;
}

bool mtl_has_inverted_tr(const mtl_entry *entry) {
    int mode = illumination_mode(entry);
    return !entry->has[MTL_D] && number_or(entry, MTL_TR, 0.0f) >= 1.0f && mode <= 2;
}

static float roughness_from_exponent(const mtl_entry *entry) {
    float exponent = minf(entry->values[MTL_NS].x, 1000.0f);
    if (entry->is_from_blender)
        return 1.0f - sqrtf(exponent / 1000.0f);
    // The top of the scale stands for a polished surface.
    return exponent == 1000.0f ? 0.0f : roughness_of_phong(exponent);
}

// Maya writes mode 4 for every material, so that mode needs more evidence.
static bool is_glass(const mtl_entry *entry, const material *m) {
    int mode = illumination_mode(entry);
    bool lets_light_in = m->opacity < 1.0f || number_or(entry, MTL_TF, 1.0f) < 0.999f ||
                         v3_largest(m->color) == 0.0f;
    return mode == 6 || mode == 7 ||
           (mode == 4 && number_or(entry, MTL_NI, 1.0f) > 1.01f && lets_light_in);
}

static void apply_illumination_mode(const mtl_entry *entry, vec3 reflection, material *m) {
    int mode = illumination_mode(entry);
    if (entry->is_from_blender) {
        m->metallic = mode == 3 || mode == 6 ? fraction_or(entry, MTL_KA, 1.0f) : 0.0f;
        m->transmission = fraction_or(entry, MTL_TF, 0.0f);
    } else if (is_glass(entry, m)) {
        // Exporters disagree on whether Tf is what passes or what is stopped: take its hue alone.
        m->color = hue_of(entry->values[MTL_TF]);
        m->transmission = m->specular = m->opacity = 1.0f;
        m->specular_color = v3_all(1.0f);
        m->roughness = 0.0f;
    } else if ((mode == 3 || mode == 5 || mode == 8) && m->specular > 0.0f) {
        // This much metal keeps the file's balance between mirrored and diffuse light.
        m->metallic = v3_largest(reflection) / (v3_largest(reflection) + v3_largest(m->color));
        m->color = v3_min(v3_add(m->color, reflection), v3_all(1.0f));
        m->roughness = 0.0f;
    }
}

static material convert_values(const mtl_entry *entry) {
    material m = material_default();
    m.color = v3_min(mapped_color(entry, MTL_KD, TEXTURE_COLOR, m.color), v3_all(1.0f));
    m.emission = mapped_color(entry, MTL_KE, TEXTURE_EMISSION, m.emission);
    float transparency = mtl_has_inverted_tr(entry) ? 0.0f : fraction_or(entry, MTL_TR, 0.0f);
    m.opacity = fraction_or(entry, MTL_D, 1.0f - transparency);
    if (entry->values[MTL_NI].x > 1.01f) // exporters write 0 or 1 for "not set"
        m.ior = minf(entry->values[MTL_NI].x, 10.0f);
    if (entry->has[MTL_NS])
        m.roughness = roughness_from_exponent(entry);

    bool is_pbr = entry->has[MTL_PR] || entry->has[MTL_PM] || has_map(entry, TEXTURE_ROUGHNESS) ||
                  has_map(entry, TEXTURE_METALLIC);
    vec3 reflection =
        mapped_color(entry, MTL_KS, TEXTURE_SPECULAR_COLOR, v3_all(is_pbr ? 0.5f : 0.0f));
    // Exporters write a Ks of 0.5 for an ordinary dielectric. Modes 0 and 1 have no highlight.
    if (illumination_mode(entry) >= 2 || is_pbr)
        m.specular = minf(2.0f * v3_largest(reflection), 1.0f);
    m.specular_color = hue_of(reflection);
    if (!entry->has[MTL_PM] || entry->is_from_blender || is_glass(entry, &m))
        apply_illumination_mode(entry, reflection, &m);

    m.roughness = mapped_fraction(entry, MTL_PR, TEXTURE_ROUGHNESS, m.roughness);
    m.metallic = mapped_fraction(entry, MTL_PM, TEXTURE_METALLIC, m.metallic);
    m.clearcoat = mapped_fraction(entry, MTL_PC, TEXTURE_CLEARCOAT, 0.0f);
    m.clearcoat_roughness = mapped_fraction(entry, MTL_PCR, TEXTURE_CLEARCOAT_ROUGHNESS, 0.0f);
    return m;
}

bool mtl_is_glass(const mtl_entry *entry) {
    return convert_values(entry).transmission > 0.0f;
}

static image_traits examine_map(const mtl_entry *entry, texture_slot slot, const model *loaded) {
    return has_map(entry, slot) ? image_examine(&loaded->images.items[entry->maps[slot].image])
                                : (image_traits){0};
}

bool mtl_convert(mtl_entry entry, model *loaded, material *converted) {
    *converted = convert_values(&entry);
    texture *maps = entry.maps;
    if (examine_map(&entry, TEXTURE_BUMP, loaded).is_normal_map) {
        if (!has_map(&entry, TEXTURE_NORMAL))
            maps[TEXTURE_NORMAL] = maps[TEXTURE_BUMP];
        maps[TEXTURE_BUMP].image = NO_INDEX;
    }
    if (maps[TEXTURE_OPACITY].channel == MTL_ANY_CHANNEL &&
        examine_map(&entry, TEXTURE_OPACITY, loaded).has_alpha)
        maps[TEXTURE_OPACITY].channel = ALPHA_CHANNEL;

    for (texture_slot slot = 0; slot < TEXTURE_SLOT_COUNT; slot++) {
        if (!has_map(&entry, slot))
            continue;
        if (maps[slot].channel == MTL_ANY_CHANNEL)
            maps[slot].channel = 0;
        converted->textures[slot] = loaded->textures.count;
        if (!ARRAY_PUSH(loaded->textures, maps[slot]))
            return false;
    }
    return has_map(&entry, TEXTURE_OPACITY) || material_cut_out_by_color(converted, loaded);
}
