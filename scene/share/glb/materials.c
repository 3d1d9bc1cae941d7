// The other way round from scene/formats/gltf/material.c.
#include "device/data/glass.h"
#include "scene/share/glb/parts.h"
#include "scene/share/glb/textures.h"

typedef struct material_writer {
    glb *g;
    const material *m;
    json_t *out;
    const char *user; // as warnings name it
} material_writer;

static const texture *map_in(const material_writer *w, texture_slot slot) {
    uint32_t index = w->m->textures[slot];
    return index == NO_INDEX ? NULL : &w->g->s->textures.items[index];
}

static channel_source channel_of(const material_writer *w, texture_slot slot, bool is_read) {
    const texture *map = map_in(w, slot);
    return (channel_source){map, map ? map->channel : 0, is_read};
}

static texture_recipe rgb_of(const material_writer *w, texture_slot slot, bool srgb) {
    texture_recipe recipe = {.srgb = srgb};
    for (uint8_t i = 0; i < 3; i++)
        recipe.channels[i] = (channel_source){map_in(w, slot), i, true};
    return recipe;
}

// A factor, and the texture in whose `channel` glTF looks for it.
static void set_fraction(const material_writer *w, json_t *owner, const char *stem, float value,
                         texture_slot slot, int channel) {
    texture_recipe recipe = {0};
    recipe.channels[channel] = channel_of(w, slot, true);
    glb_set(w->g, owner, glb_key_of("%sFactor", stem).text, json_real(value));
    glb_set_texture(w->g, owner, glb_key_of("%sTexture", stem).text, recipe, w->user);
}

static void set_color(const material_writer *w, json_t *owner, const char *stem, vec3 value,
                      texture_slot slot) {
    glb_set(w->g, owner, glb_key_of("%sFactor", stem).text, json_of_vec3(value));
    glb_set_texture(w->g, owner, glb_key_of("%sTexture", stem).text, rgb_of(w, slot, true),
                    w->user);
}

static void set_normals(const material_writer *w, json_t *owner, const char *key,
                        texture_slot slot) {
    json_t *info = glb_set_texture(w->g, owner, key, rgb_of(w, slot, false), w->user);
    if (info)
        glb_set(w->g, info, "scale", json_real(map_in(w, slot)->strength));
}

static void set_base(const material_writer *w) {
    const material *m = w->m;
    json_t *pbr = glb_object(w->g, w->out, "pbrMetallicRoughness");
    texture_recipe color = rgb_of(w, TEXTURE_COLOR, true);
    color.channels[3] = channel_of(w, TEXTURE_OPACITY, material_has_cutouts(m));
    glb_set(w->g, pbr, "baseColorFactor",
            json_of_doubles((double[]){minf(m->color.x, 1.0f), minf(m->color.y, 1.0f),
                                       minf(m->color.z, 1.0f), m->opacity},
                            4));
    glb_set_texture(w->g, pbr, "baseColorTexture", color, w->user);
    if (material_has_cutouts(m))
        glb_set_text(w->g, w->out, "alphaMode", m->alpha_cutoff > 0.0f ? "MASK" : "BLEND");
    if (m->alpha_cutoff > 0.0f)
        glb_set(w->g, w->out, "alphaCutoff", json_real(m->alpha_cutoff));

    texture_recipe finish = {
        .channels = {[1] = channel_of(w, TEXTURE_ROUGHNESS, m->roughness > 0.0f),
                     [2] = channel_of(w, TEXTURE_METALLIC, m->metallic > 0.0f)}};
    glb_set(w->g, pbr, "metallicFactor", json_real(m->metallic));
    glb_set(w->g, pbr, "roughnessFactor", json_real(m->roughness));
    glb_set_texture(w->g, pbr, "metallicRoughnessTexture", finish, w->user);
}

static void set_relief(const material_writer *w) {
    const texture *bump = map_in(w, TEXTURE_BUMP);
    set_normals(w, w->out, "normalTexture", TEXTURE_NORMAL);
    if (bump && map_in(w, TEXTURE_NORMAL)) {
        warn(w->g->warnings, "%s: its bump map is left out, and its normal map is kept", w->user);
    } else if (bump) {
        glb_set_bump_as_normals(w->g, w->out, "normalTexture", bump, w->user);
        warn(w->g->warnings,
             "%s: its bump map becomes a normal map, which differs where the image is stretched",
             w->user);
    }
}

