// PNG, through libpng.
#include <errno.h>
#include <png.h>

#include "scene/images/decode/decoders.h"

typedef struct png_reading {
    image_source file;
    size_t position;
    bool is_invalid;
    failure *why;
} png_reading;

static void read_bytes(png_structp png, png_bytep out, size_t size) {
    png_reading *in = png_get_io_ptr(png);
    if (size > in->file.size - in->position)
        png_error(png, "the file ends early");
    memcpy(out, in->file.bytes + in->position, size);
    in->position += size;
}

static void stop(png_structp png, const char *cause) {
    png_reading *in = png_get_error_ptr(png);
    in->is_invalid = errno != ENOMEM;
    (void)(in->is_invalid ? FAIL(in->why, STATUS_INPUT, "damaged or cut short (%s)", cause)
                          : FAIL_OUT_OF_MEMORY(in->why));
    png_longjmp(png, 1);
}

static void ignore(png_structp png, const char *warning) {
    (void)png, (void)warning;
}

static void note_color_space(png_structp png, png_infop info, image *picture) {
    char *name;
    png_bytep profile;
    png_uint_32 size;
    if (png_get_iCCP(png, info, &name, &(int){0}, &profile, &size)) {
        decoder_note_profile(picture, profile, size);
        return;
    }
    double gamma, xy[8];
    if (png_get_gAMA(png, info, &gamma) && fabs(gamma - 1 / 2.2) > 0.01)
        snprintf(picture->color_space, sizeof picture->color_space, "gamma %.3g", 1 / gamma);
    if (png_get_cHRM(png, info, &xy[6], &xy[7], &xy[0], &xy[1], &xy[2], &xy[3], &xy[4], &xy[5]))
        decoder_note_primaries(picture, xy);
}

static bool read_picture(png_structp png, png_infop info, png_reading *in, image *picture) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, in, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // ours give the better message
    png_read_info(png, info);
    pixel_format format = png_get_bit_depth(png, info) == 16 ? PIXELS_RGBA16 : PIXELS_RGBA8;
    if (!decoder_begin(in->file, png_get_image_width(png, info), png_get_image_height(png, info),
                       format, picture, in->why))
        return false;
    if (in->file.measured)
        return true;
    note_color_space(png, info, picture);
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t row_size = picture->width * pixel_byte_count(format);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < picture->height; y++)
            png_read_row(png, (png_bytep)picture->pixels + y * row_size, NULL);
    return true;
}

// Stored scenes may use such files, since the first release read them. If this finds damage too,
// libpng has said it better.
static bool salvage(image_source file, image *picture, failure *why) {
    failure second;
    image_free(picture);
    picture->is_salvaged = decode_png_leniently(file, picture, &second);
    if (!picture->is_salvaged && second.kind != FAILURE_PLAIN)
        *why = second;
    return picture->is_salvaged;
}

bool decode_png(image_source file, image *picture, failure *why) {
    png_reading in = {.file = file, .why = why};
    errno = 0;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &in, stop, ignore);
    png_infop info = png_create_info_struct(png);
    bool ok = info ? read_picture(png, info, &in, picture) : FAIL_OUT_OF_MEMORY(why);
    png_destroy_read_struct(&png, &info, NULL);
    return ok || (in.is_invalid && salvage(file, picture, why));
}
