// What can be read of a picture.
#pragma once

#include "device/data/material.h"
#include "render/arrays/layout.h"

// A map is a fact about the surface that a pixel's centre ray meets, and 0 where it meets nothing.
// MAP(name, its letters as a layer of an EXR, its type of number). Each letter is one 32-bit value.
// Those from `instance` to `uv` are the labels.
#define MAP_LIST(MAP)                                                                              \
    MAP(depth, "Z", FLOAT32)    /* along the camera's line of sight */                             \
    MAP(distance, "Z", FLOAT32) /* along the ray */                                                \
    MAP(normal, "XYZ", FLOAT32) /* interpolated, in the scene's axes, on the camera's side */      \
    MAP(albedo, "RGB", FLOAT32)                                                                    \
    MAP(position, "XYZ", FLOAT32)                                                                  \
    MAP(id, "X", INT32)                /* 1 + the surface's place in scene_visit's order */        \
    MAP(instance, "X", INT32)          /* the object's id */                                       \
    MAP(category, "X", INT32)          /* see labels/labels.h */                                   \
    MAP(camera_normal, "XYZ", FLOAT32) /* in OpenCV's axes */                                      \
    MAP(uv, "UV", FLOAT32)                                                                         \
    MAP(flow, "XY", FLOAT32) /* of a picture that was begun with `wants_flow` */

#define MAP_CHANNEL(name, ...) CHANNEL_##name,

// A pixel with no sample yet is black.
typedef enum channel {
    MAP_LIST(MAP_CHANNEL) MAP_COUNT,
    CHANNEL_triangle = MAP_COUNT, // of the object's model; -1 for none
    CHANNEL_barycentric,          // the weights of that triangle's corners
    CHANNEL_linear,               // RGBA floats, premultiplied by alpha
    CHANNEL_display,              // tone-mapped sRGB in four bytes, with straight alpha
    CHANNEL_COUNT
} channel;

// Two of the channels, at one point of the picture.
typedef struct pick {
    uint32_t object;
    float depth;
} pick;

// The maps' names, then "all" and "labels", then NULL.
extern const char *const map_names[];
extern const char *const map_letters[MAP_COUNT];

array_layout channel_layout(channel which);
uint32_t channel_pixel_bytes(channel which);

static inline channel channel_of_format(pixel_format format) {
    return format == PIXELS_RGBA8 ? CHANNEL_display : CHANNEL_linear;
}