static void set_reflection(const material_writer *w) {
    const material *m = w->m;
    if (m->ior != 1.5f)
        glb_set(w->g, glb_extension(w->g, w->out, "KHR_materials_ior"), "ior", json_real(m->ior));
    if (m->ior > 0.0f && m->ior < 1.0f)
        warn(w->g->warnings, "%s: glTF allows no \"ior\" below 1, so other programs may refuse it",
             w->user);
    if (m->specular == 1.0f && v3_equal(m->specular_color, v3_all(1.0f)) &&
        !map_in(w, TEXTURE_SPECULAR) && !map_in(w, TEXTURE_SPECULAR_COLOR))
        return;
    json_t *specular = glb_extension(w->g, w->out, "KHR_materials_specular");
    set_fraction(w, specular, "specular", m->specular, TEXTURE_SPECULAR, 3);
    set_color(w, specular, "specularColor", m->specular_color, TEXTURE_SPECULAR_COLOR);
}

static void set_emission(const material_writer *w) {
    texture_recipe recipe = rgb_of(w, TEXTURE_EMISSION, true);
    recipe.peak = glb_texture_peak(w->g, map_in(w, TEXTURE_EMISSION));
    vec3 emission = v3_min(v3_scale(w->m->emission, recipe.peak), v3_all((float)MAX_MAGNITUDE));
    float strength = maxf(v3_largest(emission), 1.0f);
    glb_set(w->g, w->out, "emissiveFactor",
            json_of_vec3(v3(emission.x / strength, emission.y / strength, emission.z / strength)));
    glb_set_texture(w->g, w->out, "emissiveTexture", recipe, w->user);
    if (strength > 1.0f)
        glb_set(w->g, glb_extension(w->g, w->out, "KHR_materials_emissive_strength"),
                "emissiveStrength", json_real(strength));
}

// To a path tracer, a thickness only tells that there is a volume.
static void set_volume(const material_writer *w) {
    const material *m = w->m;
    json_t *volume = glb_extension(w->g, w->out, "KHR_materials_volume");
    glb_set(w->g, volume, "thicknessFactor", json_real(1));
    if (m->attenuation_distance > 0.0f) {
        glb_set(w->g, volume, "attenuationColor", json_of_vec3(m->attenuation_color));
        glb_set(w->g, volume, "attenuationDistance", json_real(m->attenuation_distance));
    }
    if (m->dispersion > 0.0f)
        glb_set(w->g, glb_extension(w->g, w->out, "KHR_materials_dispersion"), "dispersion",
                json_real(m->dispersion));
}

static void set_transmission(const material_writer *w) {
    const material *m = w->m;
    if (m->transmission > 0.0f)
        set_fraction(w, glb_extension(w->g, w->out, "KHR_materials_transmission"), "transmission",
                     m->transmission, TEXTURE_TRANSMISSION, 0);
    if (m->diffuse_transmission > 0.0f) {
        json_t *diffuse = glb_extension(w->g, w->out, "KHR_materials_diffuse_transmission");
        set_fraction(w, diffuse, "diffuseTransmission", m->diffuse_transmission,
                     TEXTURE_DIFFUSE_TRANSMISSION, 3);
        set_color(w, diffuse, "diffuseTransmissionColor", m->diffuse_transmission_color,
                  TEXTURE_DIFFUSE_TRANSMISSION_COLOR);
    }
    material rendered = material_for_kernels(*m);
    if (material_is_solid_glass(&rendered))
        set_volume(w);
}

static void set_sheen(const material_writer *w) {
    json_t *sheen = glb_extension(w->g, w->out, "KHR_materials_sheen");
    set_color(w, sheen, "sheenColor", w->m->sheen_color, TEXTURE_SHEEN_COLOR);
    set_fraction(w, sheen, "sheenRoughness", w->m->sheen_roughness, TEXTURE_SHEEN_ROUGHNESS, 3);
}

static void set_anisotropy(const material_writer *w) {
    json_t *brush = glb_extension(w->g, w->out, "KHR_materials_anisotropy");
    glb_set(w->g, brush, "anisotropyStrength", json_real(w->m->anisotropy));
    glb_set(w->g, brush, "anisotropyRotation", json_real(radians(w->m->anisotropy_rotation)));
    glb_set_texture(w->g, brush, "anisotropyTexture", rgb_of(w, TEXTURE_ANISOTROPY, false),
                    w->user);
}

