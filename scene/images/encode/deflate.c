// Pieces of a fixed size are deflated on their own and end on byte boundaries, so that laid end to
// end they are one stream.
#include "scene/images/encode/deflate.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#include "scene/util/parallel.h"

enum {
    PIECE_BYTES = 128 * 1024,
    SLOT_BYTES = PIECE_BYTES + PIECE_BYTES / 8, // room for a piece that does not compress
    HEADER_BYTES = 2,
    CHECKSUM_BYTES = 4
};

typedef struct piece {
    const uint8_t *input;
    uint8_t *output;
    uInt input_size, output_size; // no output means failure
    uLong checksum;
    bool last;
} piece;

static void deflate_piece(void *context, size_t index) {
    piece *p = (piece *)context + index;
    z_stream stream = {.next_in = p->input,
                       .avail_in = p->input_size,
                       .next_out = p->output,
                       .avail_out = SLOT_BYTES};
    // A rendered picture has runs but hardly any longer repeats, so Z_RLE does not look for them.
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK)
        return;
    int result = deflate(&stream, p->last ? Z_FINISH : Z_SYNC_FLUSH);
    if (result == (p->last ? Z_STREAM_END : Z_OK) && stream.avail_out > 0)
        p->output_size = SLOT_BYTES - stream.avail_out;
    deflateEnd(&stream);
    p->checksum = adler32(1, p->input, p->input_size);
}

// Closes the gaps between the pieces' slots. Returns the stream's size, or 0 if a piece failed.
static size_t join_pieces(const piece *pieces, size_t count, uint8_t *stream) {
    size_t size = 0;
    stream[size++] = 0x78; // deflate with a 32 KB window
    stream[size++] = 0x01; // fastest, no dictionary
    uLong checksum = 1;
    for (const piece *p = pieces; p < pieces + count; p++) {
        if (!p->output_size)
            return 0;
        memmove(stream + size, p->output, p->output_size);
        size += p->output_size;
        checksum = adler32_combine(checksum, p->checksum, p->input_size);
    }
    for (int shift = 24; shift >= 0; shift -= 8)
        stream[size++] = (uint8_t)(checksum >> shift);
    return size;
}

uint8_t *deflate_parallel(const uint8_t *bytes, size_t size, size_t *compressed_size) {
    size_t count = size / PIECE_BYTES + 1;
    piece *pieces = calloc(count, sizeof *pieces);
    uint8_t *stream = malloc(HEADER_BYTES + count * SLOT_BYTES + CHECKSUM_BYTES);
    *compressed_size = 0;
    if (pieces && stream) {
        for (size_t i = 0; i < count; i++) {
            bool last = i + 1 == count;
            pieces[i] = (piece){.input = bytes + i * PIECE_BYTES,
                                .output = stream + HEADER_BYTES + i * SLOT_BYTES,
                                .input_size = last ? (uInt)(size % PIECE_BYTES) : PIECE_BYTES,
                                .last = last};
        }
        parallel_for(count, deflate_piece, pieces);
        *compressed_size = join_pieces(pieces, count, stream);
    }
    free(pieces);
    if (*compressed_size)
        return stream;
    free(stream);
    return NULL;
}
