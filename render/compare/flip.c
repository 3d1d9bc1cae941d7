// Works a tile at a time: a tile's planes stay in the cache through all its exposures, and a tile
// that is the same in both pictures costs next to nothing.
#include "render/compare/flip.h"

#include <float.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "render/compare/flip_observer.h"
#include "scene/util/parallel.h"

// Narkowicz's fit of the ACES curve reaches 0.85, where HDR-FLIP puts its exposures' ends, here.
#define BRIGHT_INPUT 2.118872f

typedef struct exposure_range {
    float first, step; // stops
    int count;
} exposure_range;

typedef struct flip_job {
    const image *pictures[2];
    bool hdr;
    exposure_range exposures;
    flip_observer observer;
    float largest_distance; // between any two colours
    uint32_t tiles_across;
    float *errors;
    atomic_bool out_of_memory;
} flip_job;

typedef struct tile_scratch {
    flip_stimulus originals[2], stimulus;
    flip_percept percepts[2];
} tile_scratch;

// Floats that are not negative sort as their bits do, so the median is found a byte at a time.
static float median(const float *values, size_t count) {
    uint32_t found = 0, known = 0;
    size_t rank = count / 2;
    for (int shift = 24; shift >= 0; shift -= 8) {
        size_t histogram[256] = {0};
        for (size_t i = 0; i < count; i++) {
            uint32_t bits = float_to_bits(values[i]);
            histogram[bits >> shift & 255] += (bits & known) == found;
        }
        uint32_t byte = 0;
        while (rank >= histogram[byte])
            rank -= histogram[byte++];
        found |= byte << shift;
        known |= 255u << shift;
    }
    return bits_to_float(found);
}

// About a stop apart, from the one that makes the brightest pixel bright to the one that makes the
// median so. `scratch` holds a float a pixel.
static exposure_range choose_exposures(const image *reference, float *scratch) {
    const vec4 *pixels = reference->pixels;
    size_t count = image_pixel_count(reference);
    float brightest = 0.0f;
    for (size_t i = 0; i < count; i++) {
        scratch[i] = clampf(luminance(v4_xyz(pixels[i])), FLT_EPSILON, FLT_MAX);
        brightest = maxf(brightest, scratch[i]);
    }
    float first = log2f(BRIGHT_INPUT / brightest);
    float span = log2f(BRIGHT_INPUT / median(scratch, count)) - first;
    float exposure_count = maxf(2.0f, ceilf(span));
    return (exposure_range){first, span / (exposure_count - 1.0f), (int)exposure_count};
}

static float aces_curve(float value) {
    float x = 0.6f * clampf(value, 0.0f, 100.0f);
    return minf(x * (2.51f * x + 0.03f) / (x * (2.43f * x + 0.59f) + 0.14f), 1.0f);
}

// The HyAB distance, compressed.
static float color_distance(vec3 a, vec3 b) {
    vec3 d = v3_sub(a, b);
    return powf(fabsf(d.x) + sqrtf(square(d.y) + square(d.z)), 0.7f);
}

static vec3 color_at(const flip_percept *percept, uint32_t i) {
    return v3(percept->color[0][i], percept->color[1][i], percept->color[2][i]);
}

static float pixel_error(const flip_job *job, const flip_percept *a, const flip_percept *b,
                         uint32_t i) {
    // The nearest 40% of distances take up 95% of the range: large ones all look alike.
    float distance = color_distance(color_at(a, i), color_at(b, i)) / job->largest_distance;
    float color_error =
        distance < 0.4f ? distance * (0.95f / 0.4f) : lerpf(0.95f, 1.0f, (distance - 0.4f) / 0.6f);
    float feature = maxf(fabsf(a->edges[i] - b->edges[i]), fabsf(a->points[i] - b->points[i]));
    float feature_error = minf(sqrtf(feature * (float)M_SQRT1_2), 1.0f);
    return color_error > 0.0f ? minf(powf(color_error, 1.0f - feature_error), 1.0f) : 0.0f;
}

