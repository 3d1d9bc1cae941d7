#include "render/compare/compare.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "render/compare/flip.h"

// Added to a pixel's brightness before dividing by it, so that noise in deep shadow counts little.
#define DARK_LEVEL 0.02

compare_scores compare_default_limits(void) {
    // A region may hold three wholly wrong pixels; alpha may be off by half an 8-bit step.
    return (compare_scores){.mean = 0.01, .region = 0.05, .alpha = 0.002, .flip = 1.0};
}

static bool is_finite_at(const image *picture, size_t i) {
    if (picture->format != PIXELS_RGBA32F)
        return true;
    vec4 pixel = ((const vec4 *)picture->pixels)[i];
    return v3_is_finite(v4_xyz(pixel)) && isfinite(pixel.w);
}

uint64_t image_count_non_finite(const image *picture) {
    uint64_t count = 0;
    for (size_t i = 0; i < image_pixel_count(picture); i++)
        count += !is_finite_at(picture, i);
    return count;
}

static vec4 srgb_pixel_to_linear(vec4 pixel) {
    vec3 light = display_to_linear(v4_xyz(pixel));
    return v4(light.x, light.y, light.z, pixel.w);
}

// In steps of a 16-bit channel.
static int code_at(const image *picture, size_t channel) {
    return picture->format == PIXELS_RGBA8 ? 257 * ((const uint8_t *)picture->pixels)[channel]
                                           : ((const uint16_t *)picture->pixels)[channel];
}

// Takes whole numbers as sRGB, and pixels that are not finite as black.
static bool copy_as_linear(const image *picture, image *linear, failure *why) {
    if (!image_create(linear, picture->width, picture->height, PIXELS_RGBA32F, why))
        return false;
    vec4 *out = linear->pixels;
    if (picture->format == PIXELS_RGBA32F) {
        for (size_t i = 0; i < image_pixel_count(picture); i++)
            out[i] = is_finite_at(picture, i) ? ((const vec4 *)picture->pixels)[i] : v4(0, 0, 0, 1);
        return true;
    }
    float decoded[256];
    for (int code = 0; code < 256; code++)
        decoded[code] = srgb_to_linear((float)code / 255.0f);
    const uint8_t *in = picture->pixels;
    for (size_t i = 0; i < image_pixel_count(picture); i++, in += 4)
        out[i] = picture->format == PIXELS_RGBA8
                     ? v4(decoded[in[0]], decoded[in[1]], decoded[in[2]], (float)in[3] / 255.0f)
                     : srgb_pixel_to_linear(image_get_pixel(picture, i));
    return true;
}

// A float picture that is dark throughout is meant to be exposed, so its shadows lie lower.
static double dark_level(const image *linear) {
    const vec4 *pixels = linear->pixels;
    double sum = 0.0;
    for (size_t i = 0; i < image_pixel_count(linear); i++)
        sum += v3_largest(v3_abs(v4_xyz(pixels[i])));
    return fmin(DARK_LEVEL, fmax(0.1 * sum / (double)image_pixel_count(linear), 1e-6));
}

typedef struct picture_pair {
    const image *given[2]; // the reference, then the test
    image linear[2];
} picture_pair;

// Fills in the scores that need no neighbours, and each pixel's relative error.
static void measure_pixels(const picture_pair *pair, float *relative_errors, comparison *result) {
    const float *a = pair->linear[0].pixels, *b = pair->linear[1].pixels;
    int step =
        pair->given[0]->format == PIXELS_RGBA8 || pair->given[1]->format == PIXELS_RGBA8 ? 257 : 1;
    size_t count = image_pixel_count(pair->given[0]);
    double dark = result->hdr ? dark_level(&pair->linear[0]) : DARK_LEVEL;
    double squares = 0.0, relative_sum = 0.0, flip_sum = 0.0;
    float largest = 0.0f, largest_alpha = 0.0f;
    for (size_t i = 0; i < count; i++) {
        float relative = 0.0f;
        for (size_t c = i * 4; c < i * 4 + 3; c++) {
            double linear_difference = fabs((double)a[c] - b[c]);
            int steps =
                result->hdr ? 0 : abs(code_at(pair->given[0], c) - code_at(pair->given[1], c));
            double difference = result->hdr ? linear_difference : steps / 65535.0;
            squares += difference * difference;
            largest = maxf(largest, (float)fmin(difference, FLT_MAX));
            // The slightest change can tip a value into the coarser picture's next step.
            if (result->hdr || steps > step) {
                double brightness = maxf(fabsf(a[c]), fabsf(b[c])) + dark;
                relative = maxf(relative, minf((float)(linear_difference / brightness), 1.0f));
            }
        }
        float alpha = minf(fabsf(a[i * 4 + 3] - b[i * 4 + 3]), 1.0f);
        bool finite = is_finite_at(pair->given[0], i) && is_finite_at(pair->given[1], i);
        largest_alpha = maxf(largest_alpha, alpha);
        relative_errors[i] = relative;
        relative_sum += relative;
        flip_sum += result->error_map[i];
        result->non_finite += !finite;
        result->error_map[i] = finite ? maxf(result->error_map[i], alpha) : 1.0f;
    }
    result->rmse = sqrt(squares / (3.0 * (double)count));
    result->psnr = 20.0 * log10(1.0 / result->rmse);
    result->largest = largest;
    result->scores.mean = relative_sum / (double)count;
    result->scores.flip = flip_sum / (double)count;
    result->scores.alpha = largest_alpha;
}

