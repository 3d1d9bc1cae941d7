#include "app/batch/blank.h"

#include <stdio.h>

#include "scene/open/darkness.h"
#include "scene/space/placement.h"

enum {
    BLACK_LEVEL = 4, // of 255
    WHITE_LEVEL = 248,
    PIXELS_PER_STRAY = 1000 // a few fireflies make no picture
};

#define MIDDLE_GREY 0.18

typedef enum tone {
    TONE_CLEAR,
    TONE_BLACK,
    TONE_WHITE,
    TONE_OTHER,
    TONE_COUNT
} tone;

// Linear light may be in any unit, so it is never too bright, and only none is too dark.
static tone tone_of_pixel(const image *picture, size_t index) {
    if (picture->format == PIXELS_RGBA32F) {
        const float *p = (const float *)picture->pixels + 4 * index;
        return p[3] == 0 ? TONE_CLEAR : p[0] + p[1] + p[2] == 0 ? TONE_BLACK : TONE_OTHER;
    }
    const uint8_t *p = (const uint8_t *)picture->pixels + 4 * index;
    if (p[3] == 0)
        return TONE_CLEAR;
    if (maxu(p[0], maxu(p[1], p[2])) <= BLACK_LEVEL)
        return TONE_BLACK;
    return minu(p[0], minu(p[1], p[2])) >= WHITE_LEVEL ? TONE_WHITE : TONE_OTHER;
}

// A model that is burnt out, before a black background, counts as white.
static tone tone_of_picture(const image *picture) {
    size_t total = image_pixel_count(picture), counts[TONE_COUNT] = {0};
    for (size_t i = 0; i < total && counts[TONE_OTHER] <= total / PIXELS_PER_STRAY; i++)
        counts[tone_of_pixel(picture, i)]++;
    size_t strays = (total - counts[TONE_CLEAR]) / PIXELS_PER_STRAY;
    if (counts[TONE_OTHER] > strays)
        return TONE_OTHER;
    return counts[TONE_WHITE] > strays ? TONE_WHITE : counts[TONE_BLACK] ? TONE_BLACK : TONE_CLEAR;
}

// The --exposure that makes the lit pixels grey. NAN if hardly any are lit.
static double find_exposure(renderer *r) {
    image linear = {0};
    failure ignored;
    double sum = 0;
    size_t lit = 0, total = 0;
    if (renderer_read_image(r, PIXELS_RGBA32F, &(render_settings){0}, &linear, &ignored))
        total = image_pixel_count(&linear);
    for (size_t i = 0; i < total; i++) {
        const float *p = (const float *)linear.pixels + 4 * i;
        float level = maxf(p[0], maxf(p[1], p[2]));
        sum += level > 0 ? log2f(level) : 0;
        lit += level > 0;
    }
    image_free(&linear);
    double stops = round(log2(MIDDLE_GREY) - sum / (double)lit) + 0.0;
    return lit > total / 100 && fabs(stops) <= MAX_EXPOSURE ? stops : NAN;
}

static bool is_within(dbox box, dvec3 point) {
    dbox grown = dbox_grow(box, point);
    return d3_equal(grown.min, box.min) && d3_equal(grown.max, box.max);
}

#define ADVISE(advice, ...) snprintf((advice)->text, sizeof(advice)->text, __VA_ARGS__)

static void explain_darkness(const scene *s, const camera *view, blank_advice *advice) {
    dbox bounds = scene_rough_bounds(s, 0, s->objects.count);
    bool has_sky = s->environment.kind != ENVIRONMENT_NONE;
    if (s->settings.bounces == 0) {
        ADVISE(advice, "black: with no bounces, only emitters show; try --bounces 1");
    } else if (has_sky && is_within(bounds, view->eye)) {
        camera outside = *view;
        camera_frame(&outside, s->up, bounds, 1);
        ADVISE(advice,
               "black: the camera may be inside a closed surface, such as a sky dome, that keeps "
               "the light out; add a light there, or try --eye %.6g,%.6g,%.6g",
               outside.eye.x, outside.eye.y, outside.eye.z);
    } else if (s->environment.kind == ENVIRONMENT_STUDIO) {
        ADVISE(advice, "black: the surfaces in view may be black; try --clay");
    } else {
        ADVISE(advice, "black: %s; try --env studio",
               scene_is_unlit(s) ? "nothing lights the scene"
                                 : "the scene's lights reach nothing that is in view");
    }
}

blank_advice picture_diagnose(const image *picture, renderer *r, const scene *s,
                              const camera *view) {
    blank_advice advice = {""};
    if (settings_have_background_color(&s->settings)) // which may well be white or black
        return advice;
    tone found = tone_of_picture(picture);
    double stops = found == TONE_BLACK || found == TONE_WHITE ? find_exposure(r) : NAN;
    dvec3 center = found == TONE_CLEAR ? scene_center(s) : d3(0, 0, 0);
    if (found == TONE_CLEAR)
        ADVISE(&advice, "empty: the camera sees nothing; try --target %.6g,%.6g,%.6g", center.x,
               center.y, center.z);
    else if (!isnan(stops))
        ADVISE(&advice, "%s for the exposure; try --exposure %g",
               found == TONE_WHITE ? "white: the light is too strong"
                                   : "black: the light is too weak",
               stops);
    else if (found == TONE_BLACK)
        explain_darkness(s, view, &advice);
    else if (s->environment.kind == ENVIRONMENT_STUDIO && !s->settings.clay &&
             scene_is_all_black(s))
        ADVISE(&advice, "a silhouette: the materials or vertex colours are all black; try --clay");
    return advice;
}