// Beyond the picture's border, the border's pixels repeat.
static void load_tile(const image *picture, uint32_t left, uint32_t top, flip_stimulus *tile) {
    for (uint32_t y = 0; y < FLIP_PADDED; y++) {
        size_t row = minu(maxu(top + y, FLIP_REACH) - FLIP_REACH, picture->height - 1);
        const vec4 *pixels = (const vec4 *)picture->pixels + row * picture->width;
        for (uint32_t x = 0; x < FLIP_PADDED; x++) {
            vec4 pixel = pixels[minu(maxu(left + x, FLIP_REACH) - FLIP_REACH, picture->width - 1)];
            tile->channels[0][y * FLIP_PADDED + x] = pixel.x;
            tile->channels[1][y * FLIP_PADDED + x] = pixel.y;
            tile->channels[2][y * FLIP_PADDED + x] = pixel.z;
        }
    }
}

static void observe_exposure(const flip_job *job, int exposure, tile_scratch *scratch) {
    float scale = exp2f(job->exposures.first + (float)exposure * job->exposures.step);
    for (int side = 0; side < 2; side++) {
        scratch->stimulus = scratch->originals[side];
        for (int c = 0; c < 3 && job->hdr; c++)
            for (int i = 0; i < FLIP_PADDED_PIXELS; i++)
                scratch->stimulus.channels[c][i] =
                    aces_curve(scratch->stimulus.channels[c][i] * scale);
        flip_observe(&job->observer, &scratch->stimulus, &scratch->percepts[side]);
    }
}

static void compare_tile(void *context, size_t index) {
    flip_job *job = context;
    tile_scratch *scratch = malloc(sizeof *scratch);
    if (!scratch) {
        job->out_of_memory = true;
        return;
    }
    uint32_t width = job->pictures[0]->width, height = job->pictures[0]->height;
    uint32_t left = (uint32_t)(index % job->tiles_across) * FLIP_TILE;
    uint32_t top = (uint32_t)(index / job->tiles_across) * FLIP_TILE;
    for (int side = 0; side < 2; side++)
        load_tile(job->pictures[side], left, top, &scratch->originals[side]);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits give no error
    bool equal = memcmp(&scratch->originals[0], &scratch->originals[1], sizeof(flip_stimulus)) == 0;
    for (int exposure = 0; exposure < job->exposures.count && !equal; exposure++) {
        observe_exposure(job, exposure, scratch);
        for (uint32_t y = 0; y < minu(FLIP_TILE, height - top); y++) {
            float *errors = job->errors + (size_t)(top + y) * width + left;
            for (uint32_t x = 0; x < minu(FLIP_TILE, width - left); x++)
                errors[x] = maxf(errors[x], pixel_error(job, &scratch->percepts[0],
                                                        &scratch->percepts[1], y * FLIP_TILE + x));
        }
    }
    free(scratch);
}

bool flip_errors(const image *reference, const image *test, bool hdr, float *errors, failure *why) {
    vec3 green = flip_perceived_color(v3(0, 1, 0)), blue = flip_perceived_color(v3(0, 0, 1));
    flip_job job = {
        .pictures = {reference, test},
        .hdr = hdr,
        .exposures = hdr ? choose_exposures(reference, errors) : (exposure_range){.count = 1},
        .observer = flip_observer_create(),
        .largest_distance = color_distance(green, blue),
        .tiles_across = (reference->width + FLIP_TILE - 1) / FLIP_TILE,
        .errors = errors,
    };
    memset(errors, 0, image_pixel_count(reference) * sizeof *errors);
    size_t tiles_down = (reference->height + FLIP_TILE - 1) / FLIP_TILE;
    parallel_for(job.tiles_across * tiles_down, compare_tile, &job);
    return !job.out_of_memory || FAIL_OUT_OF_MEMORY(why);
}
