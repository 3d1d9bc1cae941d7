#include "app/web/picture_feed.h"

#include <math.h>
#include <string.h>
#include <turbojpeg.h>

#include "app/viewer/screen_pixels.h"
#include "scene/images/encode/encoders.h"
#include "scene/util/parallel.h"

// The link's time that a frame may take. Input's answer waits no longer than this behind it.
#define MOVING_SECONDS (1.0 / 40)
#define STILL_SECONDS (1.0 / 12)
// For which a picture must stand, before it is worth sending without loss.
#define FINISHED_PAUSE 0.15
#define UNFINISHED_PAUSE 1.0
#define PNG_BYTES_A_PIXEL 1.5

enum {
    THRIFTY_QUALITY = 50, // from here down, slower coding saves a tenth to a third of the bytes
    STRIP_ROWS = 256      // strips are coded and decoded side by side
};

// Quality goes before size does, and on a very slow link so does some of the frame rate. The shares
// need only be roughly right, as each picture corrects the estimate that they are used with.
static const struct grade {
    int quality;
    uint32_t shrinkage;
    double share;    // of the best grade's bytes
    double patience; // times the usual that it may take of the link
} grades[] = {{92, 1, 1, 1},      {85, 1, 0.7, 1},   {75, 1, 0.52, 1},    {60, 1, 0.4, 1},
              {50, 1, 0.29, 1},   {35, 1, 0.22, 1},  {22, 1, 0.15, 1.1},  {15, 1, 0.11, 1.2},
              {40, 2, 0.09, 1.5}, {25, 2, 0.065, 2}, {45, 4, 0.035, 2.5}, {25, 4, 0.025, 3},
              {30, 8, 0.01, 3}};

void feed_forget_sent(picture_feed *f, double now) {
    f->is_unsent = f->latest.pixels;
    f->sharp_rows = 0;
    f->changed_at = now;
}

bool feed_take(picture_feed *f, const screen_frame *frame, double now, failure *why) {
    const image *from = frame->picture;
    if (from->width != f->latest.width || from->height != f->latest.height) {
        f->best_bytes *=
            (double)image_pixel_count(from) / fmax((double)image_pixel_count(&f->latest), 1);
        image_free(&f->latest);
        if (!image_create(&f->latest, from->width, from->height, PIXELS_RGBA8, why))
            return false;
    }
    const uint32_t *restrict given = from->pixels;
    uint32_t *restrict kept = f->latest.pixels;
    for (size_t i = 0, count = image_pixel_count(from); i < count; i++)
        kept[i] = given[i] | 0xff000000;
    if (frame->is_transparent)
        lay_over_white(f->latest.pixels, from->pixels, image_pixel_count(from));
    f->is_new_view |= frame->is_new_view;
    f->is_full_size = frame->is_full_size;
    f->is_finished = frame->is_finished;
    f->last_input = frame->last_input;
    feed_forget_sent(f, now);
    return true;
}

double feed_seconds_to_wait(const picture_feed *f, double now) {
    if (f->is_unsent)
        return 0;
    if (f->sharp_rows == f->latest.height)
        return INFINITY;
    return f->changed_at + (f->is_finished ? FINISHED_PAUSE : UNFINISHED_PAUSE) - now;
}

// Shares the picture's pixels.
static image strip_of(const image *whole, SDL_Rect area) {
    return (image){whole->width, (uint32_t)area.h, PIXELS_RGBA8,
                   .pixels = (uint32_t *)whole->pixels + (size_t)area.y * whole->width};
}

// Each pixel of `small` is the mean of the four in the middle of its square.
static bool shrink(const image *whole, uint32_t by, image *small, failure *why) {
    if (!image_create(small, (whole->width + by - 1) / by, (whole->height + by - 1) / by,
                      PIXELS_RGBA8, why))
        return false;
    const uint32_t *from = whole->pixels;
    uint32_t *to = small->pixels;
    for (uint32_t y = 0; y < small->height; y++)
        for (uint32_t x = 0; x < small->width; x++, to++)
            for (uint32_t i = 0; i < 4; i++) {
                size_t column = minu(x * by + by / 2 - i % 2, whole->width - 1);
                size_t row = minu(y * by + by / 2 - i / 2, whole->height - 1);
                *to += from[row * whole->width + column] >> 2 & 0x3f3f3f3f;
            }
    return true;
}

