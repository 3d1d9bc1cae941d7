#include "render/world/studio.h"

enum {
    STUDIO_WIDTH = 256,
    STUDIO_HEIGHT = 128
};

typedef struct soft_box {
    vec3 direction;
    float radius; // radians
    vec3 radiance;
} soft_box;

// A key above and to the left of the default camera, a fill to its right, and a rim from behind.
static const soft_box soft_boxes[] = {{{-0.35f, 0.80f, 0.75f}, 0.36f, {6.4f, 6.2f, 5.9f}},
                                      {{1.00f, 0.25f, 0.15f}, 0.45f, {1.0f, 1.05f, 1.15f}},
                                      {{-0.25f, 0.60f, -0.90f}, 0.30f, {2.6f, 2.6f, 2.6f}}};

static vec3 studio_radiance(vec3 direction) {
    vec3 radiance = v3_all(lerpf(0.12f, 0.38f, 0.5f + 0.5f * direction.y));
    for (size_t i = 0; i < sizeof soft_boxes / sizeof *soft_boxes; i++) {
        const soft_box *box = &soft_boxes[i];
        float off_axis = v3_length(v3_sub(direction, v3_normalize(box->direction))) / box->radius;
        float edge = clampf((1.15f - off_axis) / 0.3f, 0.0f, 1.0f);
        radiance = v3_add_scaled(radiance, box->radiance, edge * edge * (3.0f - 2.0f * edge));
    }
    return radiance;
}

bool studio_paint(image *picture, failure *why) {
    if (!image_create(picture, STUDIO_WIDTH, STUDIO_HEIGHT, PIXELS_RGBA32F, why))
        return false;
    vec4 *pixel = picture->pixels;
    for (uint32_t y = 0; y < STUDIO_HEIGHT; y++) {
        float polar = PI * ((float)y + 0.5f) / STUDIO_HEIGHT, ring = sinf(polar);
        for (uint32_t x = 0; x < STUDIO_WIDTH; x++) {
            float around = 2.0f * PI * (((float)x + 0.5f) / STUDIO_WIDTH - 0.5f);
            vec3 radiance =
                studio_radiance(v3(ring * sinf(around), cosf(polar), -ring * cosf(around)));
            *pixel++ = v4(radiance.x, radiance.y, radiance.z, 1.0f);
        }
    }
    return true;
}
