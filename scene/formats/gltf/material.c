#include "scene/formats/gltf/material.h"

#include "scene/formats/gltf/accessor.h"
#include "scene/formats/gltf/extras.h"

static const texture_use color_map = {.srgb = true}, vector_map = {0};
static const texture_use red = {.channel = 0}, green = {.channel = 1}, blue = {.channel = 2},
                         alpha = {.channel = 3};

static float read_within(gltf_value parent, const char *key, double fallback, float least,
                         float most) {
    return clampf((float)gltf_number(parent, key, fallback), least, most);
}

static float read_fraction(gltf_value parent, const char *key, double fallback) {
    return read_within(parent, key, fallback, 0.0f, 1.0f);
}

static void read_base_color(gltf_value source, gltf_value workflow, const char *factor_key,
                            const char *texture_key, material *m) {
    m->color = v3_min(gltf_color(workflow, factor_key, 1.0f), v3_all(1.0f));
    m->textures[TEXTURE_COLOR] = gltf_add_texture(workflow, texture_key, color_map);

    const char *mode = gltf_text(source, "alphaMode", "OPAQUE");
    if (strcmp(mode, "MASK") == 0)
        m->alpha_cutoff = maxf((float)gltf_number(source, "alphaCutoff", 0.5), 0.0f);
    if (m->alpha_cutoff == 0.0f && strcmp(mode, "BLEND") != 0)
        return;
    double rgba[4] = {1, 1, 1, 1};
    gltf_numbers(workflow, factor_key, 4, rgba);
    m->opacity = clampf((float)rgba[3], 0.0f, 1.0f);
    m->textures[TEXTURE_OPACITY] = gltf_add_texture(workflow, texture_key, alpha);
}

static void read_metallic_roughness(gltf_value source, gltf_value pbr, material *m) {
    m->metallic = read_fraction(pbr, "metallicFactor", 1);
    m->roughness = read_fraction(pbr, "roughnessFactor", 1);
    m->textures[TEXTURE_METALLIC] = gltf_add_texture(pbr, "metallicRoughnessTexture", blue);
    m->textures[TEXTURE_ROUGHNESS] = gltf_add_texture(pbr, "metallicRoughnessTexture", green);

    m->ior =
        maxf((float)gltf_number(gltf_extension(source, "KHR_materials_ior"), "ior", 1.5), 0.0f);
    gltf_value specular = gltf_extension(source, "KHR_materials_specular");
    m->specular = read_fraction(specular, "specularFactor", 1);
    m->specular_color = gltf_color(specular, "specularColorFactor", 1.0f);
    m->textures[TEXTURE_SPECULAR] = gltf_add_texture(specular, "specularTexture", alpha);
    m->textures[TEXTURE_SPECULAR_COLOR] =
        gltf_add_texture(specular, "specularColorTexture", color_map);
}

// This older workflow gives the reflectance head-on as a colour. A dielectric reflects the same
// once its tint makes up for the 4% that an ior of 1.5 reflects.
static void read_specular_glossiness(gltf_value workflow, material *m) {
    m->specular = 1.0f;
    m->specular_color =
        v3_scale(v3_min(gltf_color(workflow, "specularFactor", 1.0f), v3_all(1.0f)), 1 / 0.04f);
    float glossiness = read_fraction(workflow, "glossinessFactor", 1);
    const char *key = "specularGlossinessTexture";
    m->textures[TEXTURE_SPECULAR_COLOR] =
        gltf_add_texture(workflow, key, (texture_use){.srgb = true, .glossiness = glossiness});
    if (glossiness > 0.0f)
        m->textures[TEXTURE_ROUGHNESS] =
            gltf_add_texture(workflow, key, (texture_use){.channel = 3, .glossiness = glossiness});
    m->roughness = m->textures[TEXTURE_ROUGHNESS] == NO_INDEX ? 1.0f - glossiness : 1.0f;
}

