// stb_image inflates all that a PNG holds, up to 4 GiB, however few pixels its header gives. So any
// file large enough to do harm is inflated here, within bounds, and handed on uncompressed.
#define ZLIB_CONST
#include <endian.h>
#include <zlib.h>

#include "scene/images/decode/decoders.h"
#include "scene/util/array.h"
#include "scene/util/memory.h"

enum {
    HARMLESS_SIZE = 1 << 18, // deflate packs at most 1032 bytes into one
    SPARE_DATA = 1 << 20,    // some writers leave a little after the pixels
    FIRST_CHUNK = 8,
    CHUNK_FRAME = 12, // length, type and checksum
    ZLIB_HEADER = 2,
    BLOCK_HEADER = 5,
    BLOCK_SIZE = UINT16_MAX
};

typedef struct unpacker {
    z_stream stream;
    int result;
    size_t most;        // that the pixels can take
    size_t header_left; // of zlib's
    ARRAY(uint8_t) out;
} unpacker;

static size_t load_big_endian(const uint8_t *bytes) {
    return __builtin_bswap32(load_u32(bytes));
}

// Allows for interlacing, which gives a row several filter bytes and ragged ends.
static size_t most_data(const uint8_t *header) {
    static const size_t channels[8] = {1, 0, 3, 1, 2, 0, 4};
    size_t row = load_big_endian(header) * header[8] * channels[header[9] & 7] / 8;
    return (row + 8) * load_big_endian(header + 4) + SPARE_DATA;
}

static bool append(unpacker *u, const void *bytes, size_t size) {
    if (!ARRAY_RESERVE(u->out, u->out.count + size))
        return false;
    memcpy(u->out.items + u->out.count, bytes, size);
    u->out.count += (uint32_t)size;
    return true;
}

// One stored block, in a chunk of its own. stb_image reads no checksums.
static bool append_block(unpacker *u, const uint8_t *data, uint16_t size, bool is_last) {
    uint32_t length = htobe32(BLOCK_HEADER + (uint32_t)size);
    uint32_t sizes = htole32(size | ~(uint32_t)size << 16);
    return append(u, &length, 4) && append(u, is_last ? "IDAT\1" : "IDAT\0", 5) &&
           append(u, &sizes, 4) && append(u, data, size) && append(u, "\0\0\0", 4);
}

static void inflate_chunk(unpacker *u, const uint8_t *data, size_t size) {
    size_t skipped = u->header_left < size ? u->header_left : size;
    u->header_left -= skipped;
    u->stream.next_in = data + skipped;
    u->stream.avail_in = (uInt)(size - skipped);
    uint8_t block[BLOCK_SIZE];
    do {
        u->stream.next_out = block;
        u->stream.avail_out = BLOCK_SIZE;
        u->result = inflate(&u->stream, Z_NO_FLUSH);
        u->result = u->result == Z_BUF_ERROR ? Z_OK : u->result; // it only wants the next chunk
        if (!append_block(u, block, (uint16_t)(BLOCK_SIZE - u->stream.avail_out),
                          u->result == Z_STREAM_END))
            u->result = Z_MEM_ERROR;
    } while (u->result == Z_OK && !u->stream.avail_out && u->stream.total_out <= u->most);
}

// Keeps the chunks before the data as they are. Those after it say nothing about pixels.
static void unpack_chunks(unpacker *u, image_source file) {
    // A chunk that holds zlib's header alone.
    static const char data_start[] = "\0\0\0\2IDAT\x78\1\0\0\0";
    bool in_data = false;
    for (size_t at = FIRST_CHUNK, size; u->result == Z_OK && u->stream.total_out <= u->most;
         at += CHUNK_FRAME + size) {
        if (file.size - at < CHUNK_FRAME ||
            (size = load_big_endian(file.bytes + at)) > file.size - at - CHUNK_FRAME)
            return;
        const uint8_t *type = file.bytes + at + 4;
        if (memcmp(type, "IHDR", 4) == 0 && size == 13 && !u->most)
            u->most = most_data(type + 4);
        if (memcmp(type, "CgBI", 4) == 0) // Apple's variant has no zlib header
            u->header_left = 0;
        if (memcmp(type, "IDAT", 4) != 0)
            continue;
        if (in_data || (append(u, file.bytes, at) &&
                        (!u->header_left || append(u, data_start, sizeof data_start))))
            inflate_chunk(u, type + 4, size);
        else
            u->result = Z_MEM_ERROR;
        in_data = true;
    }
}

static bool unpack(unpacker *u, image_source file, failure *why) {
    static const char end[] = "\0\0\0\4IDAT\0\0\0\0\0\0\0\0" // where zlib's checksum would be
                              "\0\0\0\0IEND\0\0\0";
    u->result = inflateInit2(&u->stream, -MAX_WBITS);
    unpack_chunks(u, file);
    inflateEnd(&u->stream);
    if (u->stream.total_out > u->most)
        return FAIL(why, STATUS_INPUT, "damaged: its data inflates to far more than its pixels");
    if (u->result == Z_OK)
        return FAIL(why, STATUS_INPUT, "cut short");
    if (u->result == Z_DATA_ERROR)
        return FAIL(why, STATUS_INPUT, "damaged: its data does not inflate");
    return (u->result == Z_STREAM_END && append(u, end, sizeof end)) || FAIL_OUT_OF_MEMORY(why);
}

bool decode_png(image_source file, image *picture, failure *why) {
    if (file.measured || file.size <= HARMLESS_SIZE)
        return decode_8_bit(file, picture, why);
    size_t unused;
    image_source header = {file.bytes, file.size, file.most_pixels, &unused};
    unpacker u = {.header_left = ZLIB_HEADER};
    bool ok = decode_8_bit(header, picture, why) && unpack(&u, file, why) &&
              decode_8_bit((image_source){u.out.items, u.out.count, file.most_pixels, NULL},
                           picture, why);
    ARRAY_FREE(u.out);
    return ok;
}
