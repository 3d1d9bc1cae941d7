// Each layout of a TIFF, as libtiff writes it, gives the same picture.
#include <tiffio.h>

#include "scene/images/read.h"
#include "tests/support/check.h"

enum {
    WIDTH = 20,
    HEIGHT = 18,
    SIDE = 16 // of a tile, and the rows of a strip
};

typedef struct layout {
    uint16_t bits, samples, compression;
    bool is_tiled, is_planar, is_bottom_up, is_inverted, is_big;
} layout;

static float value_at(size_t x, size_t y, size_t sample) {
    return (float)(x + 20 * y + 400 * sample) / 2000;
}

static void fill_block(layout l, size_t left, size_t top, size_t plane, void *block) {
    size_t width = l.is_tiled ? SIDE : WIDTH, samples = l.is_planar ? 1 : l.samples;
    for (size_t i = 0; i < width * SIDE * samples; i++) {
        size_t y = top + i / samples / width;
        float value =
            value_at(left + i / samples % width, l.is_bottom_up && y < HEIGHT ? HEIGHT - 1 - y : y,
                     plane + i % samples);
        value = l.is_inverted ? 1 - value : value;
        if (l.bits == 64)
            ((double *)block)[i] = value;
        else if (l.bits == 32)
            ((float *)block)[i] = value;
        else if (l.bits == 16)
            ((uint16_t *)block)[i] = (uint16_t)lroundf(value * UINT16_MAX);
        else
            ((uint8_t *)block)[i] = (uint8_t)lroundf(value * UINT8_MAX);
    }
}

static void write_tiff(const char *path, layout l) {
    TIFF *tiff = TIFFOpen(path, l.is_big ? "wb8" : "wl");
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, WIDTH);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, HEIGHT);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, l.bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, l.samples);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 l.bits >= 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, l.compression);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
                 l.is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION,
                 l.is_bottom_up ? ORIENTATION_BOTLEFT : ORIENTATION_TOPLEFT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 l.samples > 2   ? PHOTOMETRIC_RGB
                 : l.is_inverted ? PHOTOMETRIC_MINISWHITE
                                 : PHOTOMETRIC_MINISBLACK);
    if (l.samples % 2 == 0)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_UNASSALPHA});
    TIFFSetField(tiff, l.is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, SIDE);
    if (l.is_tiled)
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, SIDE);
    double block[WIDTH * SIDE * 4];
    uint16_t planes = l.is_planar ? l.samples : 1;
    for (uint16_t plane = 0; plane < planes; plane++) {
        for (uint32_t top = 0; top < HEIGHT; top += SIDE) {
            for (uint32_t left = 0; left < WIDTH; left += l.is_tiled ? SIDE : WIDTH) {
                fill_block(l, left, top, plane, block);
                assert_true((l.is_tiled ? TIFFWriteTile(tiff, block, left, top, 0, plane)
                                        : TIFFWriteEncodedStrip(
                                              tiff, TIFFComputeStrip(tiff, top, plane), block,
                                              TIFFVStripSize(tiff, minu(SIDE, HEIGHT - top)))) > 0);
            }
        }
    }
    TIFFClose(tiff);
}

static void each_layout_keeps_its_depth(void **state) {
    (void)state;
    const layout layouts[] = {
        {8, 4, .compression = COMPRESSION_LZW},
        {8, 1, COMPRESSION_PACKBITS, .is_inverted = true},
        {16, 3, COMPRESSION_ADOBE_DEFLATE, .is_planar = true, .is_big = true},
        {16, 2, COMPRESSION_NONE, .is_tiled = true, .is_bottom_up = true},
        {32, 4, COMPRESSION_LZW, .is_tiled = true, .is_planar = true},
        {64, 3, .compression = COMPRESSION_NONE},
    };
    test_path path = scratch_path("a.tif");
    for (const layout *l = layouts; l < layouts + COUNT_OF(layouts); l++) {
        write_tiff(path.text, *l);
        image picture;
        failure why;
        assert_ok(image_read(path.text, &picture, &why), why);
        assert_int_equal(image_byte_count(&picture), WIDTH * HEIGHT * minu(l->bits, 32) / 2);
        double step = ldexp(1, -l->bits);
        for (size_t i = 0; i < image_pixel_count(&picture); i++) {
            vec4 pixel = image_get_pixel(&picture, i);
            size_t x = i % WIDTH, y = i / WIDTH;
            assert_near(pixel.x, value_at(x, y, 0), step);
            assert_near(pixel.z, value_at(x, y, l->samples > 2 ? 2 : 0), step);
            assert_near(pixel.w, l->samples % 2 ? 1 : value_at(x, y, l->samples - 1), step);
        }
        image_free(&picture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_layout_keeps_its_depth)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
