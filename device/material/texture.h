// Reading images and textures. Filtering is done in software, so both back ends filter alike.
#pragma once

#include "device/data/material_library.h"
#include "device/world/hit_record.h"

typedef struct ALIGNED(4) rgba8 {
    uint8_t r, g, b, a;
} rgba8;

typedef struct ALIGNED(8) rgba16 {
    uint16_t r, g, b, a;
} rgba16;

// The two texels on either side of a coordinate, along one axis.
typedef struct texel_span {
    uint32_t low, high;
    float high_weight;
} texel_span;

// srgb_to_linear to within 2e-5, without the power function: a lookup decodes twelve of these.
DEVICE_FN float srgb_byte_to_linear(uint8_t byte) {
    float base = 1.0f - (float)(255 - byte) * (1.0f / (255.0f * 1.055f));
    float d = sqrtf(base) - 1.0f;
    float power_04 =
        1.0f + d * (0.7996419f + d * (-0.0857857f + d * (0.0047967f + d * -0.0608402f)));
    return byte <= 10 ? (float)byte * (1.0f / (255.0f * 12.92f)) : base * base * power_04;
}

DEVICE_FN vec4 deep_texel(rgba16 words, bool srgb) {
    float unit = 1.0f / 65535.0f;
    vec4 texel = v4((float)words.r * unit, (float)words.g * unit, (float)words.b * unit,
                    (float)words.a * unit);
    return srgb ? v4(srgb_to_linear(texel.x), srgb_to_linear(texel.y), srgb_to_linear(texel.z),
                     texel.w)
                : texel;
}

DEVICE_FN vec4 byte_texel(rgba8 bytes, bool srgb) {
    float unit = 1.0f / 255.0f;
    float alpha = (float)bytes.a * unit;
    if (!srgb)
        return v4((float)bytes.r * unit, (float)bytes.g * unit, (float)bytes.b * unit, alpha);
    return v4(srgb_byte_to_linear(bytes.r), srgb_byte_to_linear(bytes.g),
              srgb_byte_to_linear(bytes.b), alpha);
}

// All are asked for before any is decoded, so that their waits for memory overlap.
DEVICE_FN void read_texels(const device_image *image, const size_t *places, bool srgb,
                           vec4 *texels) {
    if (image->format == PIXELS_RGBA8) {
        const rgba8 *all = (const rgba8 *)image->pixels;
        rgba8 bytes[4] = {all[places[0]], all[places[1]], all[places[2]], all[places[3]]};
        UNROLL
        for (int i = 0; i < 4; i++)
            texels[i] = byte_texel(bytes[i], srgb);
    } else if (image->format == PIXELS_RGBA32F) {
        UNROLL
        for (int i = 0; i < 4; i++)
            texels[i] = ((const vec4 *)image->pixels)[places[i]];
    } else {
        UNROLL
        for (int i = 0; i < 4; i++)
            texels[i] = deep_texel(((const rgba16 *)image->pixels)[places[i]], srgb);
    }
}

DEVICE_FN texel_span texel_span_at(float coordinate, uint32_t size, uint32_t wrap, bool nearest) {
    bool repeats = wrap == WRAP_REPEAT;
    if (repeats)
        coordinate -= floorf(coordinate);
    else if (wrap == WRAP_MIRROR)
        coordinate = fabsf(coordinate - 2.0f * floorf(0.5f * coordinate + 0.5f));
    // The clamp also turns a NaN into 0.
    float position = clampf(coordinate, 0.0f, 1.0f) * (float)size + 0.5f;
    uint32_t next = minu((uint32_t)position, size);
    float weight = position - (float)next;
    uint32_t last = size - 1;
    texel_span span;
    span.low = next > 0 ? next - 1 : repeats ? last : 0;
    span.high = next < size ? next : repeats ? 0 : last;
    span.high_weight = nearest ? floorf(weight + 0.5f) : weight;
    return span;
}

// Exact at both ends, even between the sun and the sky beside it.
DEVICE_FN vec4 texel_blend(vec4 a, vec4 b, float t) {
    float s = 1.0f - t;
    return v4(a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t, a.w * s + b.w * t);
}

// Linear RGBA at any `uv`, finite or not. The wraps are of texture_wrap.
DEVICE_FN vec4 image_lookup(const device_image *image, vec2 uv, uint32_t wrap_u, uint32_t wrap_v,
                            bool srgb, bool nearest) {
    texel_span x = texel_span_at(uv.x, image->width, wrap_u, nearest);
    texel_span y = texel_span_at(uv.y, image->height, wrap_v, nearest);
    size_t top = (size_t)y.low * image->width, bottom = (size_t)y.high * image->width;
    size_t places[4] = {top + x.low, top + x.high, bottom + x.low, bottom + x.high};
    vec4 texels[4];
    read_texels(image, places, srgb, texels);
    return texel_blend(texel_blend(texels[0], texels[1], x.high_weight),
                       texel_blend(texels[2], texels[3], x.high_weight), y.high_weight);
}

// The one copy of the filter that all slots share. It takes no address of the caller's, which
// would move the hit record out of registers. `shift` is in texels.
DEVICE_COLD_FN vec4 texture_filter(const texture *map, const device_image *images, vec2 uv0,
                                   vec2 uv1, vec2 shift) {
    device_image image = images[map->image];
    vec3 mesh_uv = map->uv_set ? v3(uv1.x, uv1.y, 1.0f) : v3(uv0.x, uv0.y, 1.0f);
    const float *row_u = map->uv_transform[0], *row_v = map->uv_transform[1];
    vec2 uv = v2(v3_dot(v3(row_u[0], row_u[1], row_u[2]), mesh_uv) + shift.x / (float)image.width,
                 v3_dot(v3(row_v[0], row_v[1], row_v[2]), mesh_uv) + shift.y / (float)image.height);
    return image_lookup(&image, uv, map->wrap_u, map->wrap_v, map->srgb, map->nearest);
}

// The texture's one `channel`, `shift` texels away from the hit.
DEVICE_FN float texture_channel(const material_library *library, const texture *map,
                                const hit_record *hit, vec2 shift) {
    vec4 texel = texture_filter(map, library->images, hit->uv[0], hit->uv[1], shift);
    return map->channel == 3 ? texel.w : v3_axis(v4_xyz(texel), map->channel);
}

DEVICE_FN vec3 texture_rgb(const material_library *library, const texture *map,
                           const hit_record *hit) {
    return v4_xyz(texture_filter(map, library->images, hit->uv[0], hit->uv[1], v2(0.0f, 0.0f)));
}

// `value` times texture `index`, if there is one, held within [0, 1].
DEVICE_FN float textured_fraction(const material_library *library, uint32_t index,
                                  const hit_record *hit, float value) {
    if (index != NO_INDEX && value > 0.0f)
        value *= texture_channel(library, &library->textures[index], hit, v2(0.0f, 0.0f));
    return clampf(value, 0.0f, 1.0f);
}

// `color` times texture `index`, if there is one, and never negative.
DEVICE_FN vec3 textured_color(const material_library *library, uint32_t index,
                              const hit_record *hit, vec3 color) {
    if (index != NO_INDEX)
        color = v3_mul(color, texture_rgb(library, &library->textures[index], hit));
    return v3_max(color, v3_all(0.0f));
}
