// PNG, JPEG and Radiance HDR. stb_image_write is compiled here, rather than linked, so that it uses
// our parallel deflate and zlib's checksum.
#include "scene/images/encode/encoders.h"

#include <pthread.h>
#include <stdlib.h>
#include <zlib.h>

#include "scene/images/encode/deflate.h"

// stb forgets to free these if it has no room for the file, and passes no context to keep them in.
static _Thread_local unsigned char *compressed_rows;

static unsigned char *compress_rows(const unsigned char *rows, int size, int *compressed_size) {
    size_t written;
    compressed_rows = deflate_parallel(rows, (size_t)size, &written);
    *compressed_size = (int)written;
    return compressed_rows;
}

#define STBIW_ZLIB_COMPRESS(rows, size, written, level) compress_rows(rows, size, written)
#define STBIW_CRC32(bytes, size) (unsigned)crc32(0, bytes, (uInt)(size))
#define STB_IMAGE_WRITE_STATIC
#ifndef __clang_analyzer__ // the library's code is not ours to analyse
#define STB_IMAGE_WRITE_IMPLEMENTATION
#else
#undef STB_IMAGE_WRITE_STATIC
#endif
#include <stb_image_write.h>

enum {
    PNG_FILTER_UP = 2, // trying all five on every row would take longer than compressing
    JPEG_QUALITY = 95, // above 90, colour keeps its full resolution
    JPEG_MAX_SIDE = 65535
};

typedef struct sink {
    FILE *stream;
    bool whole;
} sink;

static sink sink_open(encoded_image *out) {
    FILE *stream = open_memstream(&out->bytes, &out->size);
    return (sink){stream, stream != NULL};
}

// A stream in memory that cannot grow sets no error flag: only the call's result tells.
static void append(void *context, void *bytes, int size) {
    sink *to = context;
    to->whole = to->whole && fwrite(bytes, 1, (size_t)size, to->stream) == (size_t)size;
}

static bool sink_close(sink *to, bool encoded, const encoded_image *out, failure *why) {
    bool closed = to->stream && fclose(to->stream) == 0 && out->bytes;
    return (closed && encoded && to->whole) || FAIL_OUT_OF_MEMORY(why);
}

static void choose_png_filter(void) {
    stbi_write_force_png_filter = PNG_FILTER_UP;
}

bool encode_png(const image *picture, encoded_image *out, failure *why) {
    const uint8_t *rgba = picture->pixels;
    size_t count = image_pixel_count(picture);
    uint8_t *rgb = malloc(count * 3 + 1);
    if (!rgb)
        return FAIL_OUT_OF_MEMORY(why);
    uint8_t common_alpha = 255;
    for (size_t i = 0; i < count; i++) {
        memcpy(rgb + i * 3, rgba + i * 4, 4); // one move; the next pixel covers the alpha
        common_alpha &= rgba[i * 4 + 3];
    }
    bool opaque = common_alpha == 255 && !picture->keeps_alpha;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_png_filter);
    compressed_rows = NULL;
    sink to = sink_open(out);
    bool ok = stbi_write_png_to_func(append, &to, (int)picture->width, (int)picture->height,
                                     opaque ? 3 : 4, opaque ? rgb : rgba, 0);
    if (!ok)
        free(compressed_rows);
    free(rgb);
    return sink_close(&to, ok, out, why);
}

bool encode_jpeg(const image *picture, encoded_image *out, failure *why) {
    if (picture->width > JPEG_MAX_SIDE || picture->height > JPEG_MAX_SIDE)
        return FAIL(why, STATUS_OUTPUT, "a JPEG has at most %d pixels a side", JPEG_MAX_SIDE);
    sink to = sink_open(out);
    bool ok = stbi_write_jpg_to_func(append, &to, (int)picture->width, (int)picture->height, 4,
                                     picture->pixels, JPEG_QUALITY);
    return sink_close(&to, ok, out, why);
}

bool encode_hdr(const image *picture, encoded_image *out, failure *why) {
    const float *rgba = picture->pixels;
    size_t count = image_pixel_count(picture);
    for (size_t i = 0; i < count * 4; i++)
        if (i % 4 != 3 && !(rgba[i] >= 0.0f && rgba[i] < 0x1p127f))
            return FAIL(why, STATUS_OUTPUT, "pixel %zu,%zu: this format cannot hold %g; use .exr",
                        i / 4 % picture->width, i / 4 / picture->width, rgba[i]);
    sink to = sink_open(out);
    bool ok =
        stbi_write_hdr_to_func(append, &to, (int)picture->width, (int)picture->height, 4, rgba);
    return sink_close(&to, ok, out, why);
}
