#include "scene/share/glb/textures.h"

#include "scene/formats/gltf/material.h"
#include "scene/images/write.h"
#include "scene/util/paths.h"

#define LEAST_UV_SHEAR 1e-4

static const image *image_of(const glb *g, const texture *map) {
    return &g->s->images.items[map->image].image;
}

float glb_texture_peak(const glb *g, const texture *map) {
    const image *picture = map ? image_of(g, map) : NULL;
    float peak = 1.0f;
    for (size_t i = 0;
         picture && picture->format == PIXELS_RGBA32F && i < image_pixel_count(picture); i++)
        peak = maxf(peak, v3_largest(v4_xyz(image_get_pixel(picture, i))));
    return peak;
}

static size_t wrapped(int64_t at, int64_t size, uint8_t wrap) {
    return (size_t)(wrap == WRAP_REPEAT ? (at + size) % size
                    : at < 0            ? 0
                    : at < size         ? at
                                        : size - 1);
}

static bool is_srgb(const image *picture, channel_source source) {
    return source.map->srgb && source.channel < 3 && picture->format != PIXELS_RGBA32F;
}

// Linear. It may lie one beyond the edge.
static float texel(const glb *g, channel_source source, int64_t x, int64_t y) {
    const image *picture = image_of(g, source.map);
    vec4 pixel =
        image_get_pixel(picture, wrapped(y, picture->height, source.map->wrap_v) * picture->width +
                                     wrapped(x, picture->width, source.map->wrap_u));
    float value = source.channel == 3 ? pixel.w : v3_axis(v4_xyz(pixel), source.channel);
    return is_srgb(picture, source) ? srgb_to_linear(value) : value;
}

// At the middle of a pixel of `made`, which may be the larger.
static float resample(const glb *g, channel_source source, const image *made, size_t pixel) {
    const image *picture = image_of(g, source.map);
    size_t column = pixel % made->width, row = pixel / made->width;
    double x = ((double)column + 0.5) * picture->width / made->width - 0.5;
    double y = ((double)row + 0.5) * picture->height / made->height - 0.5;
    if (source.map->nearest || (x == rint(x) && y == rint(y)))
        return texel(g, source, llrint(x), llrint(y));
    int64_t left = (int64_t)floor(x), top = (int64_t)floor(y);
    float across = (float)(x - floor(x));
    return lerpf(
        lerpf(texel(g, source, left, top), texel(g, source, left + 1, top), across),
        lerpf(texel(g, source, left, top + 1), texel(g, source, left + 1, top + 1), across),
        (float)(y - floor(y)));
}

static uint32_t add_image(glb *g, const image *picture, const texture *origin) {
    encoded_image png = {0};
    bool is_jpeg = picture->jpeg.bytes;
    g->failed = g->failed || (!is_jpeg && !image_encode(".png", picture, &png, g->why));
    encoded_image file = is_jpeg ? picture->jpeg : png;
    json_t *added = json_pack("{sI ss}", "bufferView",
                              (json_int_t)glb_add_view(g, file.bytes, file.size, TARGET_NONE),
                              "mimeType", is_jpeg ? "image/jpeg" : "image/png");
    free(png.bytes);
    const char *path = g->s->images.items[origin->image].path;
    glb_set_text(g, added, "name", path ? path_file_name(path) : NULL);
    return glb_append(g, g->root, "images", added);
}

static bool create_image(glb *g, image *made, uint32_t width, uint32_t height) {
    g->failed = g->failed || !image_create(made, width, height, PIXELS_RGBA8, g->why);
    return !g->failed;
}

