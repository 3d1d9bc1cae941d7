// Rays and paths as they wait in device memory between kernels.
#pragma once

#include "device/data/address.h"
#include "device/math/random.h"
#include "device/math/vector.h"

#define RAY_FROM_CAMERA 1u

// Finite, so that it can be compared, widened and multiplied without care.
#define FAR_AWAY 1e38f

// Finds hits at origin + t * direction, for t in (0, t_max).
typedef struct ALIGNED(16) ray_query {
    vec3 origin;
    float t_max;
    vec3 direction;
    uint32_t key; // seeds cut-outs; its lowest bit is RAY_FROM_CAMERA
} ray_query;
static_assert(sizeof(ray_query) == 32, "shared by host and device");

typedef struct ALIGNED(16) ray_hit {
    float t;
    uint32_t member;    // of the world's list; NO_INDEX for a miss
    uint32_t primitive; // where the member has a BVH, leaf slot * 2 + which of the leaf's two
    uint32_t ray;       // in a queue of hits that leaves some out: whose it is
} ray_hit;
static_assert(sizeof(ray_hit) == 16, "shared by host and device");

#define PATH_ID_MASK 0x0fffffffu

// What a path carries from one surface to the next.
typedef struct ALIGNED(8) path_state {
    vec3 throughput;
    float pdf;        // of the last scattering; 0 if light sampling could not have found that ray
    uint32_t id : 28; // within the wave
    uint32_t passes : 4; // surfaces of clear glass since that scattering; see glass_trail
    uint32_t medium;     // the material that it is inside, or NO_INDEX
} path_state;
static_assert(sizeof(path_state) == 24, "shared by host and device");

// The light that a path gains if its shadow ray arrives.
typedef struct ALIGNED(16) pending_light {
    vec3 radiance;
    uint32_t path;
} pending_light;

typedef enum ray_aim {
    AIM_SAMPLED, // anywhere in the pixel, from anywhere on the lens
    AIM_CENTRE,  // through the middle of both
    AIM_POINT    // through `point` of the picture, from the middle of the lens
} ray_aim;

// The times that a picture sees: its own; then perhaps that of the next frame, for flow; and last
// those while its shutter is open. Each view has a camera for each. Zeroed, there is just the
// first.
typedef struct wave_instants {
    uint32_t last;
    uint32_t blurred;     // how many there are of the shutter's
    uint32_t have_worlds; // each has a list of its own
} wave_instants;

// Each class has less in it than the one before, and kernels of its own that are quicker for that.
typedef enum world_class {
    WORLD_ANY,
    WORLD_BASIC, // has only basic materials, and so no splats
    WORLD_BARE // has no lights to aim at either, no guide or catchers, and no glass that may touch
} world_class;

// Paths that are traced together: a run of samples for each of a run of pixels. Path i is sample
// i % sample_count of pixel i / sample_count, so that neighbouring threads start alike.
typedef struct wave_desc {
    uint32_t width, height;
    uint32_t view_count;
    uint32_t pixels_a_world; // 0 if there is just one
    wave_instants instants;
    uint32_t first_pixel; // view by view, and in each in the order of pixel_position()
    uint32_t first_sample, sample_count;
    uint32_t aim; // a ray_aim
    uint32_t seed, bounces;
    float weight;          // of each sample in its pixel
    uint32_t is_plain;     // lights are sampled by area, and not through glass
    uint32_t aims_shadows; // there are lights for them, or a guide
    uint32_t ends_blind;   // a path's last ray could find no light, and is not cast
    // Once some pixels have converged, the rest; `first_pixel` then counts along this. Else null.
    DEVICE_PTR(const uint32_t) pixels;
} wave_desc;

typedef struct pixel_xy {
    uint32_t x, y;
} pixel_xy;

typedef struct pixel_window {
    uint32_t left, top, right, bottom; // the last two lie just outside
} pixel_window;

DEVICE_FN pixel_window pixels_around(pixel_xy at, uint32_t radius, uint32_t width,
                                     uint32_t height) {
    pixel_window window = {at.x - minu(at.x, radius), at.y - minu(at.y, radius),
                           minu(at.x + radius + 1, width), minu(at.y + radius + 1, height)};
    return window;
}

// Pixels are numbered down the columns of strips four high, so 32 in a row make an 8×4 tile.
DEVICE_FN pixel_xy pixel_position(uint32_t pixel, uint32_t width, uint32_t height) {
    uint32_t top = pixel / (4 * width) * 4;
    uint32_t rows = minu(4, height - top), in_strip = pixel - top * width;
    pixel_xy position = {in_strip / rows, top + in_strip % rows};
    return position;
}

// Where a pixel lies in pictures that are stored row by row, one after another.
DEVICE_FN uint32_t pixel_place(uint32_t pixel, uint32_t width, uint32_t height) {
    uint32_t in_view = pixel % (width * height);
    pixel_xy at = pixel_position(in_view, width, height);
    return pixel - in_view + at.y * width + at.x;
}

#ifdef RAYSMITH_KERNELS
DEVICE_FN uint32_t wave_pixel(const wave_desc *wave, uint32_t index) {
    return wave->pixels ? wave->pixels[wave->first_pixel + index] : wave->first_pixel + index;
}

DEVICE_FN uint32_t path_pixel(const wave_desc *wave, uint32_t path) {
    return wave_pixel(wave, path / wave->sample_count);
}

DEVICE_FN uint32_t path_view(const wave_desc *wave, uint32_t path) {
    return wave->view_count > 1 ? path_pixel(wave, path) / (wave->width * wave->height) : 0;
}

// A view's pixels are numbered alike, whatever other views there are.
DEVICE_FN uint32_t path_pixel_in_view(const wave_desc *wave, uint32_t path) {
    return path_pixel(wave, path) - path_view(wave, path) * wave->width * wave->height;
}

// A pixel's samples are spread evenly over the shutter's instants, from a random start.
DEVICE_FN uint32_t path_instant(const wave_desc *wave, uint32_t path) {
    if (!wave->instants.blurred || wave->aim != AIM_SAMPLED)
        return 0;
    uint32_t bits = reverse_bits(wave->first_sample + path % wave->sample_count) +
                    hash_pair(~wave->seed, path_pixel_in_view(wave, path));
    return wave->instants.last - (uint32_t)((uint64_t)bits * wave->instants.blurred >> 32);
}

DEVICE_FN bool wave_has_worlds(const wave_desc *wave) {
    return wave->pixels_a_world | wave->instants.have_worlds;
}

DEVICE_FN uint32_t path_world(const wave_desc *wave, uint32_t path) {
    if (!wave_has_worlds(wave))
        return 0;
    return wave->pixels_a_world ? path_pixel(wave, path) / wave->pixels_a_world
                                : path_instant(wave, path);
}
#endif