static void compress(const image *strip, int quality, encoded_image *file) {
    int width = (int)strip->width, height = (int)strip->height;
    unsigned long size = tjBufSize(width, height, TJSAMP_420);
    unsigned char *bytes = malloc(size);
    tjhandle coder = bytes ? tjInitCompress() : NULL;
    file->bytes = (char *)bytes;
    if (!coder)
        return;
    int flags = TJFLAG_NOREALLOC | (quality <= THRIFTY_QUALITY ? TJFLAG_PROGRESSIVE : 0);
    if (tjCompress2(coder, strip->pixels, width, 0, height, TJPF_RGBX, &bytes, &size, TJSAMP_420,
                    quality, flags) == 0)
        file->size = size;
    tjDestroy(coder);
}

typedef struct coding {
    const image *whole;
    const struct grade *grade;
    patch *patches;
} coding;

static void encode_strip(void *context, size_t index) {
    const coding *work = context;
    patch *made = &work->patches[index];
    image strip = strip_of(work->whole, made->area), small = {0};
    failure why;
    if (work->grade->shrinkage == 1)
        compress(&strip, work->grade->quality, &made->file);
    else if (shrink(&strip, work->grade->shrinkage, &small, &why))
        compress(&small, work->grade->quality, &made->file);
    image_free(&small);
}

static const struct grade *choose_grade(const picture_feed *f, double bytes) {
    double best = f->best_bytes ? f->best_bytes : (double)image_pixel_count(&f->latest) / 2;
    const struct grade *chosen = grades;
    while (chosen + 1 < grades + COUNT_OF(grades) &&
           best * chosen->share > bytes * chosen->patience)
        chosen++;
    return chosen;
}

static bool add_strip(const picture_feed *f, uint32_t top, uint32_t rows, patch_list *patches,
                      failure *why) {
    SDL_Rect area = {0, (int)top, (int)f->latest.width, (int)minu(rows, f->latest.height - top)};
    return ARRAY_PUSH(*patches, ((patch){LAYER_PICTURE, .area = area})) || FAIL_OUT_OF_MEMORY(why);
}

static bool add_whole(picture_feed *f, const struct grade *grade, patch_list *patches,
                      failure *why) {
    uint32_t first = patches->count;
    for (uint32_t top = 0; top < f->latest.height; top += STRIP_ROWS * grade->shrinkage)
        if (!add_strip(f, top, STRIP_ROWS * grade->shrinkage, patches, why))
            return false;
    parallel_for(patches->count - first, encode_strip,
                 &(coding){&f->latest, grade, patches->items + first});
    double best = 0;
    for (uint32_t i = first; i < patches->count; i++)
        best += (double)patches->items[i].file.size / grade->share;
    f->best_bytes = f->best_bytes ? sqrt(f->best_bytes * best) : best;
    f->is_unsent = f->is_new_view = false;
    return true;
}

static bool add_sharp_strip(picture_feed *f, double bytes, patch_list *patches, failure *why) {
    double rows = fmin(fmax(bytes / PNG_BYTES_A_PIXEL / f->latest.width, 4), STRIP_ROWS);
    if (!add_strip(f, f->sharp_rows, (uint32_t)rows, patches, why))
        return false;
    patch *made = &patches->items[patches->count - 1];
    image strip = strip_of(&f->latest, made->area);
    f->sharp_rows += strip.height;
    return encode_png(&strip, &made->file, why);
}

bool feed_add_patches(picture_feed *f, double bytes_a_second, patch_list *patches, bool *is_shrunk,
                      failure *why) {
    double bytes = bytes_a_second * (f->is_new_view ? MOVING_SECONDS : STILL_SECONDS);
    const struct grade *grade = choose_grade(f, bytes);
    *is_shrunk = f->is_unsent && grade->shrinkage > 1;
    return f->is_unsent ? add_whole(f, grade, patches, why)
                        : add_sharp_strip(f, bytes, patches, why);
}

void feed_free(picture_feed *f) {
    image_free(&f->latest);
}
