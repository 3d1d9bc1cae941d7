// stb_image trusts a JPEG's tables: it overruns one that is too long, follows one that was never
// given, and shows stale memory for a colour that has no scan. So the segments are checked first.
#include "scene/images/decode/decoders.h"

enum {
    BASELINE_FRAME = 0xc0,
    PROGRESSIVE_FRAME = 0xc2,
    CODE_TABLES = 0xc4,
    FIRST_RESTART = 0xd0,
    END_OF_IMAGE = 0xd9,
    SCAN = 0xda,
    MOST_SCANS = 256 // each takes a pass over the picture; encoders write about ten
};

typedef struct jpeg_state {
    bool has_table[2][16]; // DC and AC, by number
    bool unscanned[256];   // by a component's number
    bool progressive;
    unsigned scans;
} jpeg_state;

// A table is its kind and number, how many codes have each length from 1 to 16, and their values.
static bool check_tables(jpeg_state *state, const uint8_t *body, size_t size, failure *why) {
    for (size_t at = 0; at < size;) {
        size_t codes = 0;
        for (size_t length = 1; length <= 16 && at + length < size; length++)
            codes += body[at + length];
        if (body[at] >> 4 > 1 || codes > 256 || at + 17 + codes > size)
            return FAIL(why, STATUS_INPUT, "damaged: a Huffman table is malformed");
        state->has_table[body[at] >> 4][body[at] & 15] = true;
        at += 17 + codes;
    }
    return true;
}

// A count, each component's number and tables, the range of coefficients, and which of their bits.
static bool check_scan(jpeg_state *state, const uint8_t *body, size_t size, failure *why) {
    if (size < 6 || size != 4 + 2 * (size_t)body[0] || ++state->scans > MOST_SCANS)
        return FAIL(why, STATUS_INPUT, "damaged: a scan is malformed, or there are over %d",
                    MOST_SCANS);
    bool from_dc = body[size - 3] == 0, refines = body[size - 1] >> 4;
    bool uses_dc = from_dc && !refines, uses_ac = !from_dc || !state->progressive;
    for (size_t at = 1; at < size - 3; at += 2) {
        if ((uses_dc && !state->has_table[0][body[at + 1] >> 4]) ||
            (uses_ac && !state->has_table[1][body[at + 1] & 15]))
            return FAIL(why, STATUS_INPUT, "damaged: a scan uses a Huffman table that is missing");
        state->unscanned[body[at]] &= !uses_dc;
    }
    return true;
}

static bool check_segment(jpeg_state *state, uint8_t marker, const uint8_t *body, size_t size,
                          failure *why) {
    if (marker == CODE_TABLES)
        return check_tables(state, body, size, why);
    if (marker == SCAN)
        return check_scan(state, body, size, why);
    if (marker >= BASELINE_FRAME && marker <= PROGRESSIVE_FRAME) {
        state->progressive = marker == PROGRESSIVE_FRAME;
        for (size_t at = 6; at < size; at += 3)
            state->unscanned[body[at]] = true;
    } else if (marker >> 4 == BASELINE_FRAME >> 4) {
        return FAIL(why, STATUS_INPUT, "lossless and arithmetic coding are not supported");
    }
    return true;
}

static bool check_segments(image_source file, failure *why) {
    jpeg_state state = {0};
    const uint8_t *end = file.bytes + file.size;
    for (const uint8_t *at = file.bytes;
         (at = memchr(at, 0xff, (size_t)(end - at))) && ++at < end;) {
        uint8_t marker = *at;
        if (marker == END_OF_IMAGE)
            return !memchr(state.unscanned, true, sizeof state.unscanned) ||
                   FAIL(why, STATUS_INPUT, "damaged: a colour has no scan");
        if (marker == 0 || marker == 0xff || (marker >= FIRST_RESTART && marker < END_OF_IMAGE))
            continue;
        size_t size = end - at < 3 ? 0 : (size_t)(at[1] << 8 | at[2]);
        if (size < 2 || size >= (size_t)(end - at))
            break;
        if (!check_segment(&state, marker, at + 3, size - 2, why))
            return false;
        at += 1 + size;
    }
    return FAIL(why, STATUS_INPUT, "cut short");
}

bool decode_jpeg(image_source file, image *picture, failure *why) {
    return check_segments(file, why) && decode_8_bit(file, picture, why);
}
