#include "scene/formats/assimp/convert.h"
#include "scene/formats/image_traits.h"
#include "scene/formats/parts.h"
#include "scene/util/paths.h"

typedef struct map_kind {
    enum aiTextureType type;
    texture_slot slot;
} map_kind;

// Of two for one slot, the first that the material has is taken.
static const map_kind map_kinds[] = {
    {aiTextureType_BASE_COLOR, TEXTURE_COLOR},
    {aiTextureType_DIFFUSE, TEXTURE_COLOR},
    {aiTextureType_OPACITY, TEXTURE_OPACITY},
    {aiTextureType_METALNESS, TEXTURE_METALLIC},
    {aiTextureType_DIFFUSE_ROUGHNESS, TEXTURE_ROUGHNESS},
    {aiTextureType_EMISSION_COLOR, TEXTURE_EMISSION},
    {aiTextureType_EMISSIVE, TEXTURE_EMISSION},
    {aiTextureType_SPECULAR, TEXTURE_SPECULAR},
    {aiTextureType_NORMALS, TEXTURE_NORMAL},
    {aiTextureType_NORMAL_CAMERA, TEXTURE_NORMAL},
    {aiTextureType_HEIGHT, TEXTURE_BUMP},
};

// `key`, `type` and `index` are what an AI_MATKEY macro expands to.
static float get_number(const conversion *c, const struct aiMaterial *source, const char *key,
                        unsigned type, unsigned index, float fallback) {
    float value;
    unsigned count = 1;
    aiReturn found = c->library->aiGetMaterialFloatArray(source, key, type, index, &value, &count);
    return found == aiReturn_SUCCESS && isfinite(value) ? value : fallback;
}

static vec3 get_color(const conversion *c, const struct aiMaterial *source, const char *key,
                      unsigned type, unsigned index, vec3 fallback) {
    struct aiColor4D found;
    if (c->library->aiGetMaterialColor(source, key, type, index, &found) != aiReturn_SUCCESS)
        return fallback;
    vec3 color = v3(found.r, found.g, found.b);
    return v3_is_finite(color) ? v3_max(color, v3_all(0.0f)) : fallback;
}

static const char *file_name(const char *path) {
    for (const char *step; (step = strpbrk(path, "/\\"));)
        path = step + 1;
    return path;
}

// Those that are files, and not raw pixels.
static bool index_embedded(conversion *c) {
    for (unsigned i = 0; i < c->source->mNumTextures; i++) {
        const struct aiTexture *embedded = c->source->mTextures[i];
        set_key key = key_of_name(span_of(file_name(embedded->mFilename.data)));
        if (embedded->mHeight == 0 && key_set_is_new(&c->embedded_names, key) &&
            (!ARRAY_PUSH(c->embedded, i) || c->embedded.count != c->embedded_names.keys.count))
            return FAIL_OUT_OF_MEMORY(c->why);
    }
    return true;
}

// An embedded image goes by "*" and its index, or by the name of the file that it came from.
static const struct aiTexture *find_embedded(const conversion *c, const char *name) {
    uint32_t named = key_set_find(&c->embedded_names, key_of_name(span_of(file_name(name))));
    size_t index = name[0] == '*'      ? strtoul(name + 1, NULL, 10)
                   : named != NO_INDEX ? c->embedded.items[named]
                                       : SIZE_MAX;
    bool is_file = index < c->source->mNumTextures && c->source->mTextures[index]->mHeight == 0;
    return is_file ? c->source->mTextures[index] : NULL;
}

// Gives NO_INDEX, and a warning, for a file that is missing.
static bool queue_image(conversion *c, char *name, uint32_t *index) {
    const struct aiTexture *embedded = find_embedded(c, name);
    if (!embedded)
        return texture_files_add(&c->images, c->path, span_of(name), index, c->out, c->why);
    *index = texture_files_insert(
        &c->images,
        (texture_file){.path = name, .bytes = embedded->pcData, .size = embedded->mWidth});
    return *index != NO_INDEX || FAIL_OUT_OF_MEMORY(c->why);
}

static uint8_t convert_wrap(enum aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Wrap     ? WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                             : WRAP_CLAMP;
}

