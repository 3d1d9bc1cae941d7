#include "app/editor/patterns.h"

#include "device/math/random.h"

enum {
    PATTERN_SIDE = 512
};

static float lattice(uint32_t x, uint32_t y) {
    return bits_to_unit(hash_pair(x + 1, hash_pair(y, 7)));
}

static float ease(float t) {
    return t * t * (3 - 2 * t);
}

// From 0 to 1, with so many cells across and down.
static float noise(float u, float v, uint32_t across, uint32_t down) {
    float x = u * (float)across, y = v * (float)down, s = ease(x - floorf(x)),
          t = ease(y - floorf(y));
    uint32_t left = (uint32_t)x % across, right = (left + 1) % across;
    uint32_t top = (uint32_t)y % down, bottom = (top + 1) % down;
    return (1 - t) * ((1 - s) * lattice(left, top) + s * lattice(right, top)) +
           t * ((1 - s) * lattice(left, bottom) + s * lattice(right, bottom));
}

static float clouds(float u, float v, uint32_t across, uint32_t down) {
    float sum = 0;
    for (uint32_t octave = 0; octave < 6; octave++)
        sum += noise(u, v, across << octave, down << octave) / (float)(2u << octave);
    return sum;
}

vec3 pattern_oak(float u, float v) {
    float rings = 14 * u + 3 * noise(u, v, 5, 2) + 0.4f * noise(u, v, 23, 5);
    float late_wood = square(rings - floorf(rings));
    float dark = 0.45f * late_wood + 0.35f * noise(u, v, 200, 9) + 0.2f * noise(u, v, 7, 1);
    return v3_lerp(v3(0.8f, 0.63f, 0.42f), v3(0.45f, 0.29f, 0.15f), dark);
}

vec3 pattern_marble(float u, float v) {
    float vein = 1 - fabsf(sinf(PI * (2 * u + v + 3.2f * clouds(u, v, 3, 3))));
    float dark = 0.75f * powf(vein, 9) + 0.25f * square(vein) * clouds(v, u, 6, 6);
    return v3_lerp(v3(0.93f, 0.92f, 0.9f), v3(0.36f, 0.38f, 0.42f), dark);
}

vec3 pattern_concrete(float u, float v) {
    float pore = maxf(noise(u, v, 140, 140) - 0.9f, 0);
    float grey = 0.46f + 0.2f * clouds(u, v, 4, 4) + 0.06f * noise(u, v, 256, 256) - 2.5f * pore;
    return v3(grey, 0.99f * grey, 0.96f * grey);
}

vec3 pattern_tiles(float u, float v) {
    const float tiles = 6;
    float x = u * tiles, y = v * tiles;
    if (maxf(fabsf(x - floorf(x) - 0.5f), fabsf(y - floorf(y) - 0.5f)) > 0.475f)
        return v3(0.84f, 0.83f, 0.79f);
    float glaze = 0.6f * lattice((uint32_t)x, (uint32_t)y) + 0.4f * clouds(u, v, 12, 12);
    return v3_lerp(v3(0.08f, 0.36f, 0.42f), v3(0.25f, 0.6f, 0.6f), glaze);
}

bool pattern_draw(pattern *color_at, image *picture, failure *why) {
    if (!image_create(picture, PATTERN_SIDE, PATTERN_SIDE, PIXELS_RGBA8, why))
        return false;
    for (size_t y = 0; y < PATTERN_SIDE; y++) {
        for (size_t x = 0; x < PATTERN_SIDE; x++) {
            vec3 color =
                color_at(((float)x + 0.5f) / PATTERN_SIDE, ((float)y + 0.5f) / PATTERN_SIDE);
            image_set_pixel(picture, y * PATTERN_SIDE + x, v4(color.x, color.y, color.z, 1));
        }
    }
    return true;
}
