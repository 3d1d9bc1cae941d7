#include "scene/formats/gltf/buffer.h"
#include "scene/formats/gltf/material.h"

static bool find_embedded_bytes(gltf_value source, const char *uri, byte_span *bytes) {
    *bytes = source.file->embedded_images[source.index];
    if (bytes->bytes)
        return true;
    gltf_value view = gltf_follow(source, "bufferView", "bufferViews");
    if (!view.json && !uri)
        return GLTF_FAIL(source, "has neither a \"uri\" nor a \"bufferView\"");
    bool ok = view.json ? gltf_view_bytes(source, bytes) : gltf_data_uri_bytes(source, uri, bytes);
    source.file->embedded_images[source.index] = *bytes;
    return ok;
}

static uint32_t queue_image(gltf_value source, float glossiness) {
    gltf *file = source.file;
    const char *uri = gltf_text(source, "uri", NULL);
    char place[PATH_MAX + 32];
    texture_file wanted = {.path = place, .glossiness = glossiness};
    if (uri && *uri && !gltf_is_data_uri(uri)) {
        const char *problem = gltf_find_file(file, uri, place);
        if (problem) {
            gltf_warn(source, "a texture is left out: \"%.300s\" %s", uri, problem);
            snprintf(place, sizeof place, "%s", uri);
            wanted.is_missing = true;
        }
    } else {
        byte_span bytes;
        if (!find_embedded_bytes(source, uri, &bytes))
            return NO_INDEX;
        snprintf(place, sizeof place, "%s: images[%u]", file->path, source.index);
        wanted.bytes = bytes.bytes;
        wanted.size = bytes.size;
    }
    uint32_t index = texture_files_insert(&file->images, wanted);
    gltf_allocated(file, index != NO_INDEX);
    return wanted.is_missing ? NO_INDEX : index;
}

static uint8_t read_wrap(gltf_value sampler, const char *key) {
    uint64_t code = gltf_size(sampler, key, 0);
    return code == SAMPLER_CLAMP ? WRAP_CLAMP : code == SAMPLER_MIRROR ? WRAP_MIRROR : WRAP_REPEAT;
}

static void read_mapping(gltf_value info, texture *map) {
    gltf_value transform = gltf_extension(info, "KHR_texture_transform");
    uint64_t set = gltf_size(transform, "texCoord", gltf_size(info, "texCoord", 0));
    if (set > 1)
        gltf_warn(info, "only two UV sets are read, so a texture on a later one uses the first");
    map->uv_set = set == 1;

    double offset[2] = {0, 0}, scale[2] = {1, 1}, angle = gltf_number(transform, "rotation", 0);
    gltf_numbers(transform, "offset", 2, offset);
    gltf_numbers(transform, "scale", 2, scale);
    const double rotation[2][2] = {{cos(angle), sin(angle)}, {0 - sin(angle), cos(angle)}};
    for (int row = 0; row < 2; row++) {
        map->uv_transform[row][0] = (float)(rotation[row][0] * scale[0]);
        map->uv_transform[row][1] = (float)(rotation[row][1] * scale[1]);
        map->uv_transform[row][2] = (float)offset[row];
    }
}

static gltf_value find_image(gltf_value source) {
    gltf_value picture = gltf_follow(source, "source", "images");
    if (!picture.json)
        picture = gltf_follow(gltf_extension(source, "EXT_texture_webp"), "source", "images");
    if (!picture.json && gltf_extension(source, "KHR_texture_basisu").json)
        gltf_warn(gltf_root(source.file),
                  "KTX2 textures (KHR_texture_basisu) are left out; glTF Transform converts them: "
                  "gltf-transform ktxdecompress IN.glb OUT.glb");
    else if (!picture.json && source.json)
        gltf_warn(source, "is left out: it has no PNG, JPEG or WebP \"source\"");
    return picture;
}

uint32_t gltf_add_texture(gltf_value parent, const char *key, texture_use use) {
    gltf *file = parent.file;
    gltf_value info = gltf_object(parent, key), source = gltf_follow(info, "index", "textures");
    gltf_value picture = find_image(source);
    texture map = texture_default(picture.json ? queue_image(picture, use.glossiness) : NO_INDEX);
    if (map.image == NO_INDEX)
        return NO_INDEX;
    map.channel = use.channel;
    map.srgb = use.srgb;
    map.strength = (float)gltf_number(info, "scale", 1);
    gltf_value sampler = gltf_follow(source, "sampler", "samplers");
    map.wrap_u = read_wrap(sampler, "wrapS");
    map.wrap_v = read_wrap(sampler, "wrapT");
    map.nearest = gltf_size(sampler, "magFilter", 0) == SAMPLER_NEAREST;
    read_mapping(info, &map);
    bool added = gltf_allocated(file, ARRAY_PUSH(file->out->textures, map));
    return added ? file->out->textures.count - 1 : NO_INDEX;
}
