// TIFF, through libtiff: the file's first picture.
#include <errno.h>
#include <stdlib.h>
#include <tiffio.h>

#include "scene/expansion.h"
#include "scene/images/decode/decoders.h"

typedef struct tiff_reading {
    image_source file;
    uint64_t position;
    char cause[256]; // of the library's latest error
    TIFF *tiff;
    uint32_t width, height;
    uint16_t bits, samples, sample_format, photometric, planar, orientation;
    uint16_t colors; // of the samples; the next, if there is one, may be alpha
    bool has_alpha, is_premultiplied;
} tiff_reading;

static tmsize_t read_bytes(thandle_t context, void *out, tmsize_t wanted) {
    tiff_reading *in = context;
    if (in->position >= in->file.size)
        return 0;
    size_t left = in->file.size - in->position;
    size_t count = left < (size_t)wanted ? left : (size_t)wanted;
    memcpy(out, in->file.bytes + in->position, count);
    in->position += count;
    return (tmsize_t)count;
}

static toff_t seek(thandle_t context, toff_t offset, int from) {
    tiff_reading *in = context;
    in->position = offset + (from == SEEK_CUR   ? in->position
                             : from == SEEK_END ? in->file.size
                                                : 0);
    return in->position;
}

static toff_t tell_size(thandle_t context) {
    return ((tiff_reading *)context)->file.size;
}

static int close_nothing(thandle_t context) {
    (void)context;
    return 0;
}

// With no context, it only keeps the library from printing.
static int hear(TIFF *tiff, void *context, const char *module, const char *format, va_list values) {
    (void)tiff, (void)module;
    tiff_reading *in = context;
    if (in)
        vsnprintf(in->cause, sizeof in->cause, format, values);
    return 1;
}

static bool fail_tiff(const tiff_reading *in, failure *why) {
    if (errno == ENOMEM)
        return FAIL_OUT_OF_MEMORY(why);
    return FAIL(why, STATUS_INPUT, "damaged, cut short or unsupported (%.*s)",
                (int)strcspn(in->cause, "\n"), in->cause);
}

