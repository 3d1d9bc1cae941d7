#include "scene/formats/image_traits.h"

enum {
    PIXEL_SAMPLES = 4096
};

image_traits image_examine(const image *picture) {
    if (picture->format == PIXELS_RGBA32F)
        return (image_traits){0};
    int normals = 0;
    float lowest_alpha = 1.0f, highest_alpha = 0.0f;
    for (uint32_t i = 0; i < PIXEL_SAMPLES; i++) {
        size_t x = (uint64_t)(i * 0x9e3779b9u) * picture->width >> 32;
        size_t y = (size_t)i * picture->height / PIXEL_SAMPLES;
        vec4 pixel = image_get_pixel(picture, y * picture->width + x);
        vec3 vector = v3_add_scaled(v3_all(-1.0f), v4_xyz(pixel), 2.0f);
        bool is_grey = maxf(fabsf(pixel.z - pixel.x), fabsf(pixel.z - pixel.y)) < 1.0f / 16.0f;
        normals += !is_grey && vector.z > 0.0f && fabsf(v3_length(vector) - 1.0f) < 0.25f;
        lowest_alpha = minf(lowest_alpha, pixel.w);
        highest_alpha = maxf(highest_alpha, pixel.w);
    }
    return (image_traits){.is_normal_map = normals > PIXEL_SAMPLES / 4,
                          .has_alpha = lowest_alpha < 1.0f,
                          .has_cutouts = lowest_alpha == 0.0f && highest_alpha == 1.0f};
}

bool material_cut_out_by_color(material *m, model *loaded) {
    if (m->textures[TEXTURE_COLOR] == NO_INDEX)
        return true;
    texture map = loaded->textures.items[m->textures[TEXTURE_COLOR]];
    if (!image_examine(&loaded->images.items[map.image]).has_cutouts)
        return true;
    map.channel = ALPHA_CHANNEL;
    m->alpha_cutoff = m->opacity == 1.0f ? 0.5f : 0.0f;
    m->textures[TEXTURE_OPACITY] = loaded->textures.count;
    return ARRAY_PUSH(loaded->textures, map);
}
