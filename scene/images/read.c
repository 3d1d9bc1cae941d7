#include "scene/images/read.h"

#include <stdlib.h>
#include <string.h>

#include "scene/images/decode/decoders.h"
#include "scene/util/array.h"
#include "scene/util/file_read.h"

typedef struct image_format {
    const char *name;
    const char *signature;
    image_decoder *decode;
} image_format;

// In a signature, ? stands for any byte.
static const image_format formats[] = {
    {"PNG", "\x89PNG", decode_png},
    {"JPEG", "\xff\xd8\xff", decode_jpeg},
    {"WebP", "RIFF????WEBP", decode_webp},
    {"TIFF", "II*", decode_tiff},
    {"TIFF", "II+", decode_tiff},
    {"TIFF", "MM", decode_tiff},
    {"BMP", "BM", decode_bmp},
    {"HDR", "#?R", decode_radiance},
    {"PFM", "PF", decode_pfm},
    {"PFM", "Pf", decode_pfm},
    {"EXR", "v/1\x01", decode_exr},
    // Recognised only to be refused by name.
    {"a KTX image", "\xabKTX", NULL},
    {"a DDS image", "DDS ", NULL},
    {"a GIF image", "GIF8", NULL},
};
static const image_format tga = {"TGA", "", decode_tga};
static const image_format markup = {"SVG or other XML", "", NULL};

static bool starts_with(const uint8_t *bytes, size_t size, const char *signature) {
    for (size_t i = 0; signature[i]; i++)
        if (i == size || (signature[i] != '?' && bytes[i] != (uint8_t)signature[i]))
            return false;
    return true;
}

static const image_format *find_format(const uint8_t *bytes, size_t size) {
    // TGA has no signature: its second byte is 0 or 1, and its third one of six image types.
    if (size >= 18 && bytes[1] <= 1 && (bytes[2] & 3) != 0 && (bytes[2] & ~11) == 0)
        return &tga;
    size_t blanks = 0;
    while (blanks < size && bytes[blanks] <= ' ')
        blanks++;
    if (blanks < size && bytes[blanks] == '<')
        return &markup;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (starts_with(bytes, size, formats[i].signature))
            return &formats[i];
    return NULL;
}

static bool check_not_impostor(image_source file, failure *why) {
    char start[256] = ""; // an embedded image ends in no zero
    size_t size = file.size < sizeof start ? file.size : sizeof start - 1;
    if (size)
        memcpy(start, file.bytes, size);
    return file_check_not_impostor((file_contents){start, size}, why);
}

static bool decode(const char *name, image_source file, image *picture, failure *why) {
    *picture = (image){0};
    const image_format *format = find_format(file.bytes, file.size);
    bool is_known = format && format->decode;
    if (!is_known && !check_not_impostor(file, why))
        return FAIL_IN(why, "%s", name);
    if (!is_known)
        return FAIL(why, STATUS_INPUT,
                    "%s: %s, not a PNG, JPEG, WebP, TIFF, TGA, BMP, HDR, PFM or EXR image", name,
                    format      ? format->name
                    : file.size ? "unknown content"
                                : "an empty file");
    if (format->decode(file, picture, why))
        return true;
    image_free(picture);
    return FAIL_IN(why, "%s: %s", name, format->name);
}

bool image_decode(const char *name, const void *bytes, size_t size, image *picture, failure *why) {
    if (!decode(name, (image_source){.bytes = bytes, .size = size}, picture, why))
        return false;
    if (find_format(bytes, size)->decode != decode_jpeg)
        return true;
    picture->jpeg = (encoded_image){malloc(size), size};
    if (!picture->jpeg.bytes) {
        image_free(picture);
        return FAIL_OUT_OF_MEMORY(why) || FAIL_IN(why, "%s", name);
    }
    memcpy(picture->jpeg.bytes, bytes, size);
    return true;
}

bool image_check_finite(const char *name, const image *picture, failure *why) {
    const float *values = picture->pixels;
    size_t count = picture->format == PIXELS_RGBA32F ? 4 * image_pixel_count(picture) : 0;
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return FAIL(why, STATUS_INPUT,
                        "%s: the pixel in column %zu, row %zu from the top is not finite", name,
                        i / 4 % picture->width, i / 4 / picture->width);
    return true;
}

// Half floats overflow here, so an infinite sun was at least this bright.
#define LARGEST_HALF 65504.0f

static void clamp_to_finite(image *picture) {
    float *values = picture->pixels, brightest = LARGEST_HALF;
    size_t count = 4 * image_pixel_count(picture);
    for (size_t i = 0; i < count; i++)
        brightest = isfinite(values[i]) ? maxf(brightest, values[i]) : brightest;
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            values[i] = values[i] > 0.0f ? brightest : 0.0f;
}

void image_ready_for_rendering(const char *name, image *picture, warning_list *warnings) {
    failure flaw;
    if (!image_check_finite(name, picture, &flaw)) {
        warn(warnings, "%s; infinite values are clamped, and undefined ones are 0", flaw.message);
        clamp_to_finite(picture);
    }
    if (picture->is_salvaged)
        warn(warnings,
             "%s: is not a valid PNG, as with a wrong checksum or in Apple's variant; it is read "
             "all the same, so look at it and save it again",
             name);
    if (*picture->window)
        warn(warnings, "%s: holds only %s, which is used as the whole image", name,
             picture->window);
}

bool image_measure(const char *name, const void *bytes, size_t size, size_t *decoded_bytes,
                   failure *why) {
    image unused;
    return decode(name, (image_source){bytes, size, .measured = decoded_bytes}, &unused, why);
}

bool image_read(const char *path, image *picture, failure *why) {
    *picture = (image){0};
    file_contents file;
    if (!file_read(path, &file, why))
        return false;
    bool ok = image_decode(path, file.bytes, file.size, picture, why);
    file_contents_free(&file);
    return ok;
}
