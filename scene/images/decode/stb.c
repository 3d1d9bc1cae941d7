// TGA, BMP and Radiance HDR, which have no library of their own, and the PNGs that libpng refuses.
// stb_image is compiled here with just those.
//
// Given memory, stb_image reads zeros past the end: a file that is cut short passes as whole, or in
// HDR's case never ends. So it reads through callbacks that notice.
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "scene/images/decode/decoders.h"

enum {
    SPARE_BYTES = 1 << 20 // some writers leave a little after the pixels
};

// stb would inflate all that a PNG holds, however few its pixels. It passes no context.
static _Thread_local size_t largest_buffer;

#define STBI_MALLOC malloc
#define STBI_FREE free
#define STBI_REALLOC(block, size) ((size) <= largest_buffer ? realloc(block, size) : NULL)
#define STBI_ONLY_PNG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#ifndef __clang_analyzer__ // the library's code is not ours to analyse
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb_image.h>

typedef struct stream {
    image_source file;
    size_t position;
    const char *lookahead; // stb's own buffer, which it fills first, and may overfill
    bool overran;
} stream;

static int stream_read(void *context, char *out, int wanted) {
    stream *in = context;
    if (!in->lookahead)
        in->lookahead = out;
    size_t left = in->file.size - in->position;
    size_t count = left < (size_t)wanted ? left : (size_t)wanted;
    memcpy(out, in->file.bytes + in->position, count);
    in->position += count;
    if (count == (size_t)wanted || (count > 0 && out == in->lookahead))
        return (int)count;
    in->overran = true;
    out[count] = 1; // unlike 0, this moves every decoder on towards its end
    return (int)count + 1;
}

static void stream_skip(void *context, int count) {
    stream *in = context;
    size_t left = in->file.size - in->position;
    in->position += (size_t)count < left ? (size_t)count : left;
}

static int stream_ended(void *context) {
    const stream *in = context;
    return in->position == in->file.size;
}

static bool fail_stream(const stream *in, failure *why) {
    if (errno == ENOMEM) // stb's own reason is often that of another decoder, tried before or after
        return FAIL_OUT_OF_MEMORY(why);
    if (in->overran)
        return FAIL(why, STATUS_INPUT, "cut short");
    const char *reason = stbi_failure_reason();
    return FAIL(why, STATUS_INPUT, "damaged or unsupported (%s)", reason ? reason : "no detail");
}

// Floats come as RGB: with alpha, a 16K environment would pass stb's limit of 2 GiB.
// `pixels_per_byte` is more than the format's best compression reaches.
static bool decode(image_source file, pixel_format format, size_t pixels_per_byte, image *picture,
                   failure *why) {
    const stbi_io_callbacks io = {stream_read, stream_skip, stream_ended};
    stream in = {.file = file};
    int width, height, channels;
    errno = 0;
    if (!stbi_info_from_callbacks(&io, &in, &width, &height, &channels))
        return fail_stream(&in, why);
    // A BMP that is stored top row first has a negative height.
    if (llabs((int64_t)width * height) > (int64_t)(file.size * pixels_per_byte))
        return FAIL(why, STATUS_INPUT, "cut short: %zu bytes cannot hold %dx%lld pixels", file.size,
                    width, llabs(height));
    if (!decoder_check_size(file, width, llabs(height), format, why))
        return false;
    if (file.measured)
        return true;
    in = (stream){.file = file};
    // A PNG's row has a byte for its filter and up to 8 for each pixel, and buffers grow by
    // doubling.
    largest_buffer = 2 * (file.size + 9 * (size_t)llabs((int64_t)width * height) + SPARE_BYTES);
    void *pixels = format == PIXELS_RGBA8
                       ? (void *)stbi_load_from_callbacks(&io, &in, &width, &height, &channels, 4)
                       : (void *)stbi_loadf_from_callbacks(&io, &in, &width, &height, &channels, 3);
    *picture = (image){(uint32_t)width, (uint32_t)height, format, .pixels = pixels};
    return (pixels && !in.overran) || fail_stream(&in, why);
}

static void undo_apples_changes(void) {
    stbi_convert_iphone_png_to_rgb(true);
    stbi_set_unpremultiply_on_load(true);
}

bool decode_png_leniently(image_source file, image *picture, failure *why) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, undo_apples_changes);
    return decode(file, PIXELS_RGBA8, 8256, picture, why);
}

bool decode_tga(image_source file, image *picture, failure *why) {
    return decode(file, PIXELS_RGBA8, 64, picture, why);
}

bool decode_bmp(image_source file, image *picture, failure *why) {
    return decode(file, PIXELS_RGBA8, 8, picture, why);
}

bool decode_radiance(image_source file, image *picture, failure *why) {
    if (!decode(file, PIXELS_RGBA32F, 16, picture, why))
        return false;
    if (file.measured)
        return true;
    float *values = realloc(picture->pixels, image_byte_count(picture));
    if (!values)
        return FAIL_OUT_OF_MEMORY(why);
    picture->pixels = values;
    for (size_t i = image_pixel_count(picture); i-- > 0;) {
        memmove(values + 4 * i, values + 3 * i, 3 * sizeof(float));
        values[4 * i + 3] = 1.0f;
    }
    return true;
}