static void read_emission(gltf_value source, material *m) {
    gltf_value extension = gltf_extension(source, "KHR_materials_emissive_strength");
    float strength = maxf((float)gltf_number(extension, "emissiveStrength", 1), 0.0f);
    m->emission = v3_scale(gltf_color(source, "emissiveFactor", 0.0f), strength);
    if (!v3_is_finite(m->emission))
        gltf_fail(source, "the emission is not finite");
    if (v3_largest(m->emission) > 0.0f)
        m->textures[TEXTURE_EMISSION] = gltf_add_texture(source, "emissiveTexture", color_map);
    // Without the map that says where, the whole surface would glow.
    if (m->textures[TEXTURE_EMISSION] == NO_INDEX && gltf_object(source, "emissiveTexture").json)
        m->emission = v3_all(0.0f);
}

// Rays measure a volume for themselves, so its thickness only tells whether there is one.
static void read_volume(gltf_value source, material *m) {
    gltf_value volume = gltf_extension(source, "KHR_materials_volume");
    if (gltf_number(volume, "thicknessFactor", 0) <= 0) {
        m->flags |= MATERIAL_THIN;
        return;
    }
    m->attenuation_color = v3_min(gltf_color(volume, "attenuationColor", 1.0f), v3_all(1.0f));
    m->attenuation_distance = maxf((float)gltf_number(volume, "attenuationDistance", 0), 0.0f);
}

static void read_transmission(gltf_value source, material *m) {
    gltf_value extension = gltf_extension(source, "KHR_materials_transmission");
    m->transmission = read_fraction(extension, "transmissionFactor", 0);
    if (m->transmission == 0.0f)
        return;
    m->textures[TEXTURE_TRANSMISSION] = gltf_add_texture(extension, "transmissionTexture", red);
    read_volume(source, m);
}

static void read_clearcoat(gltf_value source, material *m) {
    gltf_value coat = gltf_extension(source, "KHR_materials_clearcoat");
    m->clearcoat = read_fraction(coat, "clearcoatFactor", 0);
    m->clearcoat_roughness = read_fraction(coat, "clearcoatRoughnessFactor", 0);
    m->textures[TEXTURE_CLEARCOAT] = gltf_add_texture(coat, "clearcoatTexture", red);
    m->textures[TEXTURE_CLEARCOAT_ROUGHNESS] =
        gltf_add_texture(coat, "clearcoatRoughnessTexture", green);
    m->textures[TEXTURE_CLEARCOAT_NORMAL] =
        gltf_add_texture(coat, "clearcoatNormalTexture", vector_map);
}

// With no JSON this gives glTF's default material. Occlusion maps are not read: they stand in for
// shadows that a path tracer finds for itself.
static material read_material(gltf_value source) {
    material m = material_default();
    gltf_value pbr = gltf_object(source, "pbrMetallicRoughness");
    gltf_value glossy = gltf_extension(source, "KHR_materials_pbrSpecularGlossiness");
    if (glossy.json)
        read_base_color(source, glossy, "diffuseFactor", "diffuseTexture", &m);
    else
        read_base_color(source, pbr, "baseColorFactor", "baseColorTexture", &m);

    if (gltf_extension(source, "KHR_materials_unlit").json) {
        m.flags |= MATERIAL_UNLIT;
    } else {
        if (glossy.json)
            read_specular_glossiness(glossy, &m);
        else
            read_metallic_roughness(source, pbr, &m);
        m.textures[TEXTURE_NORMAL] = gltf_add_texture(source, "normalTexture", vector_map);
        read_emission(source, &m);
        read_transmission(source, &m);
        read_clearcoat(source, &m);
    }
    bool is_double_sided = gltf_flag(source, "doubleSided");
    const json_t *single_sided = gltf_own_extra(source.json, "single_sided");
    if (is_double_sided)
        m.flags |= MATERIAL_EMITS_BOTH_SIDES;
    if (json_is_boolean(single_sided) ? json_is_true(single_sided)
                                      : !is_double_sided && m.transmission == 0.0f)
        m.flags |= MATERIAL_SINGLE_SIDED;
    return m;
}

// Vertex alpha counts only on a surface that has cut-outs, so it is given an invisible one.
static void enable_vertex_alpha(gltf_value source, gltf_value primitive, material *m) {
    if (!material_has_cutouts(m) && strcmp(gltf_text(source, "alphaMode", ""), "BLEND") == 0 &&
        gltf_open_accessor(gltf_object(primitive, "attributes"), "COLOR_0", 3, 4).width == 4)
        m->opacity = nextafterf(1.0f, 0.0f);
}