static uint32_t add_mixed_image(glb *g, texture_recipe recipe, const texture *first,
                                const char *user) {
    uint32_t width = 1, height = 1;
    for (const channel_source *source = recipe.channels; source < recipe.channels + 4; source++) {
        width = maxu(width, source->map ? image_of(g, source->map)->width : 1);
        height = maxu(height, source->map ? image_of(g, source->map)->height : 1);
    }
    image made;
    if (!create_image(g, &made, width, height))
        return 0;
    float peak = 0.0f;
    for (size_t i = 0; i < 4 * image_pixel_count(&made); i++) {
        channel_source source = recipe.channels[i % 4];
        float value =
            source.map ? resample(g, source, &made, i / 4) / maxf(recipe.peak, 1.0f) : 1.0f;
        peak = maxf(peak, value);
        value = clampf(value, 0.0f, 1.0f);
        ((uint8_t *)made.pixels)[i] =
            (uint8_t)lrintf(255.0f * (recipe.srgb && i % 4 < 3 ? linear_to_srgb(value) : value));
    }
    if (recipe.peak > 1.0f)
        warn(g->warnings, "%s: a texture's dark values lose detail, since glTF's have 8 bits",
             user);
    else if (peak > 1.01f)
        warn(g->warnings, "%s: a texture's values above 1 are clipped, since glTF's have 8 bits",
             user);
    uint32_t index = add_image(g, &made, first);
    image_free(&made);
    return index;
}

static bool is_usable_as_it_is(const glb *g, texture_recipe recipe, const texture *first) {
    const image *picture = image_of(g, first);
    bool usable = picture->format == PIXELS_RGBA8;
    for (uint8_t i = 0; usable && i < 4; i++) {
        channel_source source = recipe.channels[i];
        usable = source.map ? source.map->image == first->image && source.channel == i &&
                                  is_srgb(picture, source) == (recipe.srgb && i < 3)
                            : !source.must_be_full || (i == 3 && image_is_opaque(picture));
    }
    return usable;
}

static uint32_t find_image(glb *g, texture_recipe recipe, const texture *first, const char *user) {
    bool is_plain = is_usable_as_it_is(g, recipe, first);
    glb_key key = glb_key_of("image %u %g", first->image, maxf(recipe.peak, 1.0f));
    for (const channel_source *source = recipe.channels; !is_plain && source < recipe.channels + 4;
         source++)
        key = source->map ? glb_key_of("%s, %u %d %d %d", key.text, source->map->image,
                                       source->channel, source->map->srgb, recipe.srgb)
                          : glb_key_of("%s, 1", key.text);
    uint32_t index = glb_recall(g, key);
    return index != NO_INDEX ? index
                             : glb_remember(g, key,
                                            is_plain ? add_image(g, image_of(g, first), first)
                                                     : add_mixed_image(g, recipe, first, user));
}

static uint32_t find_texture(glb *g, uint32_t picture, const texture *map) {
    static const int wraps[] = {[WRAP_REPEAT] = SAMPLER_REPEAT,
                                [WRAP_CLAMP] = SAMPLER_CLAMP,
                                [WRAP_MIRROR] = SAMPLER_MIRROR};
    uint32_t sampler = glb_append_unique(
        g, g->root, "samplers",
        json_pack("{si si si}", "magFilter", map->nearest ? SAMPLER_NEAREST : SAMPLER_LINEAR,
                  "wrapS", wraps[map->wrap_u], "wrapT", wraps[map->wrap_v]));
    return glb_append_unique(
        g, g->root, "textures",
        json_pack("{sI sI}", "source", (json_int_t)picture, "sampler", (json_int_t)sampler));
}

static bool are_laid_alike(const texture *a, const texture *b) {
    bool alike = a->uv_set == b->uv_set && a->wrap_u == b->wrap_u && a->wrap_v == b->wrap_v &&
                 a->nearest == b->nearest;
    for (int i = 0; i < 6; i++)
        alike &= a->uv_transform[i / 3][i % 3] == b->uv_transform[i / 3][i % 3];
    return alike;
}