// Assimp's transform scales and then moves UVs whose v points up; ours points down.
static void read_uv_transform(const conversion *c, const struct aiMaterial *source,
                              enum aiTextureType type, texture *map) {
    float t[5] = {0, 0, 1, 1, 0}; // as in aiUVTransform: offset, scale, rotation
    unsigned count = COUNT_OF(t);
    c->library->aiGetMaterialFloatArray(source, AI_MATKEY_UVTRANSFORM(type, 0), t, &count);
    if (t[4] != 0.0f)
        warn(&c->out->warnings, "%s: the rotation of a texture is ignored", c->path);
    const float rows[2][3] = {{t[2], 0, t[0]}, {0, t[3], 1 - t[3] - t[1]}};
    if (isfinite(t[0] + t[1] + t[2] + t[3]))
        memcpy(map->uv_transform, rows, sizeof rows);
}

static bool add_texture(conversion *c, const struct aiMaterial *source, map_kind kind,
                        material *m) {
    struct aiString name;
    unsigned uv_set = 0;
    enum aiTextureMapMode wraps[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (m->textures[kind.slot] != NO_INDEX ||
        c->library->aiGetMaterialTexture(source, kind.type, 0, &name, NULL, &uv_set, NULL, NULL,
                                         wraps, NULL) != aiReturn_SUCCESS)
        return true;
    texture map = texture_default(NO_INDEX);
    if (!queue_image(c, name.data, &map.image))
        return false;
    if (map.image == NO_INDEX)
        return true;
    map.uv_set = uv_set == 1;
    map.wrap_u = convert_wrap(wraps[0]);
    map.wrap_v = convert_wrap(wraps[1]);
    map.srgb = kind.slot == TEXTURE_COLOR || kind.slot == TEXTURE_EMISSION;
    read_uv_transform(c, source, kind.type, &map);
    m->textures[kind.slot] = c->out->textures.count;
    return ARRAY_PUSH(c->out->textures, map) || FAIL_OUT_OF_MEMORY(c->why);
}

// FBX has no keys for Blender's own material, so Blender borrows Phong's: the shininess map is
// roughness, and the reflection factor is metallic.
static bool is_from_blender(const conversion *c) {
    const struct aiMetadataEntry *maker = find_metadata(c, "SourceAsset_Generator");
    return path_has_extension(c->path, ".fbx") && maker && maker->mType == AI_AISTRING &&
           strstr(((const struct aiString *)maker->mData)->data, "Blender");
}

static bool add_shininess_map(conversion *c, const struct aiMaterial *source, material *m) {
    if (is_from_blender(c))
        return add_texture(c, source, (map_kind){aiTextureType_SHININESS, TEXTURE_ROUGHNESS}, m);
    struct aiString name;
    if (m->textures[TEXTURE_ROUGHNESS] == NO_INDEX &&
        c->library->aiGetMaterialString(source, AI_MATKEY_TEXTURE_SHININESS(0), &name) ==
            aiReturn_SUCCESS)
        warn(&c->out->warnings,
             "%s: the shininess map '%s' is ignored, since exporters disagree on its scale",
             c->path, excerpt(span_of(name.data)).text);
    return true;
}

// Assimp works out an opacity from FBX's transparency factor only if there is a colour to go with
// it, and gives none where that comes to 1.
static float read_opacity(const conversion *c, const struct aiMaterial *source) {
    bool has_color = get_color(c, source, AI_MATKEY_COLOR_TRANSPARENT, v3_all(-1.0f)).x >= 0.0f;
    float factor = has_color ? 0.0f : get_number(c, source, AI_MATKEY_TRANSPARENCYFACTOR, 0.0f);
    return get_number(c, source, AI_MATKEY_OPACITY, 1.0f - factor);
}

// In these formats a texture replaces its value, where ours multiplies it.
static void read_values(const conversion *c, const struct aiMaterial *source, material *m) {
    const uint32_t *maps = m->textures;
    vec3 white = v3_all(1.0f), black = v3_all(0.0f);
    vec3 diffuse = get_color(c, source, AI_MATKEY_COLOR_DIFFUSE, m->color);
    // Such a black only made way for the map, which may be lost.
    if (v3_largest(diffuse) == 0.0f &&
        c->library->aiGetMaterialString(source, AI_MATKEY_TEXTURE_DIFFUSE(0),
                                        &(struct aiString){0}) == aiReturn_SUCCESS)
        diffuse = m->color;
    m->color = v3_min(get_color(c, source, AI_MATKEY_BASE_COLOR, diffuse), white);
    m->emission = get_color(c, source, AI_MATKEY_COLOR_EMISSIVE, black);
    float reflection =
        is_from_blender(c) ? get_number(c, source, AI_MATKEY_REFLECTIVITY, 0.0f) : 0.0f;
    m->metallic = get_number(c, source, AI_MATKEY_METALLIC_FACTOR, reflection);
    m->specular =
        v3_largest(get_color(c, source, AI_MATKEY_COLOR_SPECULAR, black)) > 0.0f ? 1.0f : 0.0f;
    float exponent = maxf(get_number(c, source, AI_MATKEY_SHININESS, 30.0f), 0.0f);
    m->roughness = get_number(c, source, AI_MATKEY_ROUGHNESS_FACTOR, roughness_of_phong(exponent));
    m->opacity = read_opacity(c, source);
    if (m->opacity <= 0.0f && maps[TEXTURE_OPACITY] == NO_INDEX) {
        // Exporters disagree on whether "transparency" 0 or 1 is opaque.
        warn(&c->out->warnings, "%s: a wholly transparent material is taken as opaque", c->path);
        m->opacity = 1.0f;
    }

    m->color = maps[TEXTURE_COLOR] == NO_INDEX ? m->color : white;
    m->emission = maps[TEXTURE_EMISSION] == NO_INDEX ? m->emission : white;
    float *fractions[TEXTURE_SLOT_COUNT] = {[TEXTURE_OPACITY] = &m->opacity,
                                            [TEXTURE_METALLIC] = &m->metallic,
                                            [TEXTURE_ROUGHNESS] = &m->roughness,
                                            [TEXTURE_SPECULAR] = &m->specular};
    for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        if (fractions[slot])
            *fractions[slot] = maps[slot] == NO_INDEX ? clampf(*fractions[slot], 0.0f, 1.0f) : 1.0f;
}

// An opacity map is the alpha of an image that has any, or that is the colour map too; else grey.
static void choose_opacity_channel(model *out, const material *m) {
    texture *map = &out->textures.items[m->textures[TEXTURE_OPACITY]];
    uint32_t color = m->textures[TEXTURE_COLOR];
    if ((color != NO_INDEX && out->textures.items[color].image == map->image) ||
        image_examine(&out->images.items[map->image]).has_alpha)
        map->channel = ALPHA_CHANNEL;
}

bool convert_materials(conversion *c) {
    model *out = c->out;
    if (!index_embedded(c))
        return false;
    for (unsigned i = 0; i < c->source->mNumMaterials; i++) {
        const struct aiMaterial *source = c->source->mMaterials[i];
        struct aiString name = {0};
        c->library->aiGetMaterialString(source, AI_MATKEY_NAME, &name);
        if (!ARRAY_PUSH(out->materials, ((model_material){NULL, material_default()})) ||
            (name.length && !(out->materials.items[i].name = strdup(name.data))))
            return FAIL_OUT_OF_MEMORY(c->why);
        for (size_t k = 0; k < COUNT_OF(map_kinds); k++)
            if (!add_texture(c, source, map_kinds[k], &out->materials.items[i].values))
                return false;
        if (!add_shininess_map(c, source, &out->materials.items[i].values))
            return false;
    }
    if (!texture_files_load_and_bind(&c->images, out, c->why))
        return false;
    for (unsigned i = 0; i < c->source->mNumMaterials; i++) {
        material *m = &out->materials.items[i].values;
        read_values(c, c->source->mMaterials[i], m);
        if (m->textures[TEXTURE_OPACITY] != NO_INDEX)
            choose_opacity_channel(out, m);
        else if (!material_cut_out_by_color(m, out))
            return FAIL_OUT_OF_MEMORY(c->why);
    }
    return true;
}
