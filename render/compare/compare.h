// Measures how two pictures differ, and judges whether that is a change.
//
// The verdict rests on each pixel's relative error, which is at most 1 however bright the pixel is.
// So the few paths that take another turn on another device pass, and a patch or a tint does not.
#pragma once

#include "scene/image.h"

enum {
    COMPARE_REGION_SIDE = 8
};

// Each lies in [0, 1].
typedef struct compare_scores {
    double mean;   // relative error over the whole picture
    double region; // relative error over the worst square, wherever it lies
    double alpha;  // the largest difference in alpha
    double flip;   // mean FLIP error
} compare_scores;

typedef struct comparison {
    bool passed;
    char reason[512]; // every limit that was broken; empty if it passed
    bool measured;    // false if the sizes differ: then all that follows is zero
    bool hdr;         // a picture had floats, so values are linear and FLIP is HDR-FLIP
    compare_scores scores;
    uint32_t region_x, region_y; // the worst square's top left corner
    double rmse, psnr, largest;  // of RGB, with white at 1; psnr is infinite for equal pictures
    uint64_t non_finite;         // pixels with NaN or infinity in either picture, taken as black
    uint32_t width, height;
    float *error_map; // a pixel's FLIP error, or its alpha difference if larger; 1 if not finite
} comparison;

compare_scores compare_default_limits(void);

// Fails only when out of memory: pictures that differ are a result.
bool compare_images(const image *reference, const image *test, const compare_scores *limits,
                    comparison *result, failure *why);
void comparison_free(comparison *result);

// Of a measured comparison: 8-bit pixels run from black through red to white; floats hold the
// errors themselves.
bool comparison_heat_map(const comparison *result, pixel_format format, image *map, failure *why);

// Pixels that hold NaN or infinity.
uint64_t image_count_non_finite(const image *picture);