// glTF scales and then turns, so the columns must be at right angles.
static void set_transform(glb *g, json_t *info, const texture *map, const char *user) {
    const float *u = map->uv_transform[0], *v = map->uv_transform[1];
    if (u[0] == 1 && u[1] == 0 && u[2] == 0 && v[0] == 0 && v[1] == 1 && v[2] == 0)
        return;
    double angle = v[0] == 0 ? 0 : atan2(-(double)v[0], u[0]), c = cos(angle), s = sin(angle);
    double scale[] = {u[0] * c - v[0] * s, u[1] * s + v[1] * c};
    if (fabs(u[1] * c - v[1] * s) > LEAST_UV_SHEAR * fabs(scale[1]))
        warn(g->warnings, "%s: a texture's shear is left out, since glTF has none", user);
    json_t *transform = glb_extension(g, info, "KHR_texture_transform");
    glb_set(g, transform, "offset", json_of_doubles((double[]){u[2], v[2]}, 2));
    glb_set(g, transform, "rotation", json_real(angle));
    glb_set(g, transform, "scale", json_of_doubles(scale, 2));
}

static json_t *set_info(glb *g, json_t *owner, const char *key, uint32_t picture,
                        const texture *map, const char *user) {
    json_t *info = glb_object(g, owner, key);
    glb_set(g, info, "index", json_integer(find_texture(g, picture, map)));
    if (map->uv_set)
        glb_set(g, info, "texCoord", json_integer(map->uv_set));
    set_transform(g, info, map, user);
    return info;
}

json_t *glb_set_texture(glb *g, json_t *owner, const char *key, texture_recipe recipe,
                        const char *user) {
    const texture *first = NULL;
    for (const channel_source *source = recipe.channels; source < recipe.channels + 4; source++) {
        first = first ? first : source->map;
        if (source->map && !are_laid_alike(first, source->map))
            warn(g->warnings,
                 "%s: two textures share glTF's %s, so the second is laid as the first is", user,
                 key);
    }
    return first ? set_info(g, owner, key, find_image(g, recipe, first, user), first, user) : NULL;
}

// Of heights at strength 1: towards the right, and towards the top.
static vec2 lean_at(const glb *g, const texture *bump, size_t pixel) {
    const image *picture = image_of(g, bump);
    channel_source heights = {bump, .channel = bump->channel};
    int64_t x = (int64_t)(pixel % picture->width), y = (int64_t)(pixel / picture->width);
    float right = texel(g, heights, x + 1, y) - texel(g, heights, x - 1, y);
    float down = texel(g, heights, x, y + 1) - texel(g, heights, x, y - 1);
    return v2(-0.5f * BUMP_HEIGHT * right * (float)picture->width,
              0.5f * BUMP_HEIGHT * down * (float)picture->height);
}

// The slopes are stretched to fill the 8 bits, and the map's scale takes them back.
json_t *glb_set_bump_as_normals(glb *g, json_t *owner, const char *key, const texture *bump,
                                const char *user) {
    const image *picture = image_of(g, bump);
    float steepest = 1e-6f;
    for (size_t i = 0; i < image_pixel_count(picture); i++) {
        vec2 lean = lean_at(g, bump, i);
        steepest = maxf(steepest, hypotf(lean.x, lean.y));
    }
    float scale = minf(steepest, 1.0f);
    glb_key known = glb_key_of("bump %u %d %d", bump->image, bump->channel, bump->srgb);
    image made;
    if (glb_recall(g, known) == NO_INDEX &&
        create_image(g, &made, picture->width, picture->height)) {
        for (size_t i = 0; i < image_pixel_count(&made); i++) {
            vec2 lean = lean_at(g, bump, i);
            vec3 normal = v3_normalize_or(v3(lean.x, lean.y, scale), v3(0.0f, 0.0f, 1.0f));
            image_set_pixel(
                &made, i,
                v4(0.5f + 0.5f * normal.x, 0.5f + 0.5f * normal.y, 0.5f + 0.5f * normal.z, 1.0f));
        }
        glb_remember(g, known, add_image(g, &made, bump));
        image_free(&made);
    }
    json_t *info = set_info(g, owner, key, glb_recall(g, known), bump, user);
    glb_set(g, info, "scale", json_real((double)scale * bump->strength));
    return info;
}