// Tries the square at every position, since a fixed grid would quarter a patch on its corners.
// Overwrites each row of `errors` with its sums over the square's height.
static void find_worst_region(float *errors, comparison *result) {
    size_t width = result->width;
    uint32_t across = minu(COMPARE_REGION_SIDE, result->width);
    uint32_t down = minu(COMPARE_REGION_SIDE, result->height);
    float worst = 0.0f;
    for (uint32_t y = 0; y + down <= result->height; y++) {
        float *columns = errors + y * width;
        for (size_t below = 1; below < down; below++)
            for (size_t x = 0; x < width; x++)
                columns[x] += columns[below * width + x];
        for (uint32_t x = 0; x + across <= width; x++) {
            float sum = 0.0f;
            for (uint32_t column = x; column < x + across; column++)
                sum += columns[column];
            if (sum > worst) {
                worst = sum;
                result->region_x = x;
                result->region_y = y;
            }
        }
    }
    result->scores.region = (double)worst / (across * down);
}

static bool measure(const image *reference, const image *test, comparison *result, failure *why) {
    result->measured = true;
    result->hdr = reference->format == PIXELS_RGBA32F || test->format == PIXELS_RGBA32F;
    result->width = reference->width;
    result->height = reference->height;
    result->error_map = malloc(image_pixel_count(reference) * sizeof(float));
    float *relative_errors = calloc(image_pixel_count(reference), sizeof(float));
    picture_pair pair = {.given = {reference, test}};
    bool ok = ((result->error_map && relative_errors) || FAIL_OUT_OF_MEMORY(why)) &&
              copy_as_linear(reference, &pair.linear[0], why) &&
              copy_as_linear(test, &pair.linear[1], why) &&
              flip_errors(&pair.linear[0], &pair.linear[1], result->hdr, result->error_map, why);
    if (ok) {
        measure_pixels(&pair, relative_errors, result);
        find_worst_region(relative_errors, result);
    }
    image_free(&pair.linear[0]);
    image_free(&pair.linear[1]);
    free(relative_errors);
    return ok;
}

__attribute__((format(printf, 2, 3))) static void reject(comparison *result, const char *format,
                                                         ...) {
    char reason[sizeof result->reason];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    size_t used = strlen(result->reason);
    snprintf(result->reason + used, sizeof result->reason - used, "%s%s", used ? "; " : "", reason);
    result->passed = false;
}

static void judge(const compare_scores *limits, comparison *result) {
    const compare_scores *scores = &result->scores;
    if (result->non_finite)
        reject(result, "NaN or infinity in %llu of the pixels",
               (unsigned long long)result->non_finite);
    if (scores->mean > limits->mean)
        reject(result, "mean error %.3g is over %g", scores->mean, limits->mean);
    if (scores->region > limits->region)
        reject(result, "region error %.3g at %u,%u is over %g", scores->region, result->region_x,
               result->region_y, limits->region);
    if (scores->alpha > limits->alpha)
        reject(result, "alpha error %.3g is over %g", scores->alpha, limits->alpha);
    if (scores->flip > limits->flip)
        reject(result, "FLIP %.3g is over %g", scores->flip, limits->flip);
}

// Equal numbers mean different things in pictures that their files describe differently.
static void judge_tag(const char *reference, const char *test, const char *usual,
                      comparison *result) {
    if (strcmp(reference, test) != 0)
        reject(result, "the image has %s but the reference has %s", *test ? test : usual,
               *reference ? reference : usual);
}

bool compare_images(const image *reference, const image *test, const compare_scores *limits,
                    comparison *result, failure *why) {
    *result = (comparison){.passed = true};
    judge_tag(reference->color_space, test->color_space, "sRGB's colours", result);
    judge_tag(reference->window, test->window, "the whole frame", result);
    if (reference->width != test->width || reference->height != test->height) {
        reject(result, "the image is %ux%u but the reference is %ux%u", test->width, test->height,
               reference->width, reference->height);
        return true;
    }
    if (!measure(reference, test, result, why)) {
        comparison_free(result);
        return false;
    }
    judge(limits, result);
    return true;
}

void comparison_free(comparison *result) {
    free(result->error_map);
    *result = (comparison){0};
}