static void read_tags(tiff_reading *in) {
    TIFFGetField(in->tiff, TIFFTAG_IMAGEWIDTH, &in->width);
    TIFFGetField(in->tiff, TIFFTAG_IMAGELENGTH, &in->height);
    TIFFGetField(in->tiff, TIFFTAG_PHOTOMETRIC, &in->photometric);
    TIFFGetFieldDefaulted(in->tiff, TIFFTAG_BITSPERSAMPLE, &in->bits);
    TIFFGetFieldDefaulted(in->tiff, TIFFTAG_SAMPLESPERPIXEL, &in->samples);
    TIFFGetFieldDefaulted(in->tiff, TIFFTAG_SAMPLEFORMAT, &in->sample_format);
    TIFFGetFieldDefaulted(in->tiff, TIFFTAG_PLANARCONFIG, &in->planar);
    TIFFGetFieldDefaulted(in->tiff, TIFFTAG_ORIENTATION, &in->orientation);
    uint16_t extra_count = 0, *extras = NULL;
    TIFFGetField(in->tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    in->colors = in->photometric == PHOTOMETRIC_RGB ? 3 : 1;
    in->has_alpha = in->samples > in->colors;
    in->is_premultiplied = extra_count && extras[0] == EXTRASAMPLE_ASSOCALPHA;
}

static bool has_floats(const tiff_reading *in) {
    return in->sample_format == SAMPLEFORMAT_IEEEFP;
}

// The library can convert every kind to RGBA, but only to 8 bits, and with alpha multiplied in.
static bool has_plain_samples(const tiff_reading *in) {
    return (in->photometric == PHOTOMETRIC_RGB || in->photometric == PHOTOMETRIC_MINISBLACK) &&
           in->samples >= in->colors &&
           (has_floats(in)
                ? in->bits == 16 || in->bits == 32 || in->bits == 64
                : in->sample_format == SAMPLEFORMAT_UINT && (in->bits == 8 || in->bits == 16));
}

static float half_to_float(uint16_t half) {
    int exponent = half >> 10 & 31, fraction = half & 1023;
    float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                 : exponent     ? ldexpf((float)(1024 + fraction), exponent - 25)
                                : ldexpf((float)fraction, -24);
    return half >> 15 ? -size : size;
}

static float sample_value(const tiff_reading *in, const void *block, size_t index) {
    if (in->bits == 64)
        return (float)((const double *)block)[index];
    if (in->bits == 32)
        return ((const float *)block)[index];
    if (in->bits == 8)
        return (float)((const uint8_t *)block)[index] / UINT8_MAX;
    uint16_t value = ((const uint16_t *)block)[index];
    return has_floats(in) ? half_to_float(value) : (float)value / UINT16_MAX;
}

// A strip or a tile, with each of the planes that are used.
typedef struct block {
    uint32_t left, top, width, height;
    size_t plane_size;
    uint8_t *planes;
} block;

static vec4 block_pixel(const tiff_reading *in, const block *b, size_t index) {
    float values[4] = {0};
    for (size_t s = 0; s < (size_t)in->colors + in->has_alpha; s++)
        values[s] = in->planar == PLANARCONFIG_SEPARATE
                        ? sample_value(in, b->planes + s * b->plane_size, index)
                        : sample_value(in, b->planes, index * in->samples + s);
    float alpha = in->has_alpha ? values[in->colors] : 1.0f;
    vec3 color = in->colors == 3 ? v3(values[0], values[1], values[2]) : v3_all(values[0]);
    if (in->is_premultiplied && alpha > 0.0f)
        color = v3_scale(color, 1.0f / alpha);
    return v4(color.x, color.y, color.z, alpha);
}

static bool read_block(const tiff_reading *in, const block *b, image *picture) {
    int planes = in->planar == PLANARCONFIG_SEPARATE ? in->colors + in->has_alpha : 1;
    for (int plane = 0; plane < planes; plane++) {
        uint8_t *into = b->planes + (size_t)plane * b->plane_size;
        if ((TIFFIsTiled(in->tiff)
                 ? TIFFReadTile(in->tiff, into, b->left, b->top, 0, (uint16_t)plane)
                 : TIFFReadEncodedStrip(in->tiff,
                                        TIFFComputeStrip(in->tiff, b->top, (uint16_t)plane), into,
                                        -1)) < 0)
            return false;
    }
    // The orientations go round the corners from the top left, and then again with rows as columns,
    // which the library does not follow either.
    int corner = (in->orientation - ORIENTATION_TOPLEFT) % 4;
    for (size_t y = 0; y < b->height && b->top + y < in->height; y++) {
        size_t row = corner >= 2 ? in->height - 1 - (b->top + y) : b->top + y;
        for (size_t x = 0; x < b->width && b->left + x < in->width; x++) {
            size_t column =
                corner == 1 || corner == 2 ? in->width - 1 - (b->left + x) : b->left + x;
            image_set_pixel(picture, row * in->width + column,
                            block_pixel(in, b, y * b->width + x));
        }
    }
    return true;
}

static bool read_samples(const tiff_reading *in, block b, image *picture) {
    bool ok = (b.planes = calloc(in->planar == PLANARCONFIG_SEPARATE ? 4 : 1, b.plane_size));
    for (b.top = 0; ok && b.top < in->height; b.top += b.height)
        for (b.left = 0; ok && b.left < in->width; b.left += b.width)
            ok = read_block(in, &b, picture);
    free(b.planes);
    return ok;
}

static block first_block(const tiff_reading *in) {
    block b = {.width = in->width, .plane_size = TIFFStripSize64(in->tiff)};
    TIFFGetFieldDefaulted(in->tiff, TIFFTAG_ROWSPERSTRIP, &b.height);
    b.height = minu(b.height, in->height);
    if (TIFFIsTiled(in->tiff)) {
        TIFFGetField(in->tiff, TIFFTAG_TILEWIDTH, &b.width);
        TIFFGetField(in->tiff, TIFFTAG_TILELENGTH, &b.height);
        b.plane_size = TIFFTileSize64(in->tiff);
    }
    return b;
}

static bool read_picture(tiff_reading *in, image *picture, failure *why) {
    read_tags(in);
    bool is_plain = has_plain_samples(in);
    pixel_format format = !is_plain || in->bits == 8 ? PIXELS_RGBA8
                          : has_floats(in)           ? PIXELS_RGBA32F
                                                     : PIXELS_RGBA16;
    block first = first_block(in);
    if (!image_check_limits(first.width, first.height, why) ||
        !check_room("a strip or tile", DECODED_BASE_BYTES, (double)in->file.size,
                    (double)first.plane_size, why) ||
        !decoder_begin(in->file, in->width, in->height, format, picture, why))
        return false;
    if (in->file.measured)
        return true;
    uint32_t size;
    void *profile;
    if (TIFFGetField(in->tiff, TIFFTAG_ICCPROFILE, &size, &profile))
        decoder_note_profile(picture, profile, size);
    return (is_plain ? read_samples(in, first, picture)
                     : TIFFReadRGBAImageOriented(in->tiff, in->width, in->height, picture->pixels,
                                                 ORIENTATION_TOPLEFT, true)) ||
           fail_tiff(in, why);
}

bool decode_tiff(image_source file, image *picture, failure *why) {
    tiff_reading in = {.file = file};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return FAIL_OUT_OF_MEMORY(why);
    TIFFOpenOptionsSetErrorHandlerExtR(options, hear, &in);
    TIFFOpenOptionsSetWarningHandlerExtR(options, hear, NULL);
    errno = 0;
    in.tiff = TIFFClientOpenExt("image", "r", &in, read_bytes, read_bytes, seek, close_nothing,
                                tell_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!in.tiff)
        return fail_tiff(&in, why);
    bool ok = read_picture(&in, picture, why);
    TIFFClose(in.tiff);
    return ok;
}
