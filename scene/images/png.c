// stb_image inflates all that a PNG holds, up to 4 GiB, however few pixels its header gives. So
// data that could inflate that far is first inflated here, into nothing, until the rest no longer
// could.
#define ZLIB_CONST
#include <zlib.h>

#include "scene/images/decoders.h"
#include "scene/limits.h"

enum {
    FIRST_CHUNK = 8,
    CHUNK_FRAME = 12, // length, type and checksum
    ZLIB_HEADER = 2,
    BEST_DEFLATE_RATIO = 1032
};

static size_t load_big_endian(const uint8_t *bytes) {
    return (size_t)bytes[0] << 24 | (size_t)bytes[1] << 16 | (size_t)bytes[2] << 8 | bytes[3];
}

// False once there is no more to learn.
static bool inflate_chunk(z_stream *stream, const uint8_t *file_end, size_t most, int *result) {
    uint8_t discarded[1 << 16];
    while (stream->avail_in) {
        size_t possible = BEST_DEFLATE_RATIO * (size_t)(file_end - stream->next_in);
        if (stream->total_out > most || stream->total_out + possible <= most)
            return false;
        stream->next_out = discarded;
        stream->avail_out = sizeof discarded;
        if ((*result = inflate(stream, Z_NO_FLUSH)) != Z_OK)
            return false;
    }
    return true;
}

static bool check_inflation(encoded_image file, size_t most, failure *why) {
    z_stream stream = {0};
    int result = inflateInit2(&stream, -MAX_WBITS);
    size_t header_left = ZLIB_HEADER;
    for (size_t at = FIRST_CHUNK, length; result == Z_OK && at + CHUNK_FRAME <= file.size;
         at += CHUNK_FRAME + length) {
        const uint8_t *type = file.bytes + at + 4;
        length = load_big_endian(file.bytes + at);
        if (memcmp(type, "CgBI", 4) == 0) // Apple's variant has no zlib header
            header_left = 0;
        if (memcmp(type, "IDAT", 4) != 0 || length > file.size - at - CHUNK_FRAME)
            continue;
        size_t skipped = header_left < length ? header_left : length;
        header_left -= skipped;
        stream.next_in = type + 4 + skipped;
        stream.avail_in = (uInt)(length - skipped);
        if (!inflate_chunk(&stream, file.bytes + file.size, most, &result))
            break;
    }
    bool fits = stream.total_out <= most;
    inflateEnd(&stream);
    if (result == Z_MEM_ERROR)
        return FAIL_OUT_OF_MEMORY(why);
    if (result == Z_DATA_ERROR)
        return FAIL(why, STATUS_INPUT, "damaged: its data does not inflate");
    return fits ||
           FAIL(why, STATUS_INPUT, "damaged: its data inflates to far more than its pixels");
}

bool decode_png(encoded_image file, image *picture, failure *why) {
    size_t pixel_bytes = 0;
    encoded_image header = file;
    header.measured = &pixel_bytes;
    // With 16 bits a channel and a byte a row, the data is at most 2.25 times our pixels.
    return (file.measured ||
            (decode_8_bit(header, picture, why) &&
             check_inflation(file, pixel_bytes / 4 * 9 + DECODED_BASE_BYTES / 2, why))) &&
           decode_8_bit(file, picture, why);
}
