#include "scene/images/read.h"

#include <stdlib.h>

#include "scene/images/decode/decoders.h"
#include "scene/util/array.h"
#include "scene/util/file_read.h"

typedef struct image_format {
    const char *name;
    const char *signature;
    size_t pixels_per_byte; // more than its best compression reaches
    bool (*decode)(image_source file, image *picture, failure *why);
} image_format;

static const image_format formats[] = {
    {"PNG", "\x89PNG", 10000, decode_png},
    {"JPEG", "\xff\xd8\xff", 2000, decode_jpeg},
    {"BMP", "BM", 8, decode_8_bit},
    {"HDR", "#?R", 16, decode_radiance},
    {"PFM", "PF", 1, decode_pfm},
    {"PFM", "Pf", 1, decode_pfm},
    {"EXR", "v/1\x01", 2000, decode_exr},
    // Recognised only to be refused by name.
    {"a WebP image", "RIFF", 0, NULL},
    {"a KTX image", "\xabKTX", 0, NULL},
    {"a DDS image", "DDS ", 0, NULL},
    {"a GIF image", "GIF8", 0, NULL},
    {"a TIFF image", "II*", 0, NULL},
    {"a TIFF image", "MM", 0, NULL},
    {"a Git LFS pointer", "version https://git-lfs", 0, NULL},
};
static const image_format tga = {"TGA", "", 64, decode_8_bit};
static const image_format page = {"an HTML or XML page", "", 0, NULL};

static const image_format *find_format(const uint8_t *bytes, size_t size) {
    // TGA has no signature: its second byte is 0 or 1, and its third one of six image types.
    if (size >= 18 && bytes[1] <= 1 && (bytes[2] & 3) != 0 && (bytes[2] & ~11) == 0)
        return &tga;
    size_t blanks = 0;
    while (blanks < size && bytes[blanks] <= ' ')
        blanks++;
    if (blanks < size && bytes[blanks] == '<')
        return &page;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        size_t length = strlen(formats[i].signature);
        if (size >= length && memcmp(bytes, formats[i].signature, length) == 0)
            return &formats[i];
    }
    return NULL;
}

static bool decode(const char *name, image_source file, image *picture, failure *why) {
    *picture = (image){0};
    const image_format *format = find_format(file.bytes, file.size);
    if (!format || !format->decode)
        return FAIL(why, STATUS_INPUT, "%s: %s, not a PNG, JPEG, TGA, BMP, HDR, PFM or EXR image",
                    name,
                    format      ? format->name
                    : file.size ? "unknown content"
                                : "an empty file");
    file.most_pixels = file.size * format->pixels_per_byte;
    if (format->decode(file, picture, why))
        return true;
    image_free(picture);
    return FAIL_IN(why, "%s: %s", name, format->name);
}

bool image_decode(const char *name, const void *bytes, size_t size, image *picture, failure *why) {
    return decode(name, (image_source){.bytes = bytes, .size = size}, picture, why);
}

bool image_require_finite(const char *name, image *picture, failure *why) {
    const float *values = picture->pixels;
    size_t count = picture->format == PIXELS_RGBA8 ? 0 : image_byte_count(picture) / sizeof(float);
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i]))
            continue;
        failure_set(why, STATUS_INPUT,
                    "%s: the pixel in column %zu, row %zu from the top is not finite", name,
                    i / 4 % picture->width, i / 4 / picture->width);
        image_free(picture);
        return false;
    }
    return true;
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
