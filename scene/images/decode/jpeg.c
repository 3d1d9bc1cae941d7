// JPEG, through libjpeg-turbo.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jerror.h>
#include <jpeglib.h>

#include "scene/images/decode/decoders.h"

enum {
    MOST_SCANS = 256 // each takes a pass over the picture; encoders write about ten
};

typedef struct jpeg_reading {
    struct jpeg_decompress_struct decoder; // first, since it is all that the callbacks are given
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf stopped;
    failure *why;
} jpeg_reading;

static void stop(j_common_ptr decoder) {
    jpeg_reading *in = (jpeg_reading *)decoder;
    char cause[JMSG_LENGTH_MAX];
    decoder->err->format_message(decoder, cause);
    (void)(decoder->err->msg_code == JERR_OUT_OF_MEMORY
               ? FAIL_OUT_OF_MEMORY(in->why)
               : FAIL(in->why, STATUS_INPUT, "damaged, cut short or unsupported (%s)", cause));
    longjmp(in->stopped, 1);
}

// Where data is missing or cannot be decoded, the library only warns, and fills in grey.
static void hear_message(j_common_ptr decoder, int level) {
    int code = decoder->err->msg_code;
    bool is_harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                       code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL ||
                       code == JWRN_BOGUS_ICC;
    if (level < 0 && !is_harmless)
        stop(decoder);
}

static void count_scans(j_common_ptr decoder) {
    jpeg_reading *in = (jpeg_reading *)decoder;
    if (in->decoder.input_scan_number <= MOST_SCANS)
        return;
    failure_set(in->why, STATUS_INPUT, "damaged: it has over %d scans", MOST_SCANS);
    longjmp(in->stopped, 1);
}

// Photoshop, which wrote nearly all such files, stores 255 for no ink.
static void inks_to_colors(image *picture) {
    uint8_t *pixel = picture->pixels, *end = pixel + image_byte_count(picture);
    for (; pixel < end; pixel += 4) {
        for (int c = 0; c < 3; c++)
            pixel[c] = (uint8_t)((pixel[c] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

static bool read_picture(jpeg_reading *in, image_source file, image *picture) {
    struct jpeg_decompress_struct *decoder = &in->decoder;
    if (setjmp(in->stopped))
        return false;
    jpeg_create_decompress(decoder);
    decoder->progress = &in->progress;
    jpeg_mem_src(decoder, file.bytes, file.size);
    jpeg_save_markers(decoder, JPEG_APP0 + 2, UINT16_MAX); // the ICC profile
    jpeg_read_header(decoder, TRUE);
    if (!decoder_begin(file, decoder->image_width, decoder->image_height, PIXELS_RGBA8, picture,
                       in->why))
        return false;
    if (file.measured)
        return true;
    JOCTET *profile;
    unsigned profile_size;
    if (jpeg_read_icc_profile(decoder, &profile, &profile_size))
        decoder_note_profile(picture, profile, profile_size);
    free(profile);
    if (decoder->out_color_space != JCS_CMYK)
        decoder->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(decoder);
    while (decoder->output_scanline < picture->height) {
        JSAMPROW row =
            (JSAMPROW)picture->pixels + (size_t)4 * picture->width * decoder->output_scanline;
        jpeg_read_scanlines(decoder, &row, 1);
    }
    if (decoder->out_color_space == JCS_CMYK)
        inks_to_colors(picture);
    return true;
}

bool decode_jpeg(image_source file, image *picture, failure *why) {
    jpeg_reading in = {.progress = {.progress_monitor = count_scans}, .why = why};
    in.decoder.err = jpeg_std_error(&in.errors);
    in.errors.error_exit = stop;
    in.errors.emit_message = hear_message;
    bool ok = read_picture(&in, file, picture);
    jpeg_destroy_decompress(&in.decoder);
    return ok;
}