static void set_iridescence(const material_writer *w) {
    const material *m = w->m;
    json_t *film = glb_extension(w->g, w->out, "KHR_materials_iridescence");
    set_fraction(w, film, "iridescence", m->iridescence, TEXTURE_IRIDESCENCE, 0);
    glb_set(w->g, film, "iridescenceIor", json_real(m->iridescence_ior));
    glb_set(w->g, film, "iridescenceThicknessMinimum", json_real(m->iridescence_thickness_min));
    glb_set(w->g, film, "iridescenceThicknessMaximum", json_real(m->iridescence_thickness));
    texture_recipe thickness = {.channels[1] = channel_of(w, TEXTURE_IRIDESCENCE_THICKNESS, true)};
    glb_set_texture(w->g, film, "iridescenceThicknessTexture", thickness, w->user);
}

static void set_clearcoat(const material_writer *w) {
    json_t *coat = glb_extension(w->g, w->out, "KHR_materials_clearcoat");
    set_fraction(w, coat, "clearcoat", w->m->clearcoat, TEXTURE_CLEARCOAT, 0);
    set_fraction(w, coat, "clearcoatRoughness", w->m->clearcoat_roughness,
                 TEXTURE_CLEARCOAT_ROUGHNESS, 1);
    set_normals(w, coat, "clearcoatNormalTexture", TEXTURE_CLEARCOAT_NORMAL);
}

// In glTF one flag says both whether the back shows and whether it glows. The light matters more.
static void set_sides(const material_writer *w, bool emits, bool transmits) {
    bool hides_back = w->m->flags & MATERIAL_SINGLE_SIDED;
    bool is_double_sided = emits ? w->m->flags & MATERIAL_EMITS_BOTH_SIDES : !hides_back;
    if (is_double_sided)
        glb_set(w->g, w->out, "doubleSided", json_true());
    if (hides_back != (!is_double_sided && !transmits))
        glb_set(w->g, glb_own_extras(w->g, w->out), "single_sided", json_boolean(hides_back));
}

static void describe(const material_writer *w) {
    const material *m = w->m;
    set_base(w);
    if (m->flags & MATERIAL_UNLIT) {
        glb_extension(w->g, w->out, "KHR_materials_unlit");
        set_sides(w, false, false);
        return;
    }
    set_relief(w);
    set_reflection(w);
    if (v3_largest(m->emission) > 0.0f)
        set_emission(w);
    set_transmission(w);
    if (m->clearcoat > 0.0f)
        set_clearcoat(w);
    if (v3_largest(m->sheen_color) > 0.0f)
        set_sheen(w);
    if (m->anisotropy > 0.0f)
        set_anisotropy(w);
    if (m->iridescence > 0.0f)
        set_iridescence(w);
    set_sides(w, v3_largest(m->emission) > 0.0f, m->transmission > 0.0f);
}

// Objects that make the same changes to a model's material each have a copy, but here share one,
// and so their meshes too.
uint32_t glb_add_material(glb *g, uint32_t index) {
    glb_key key = glb_key_of("material %u", index);
    if (glb_recall(g, key) != NO_INDEX)
        return glb_recall(g, key);
    scene_material plain = {"default", .values = material_default()};
    const scene_material *source = index == NO_INDEX ? &plain : &g->s->materials.items[index];
    material_writer w = {g, &source->values, json_object(), NULL};
    glb_key user = glb_key_of("material \"%.100s\"", source->name);
    w.user = user.text;
    glb_set_text(g, w.out, "name", source->name);
    describe(&w);
    return glb_remember(g, key, glb_append_unique(g, g->root, "materials", w.out));
}

// Variants of one name are one variant, whichever models they come from.
static uint32_t add_variant(glb *g, const char *name) {
    json_t *all = glb_extension(g, g->root, "KHR_materials_variants"), *added = json_object();
    glb_set_text(g, added, "name", name);
    return glb_append_unique(g, all, "variants", added);
}

// The primitive's own material is the one on show, so even the variants that leave a part as it is
// need a mapping.
void glb_set_variants(glb *g, json_t *primitive, const scene_object *object,
                      const model_part *part) {
    const variant_set *variants = scene_object_variants(g->s, object);
    json_t *extension = glb_extension(g, primitive, "KHR_materials_variants");
    scene_object varied = *object;
    for (varied.variant = 0; varied.variant < variants->names.count; varied.variant++) {
        json_int_t shown = glb_add_material(g, scene_part_material(g->s, &varied, part));
        json_int_t variant = add_variant(g, scene_object_variant(g->s, &varied));
        glb_append(g, extension, "mappings",
                   json_pack("{sI s[I]}", "material", shown, "variants", variant));
    }
}