uint32_t gltf_find_material(gltf_value primitive, gltf_value holder) {
    gltf *file = primitive.file;
    gltf_value source = gltf_follow(holder, "material", "materials");
    uint32_t *known = &file->materials[source.json ? source.index + 1 : 0];
    if (!*known) {
        model_material added = {gltf_copy_name(source), read_material(source)};
        if (!gltf_allocated(file, ARRAY_PUSH(file->out->materials, added))) {
            free(added.name);
            return NO_INDEX;
        }
        *known = file->out->materials.count;
    }
    enable_vertex_alpha(source, primitive, &file->out->materials.items[*known - 1].values);
    return *known - 1;
}

static void read_sheen(gltf_value source, material *m) {
    gltf_value sheen = gltf_extension(source, "KHR_materials_sheen");
    m->sheen_color = v3_min(gltf_color(sheen, "sheenColorFactor", 0.0f), v3_all(1.0f));
    m->sheen_roughness = read_fraction(sheen, "sheenRoughnessFactor", 0);
    m->textures[TEXTURE_SHEEN_COLOR] = gltf_add_texture(sheen, "sheenColorTexture", color_map);
    m->textures[TEXTURE_SHEEN_ROUGHNESS] = gltf_add_texture(sheen, "sheenRoughnessTexture", alpha);
}

static void read_anisotropy(gltf_value source, material *m) {
    gltf_value brush = gltf_extension(source, "KHR_materials_anisotropy");
    m->anisotropy = read_fraction(brush, "anisotropyStrength", 0);
    m->anisotropy_rotation =
        (float)fmod(gltf_number(brush, "anisotropyRotation", 0) / radians(1), 360);
    m->textures[TEXTURE_ANISOTROPY] = gltf_add_texture(brush, "anisotropyTexture", vector_map);
}

static void read_iridescence(gltf_value source, material *m) {
    gltf_value film = gltf_extension(source, "KHR_materials_iridescence");
    m->iridescence = read_fraction(film, "iridescenceFactor", 0);
    m->iridescence_ior = read_within(film, "iridescenceIor", 1.3, 1.0f, MAX_FILM_IOR);
    m->iridescence_thickness_min =
        read_within(film, "iridescenceThicknessMinimum", 100, 0.0f, MAX_FILM_THICKNESS);
    m->iridescence_thickness =
        read_within(film, "iridescenceThicknessMaximum", 400, 0.0f, MAX_FILM_THICKNESS);
    m->textures[TEXTURE_IRIDESCENCE] = gltf_add_texture(film, "iridescenceTexture", red);
    m->textures[TEXTURE_IRIDESCENCE_THICKNESS] =
        gltf_add_texture(film, "iridescenceThicknessTexture", green);
}

static void read_diffuse_transmission(gltf_value source, material *m) {
    gltf_value extension = gltf_extension(source, "KHR_materials_diffuse_transmission");
    m->diffuse_transmission = read_fraction(extension, "diffuseTransmissionFactor", 0);
    m->diffuse_transmission_color =
        v3_min(gltf_color(extension, "diffuseTransmissionColorFactor", 1.0f), v3_all(1.0f));
    m->textures[TEXTURE_DIFFUSE_TRANSMISSION] =
        gltf_add_texture(extension, "diffuseTransmissionTexture", alpha);
    m->textures[TEXTURE_DIFFUSE_TRANSMISSION_COLOR] =
        gltf_add_texture(extension, "diffuseTransmissionColorTexture", color_map);
    if (m->diffuse_transmission > 0.0f)
        read_volume(source, m);
}

void gltf_extend_materials(gltf *file) {
    for (uint32_t i = 0; i < gltf_list_count(file, "materials") && !file->failed; i++) {
        uint32_t known = file->materials[i + 1];
        material *m = known ? &file->out->materials.items[known - 1].values : NULL;
        if (!m || (m->flags & MATERIAL_UNLIT))
            continue;
        gltf_value source = gltf_item(file, "materials", i);
        read_sheen(source, m);
        read_anisotropy(source, m);
        read_iridescence(source, m);
        read_diffuse_transmission(source, m);
        m->dispersion = read_within(gltf_extension(source, "KHR_materials_dispersion"),
                                    "dispersion", 0, 0.0f, MAX_DISPERSION);
    }
}
