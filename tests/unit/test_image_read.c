#include <stb_image_write.h>
#include <stdio.h>
#include <tinyexr.h>

#include "scene/image.h"
#include "scene/images/read.h"
#include "scene/util/files.h"
#include "tests/support/check.h"

enum {
    SIDE = 16,
    VALUES = SIDE * SIDE * 4
};

// Exact in half floats and in Radiance's shared exponent.
static float pattern(int i) {
    return (float)(i % 61 + 1) / 64.0f;
}

static image read_ok(const char *path) {
    image picture;
    failure why;
    assert_ok(image_read(path, &picture, &why), why);
    return picture;
}

// Compares with `pattern` laid out in `channels`, then checks that no shorter file passes.
static void check_file(const char *path, int channels, double tolerance) {
    image picture = read_ok(path);
    assert_int_equal(picture.width, SIDE);
    assert_int_equal(picture.height, SIDE);
    for (int i = 0; i < VALUES; i++) {
        float value = picture.format == PIXELS_RGBA8 ? (float)((uint8_t *)picture.pixels)[i] / 255
                                                     : ((float *)picture.pixels)[i];
        bool opaque = i % 4 == 3 && channels < 4;
        assert_near(value, opaque ? 1 : pattern(i / 4 * channels + i % 4 % channels), tolerance);
    }
    image_free(&picture);

    file_contents file;
    failure why;
    assert_ok(file_read(path, &file, &why), why);
    for (size_t size = 0; size < file.size; size += 7) {
        assert_false(image_decode("cut", file.bytes, size, &picture, &why));
        assert_int_equal(why.status, STATUS_INPUT);
        assert_contains(why.message, "cut: ");
        assert_null(picture.pixels);
    }
    file_contents_free(&file);
}

static void eight_bit_formats(void **state) {
    (void)state;
    uint8_t bytes[VALUES];
    for (int i = 0; i < VALUES; i++)
        bytes[i] = (uint8_t)(pattern(i) * 255);
    test_path path = scratch_path("picture");
    for (int channels = 1; channels <= 4; channels += channels == 1 ? 2 : 1) {
        assert_true(stbi_write_png(path.text, SIDE, SIDE, channels, bytes, 0));
        check_file(path.text, channels, 0.004);
        for (stbi_write_tga_with_rle = 0; stbi_write_tga_with_rle < 2; stbi_write_tga_with_rle++) {
            assert_true(stbi_write_tga(path.text, SIDE, SIDE, channels, bytes));
            check_file(path.text, channels, 0.004);
        }
    }
    assert_true(stbi_write_bmp(path.text, SIDE, SIDE, 3, bytes));
    check_file(path.text, 3, 0.004);
    assert_true(stbi_write_jpg(path.text, SIDE, SIDE, 3, bytes, 100));
    check_file(path.text, 3, 0.03);
}

static void float_formats(void **state) {
    (void)state;
    float values[VALUES];
    for (int i = 0; i < VALUES; i++)
        values[i] = pattern(i);
    test_path path = scratch_path("picture");
    assert_true(stbi_write_hdr(path.text, SIDE, SIDE, 3, values));
    check_file(path.text, 3, 0);
    for (int channels = 1; channels <= 4; channels += channels == 1 ? 2 : 1)
        for (int half = 0; half < 2; half++) {
            assert_int_equal(SaveEXR(values, SIDE, SIDE, channels, half, path.text, NULL), 0);
            check_file(path.text, channels, 0);
        }
}

static void tiled_exr_in_a_layer(void **state) {
    (void)state;
    float values[2][SIDE / 2 * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        values[i % SIDE / (SIDE / 2)][i / SIDE * (SIDE / 2) + i % (SIDE / 2)] = pattern(i);
    unsigned char *planes[] = {(unsigned char *)values[0], (unsigned char *)values[1]};
    EXRTile tiles[] = {{0, 0, 0, 0, SIDE / 2, SIDE, &planes[0]},
                       {1, 0, 0, 0, SIDE / 2, SIDE, &planes[1]}};
    EXRImage tiled = {
        .tiles = tiles, .num_tiles = 2, .width = SIDE, .height = SIDE, .num_channels = 1};
    int type = TINYEXR_PIXELTYPE_FLOAT;
    EXRHeader header = {.data_window = {0, 0, SIDE - 1, SIDE - 1},
                        .tiled = 1,
                        .tile_size_x = SIDE / 2,
                        .tile_size_y = SIDE,
                        .channels = &(EXRChannelInfo){.name = "layer.Y"},
                        .num_channels = 1,
                        .pixel_types = &type,
                        .requested_pixel_types = &type};
    test_path path = scratch_path("tiled.exr");
    assert_int_equal(SaveEXRImageToFile(&tiled, &header, path.text, NULL), 0);
    check_file(path.text, 1, 0);
}

static void pfm_in_both_byte_orders(void **state) {
    (void)state;
    test_path path = scratch_path("picture");
    for (int channels = 1; channels <= 3; channels += 2) {
        FILE *file = fopen(path.text, "wb");
        assert_non_null(file);
        fputs(channels == 3 ? "PF\n16 16\n-1.0\n" : "Pf\r\n16 16\r\n1\r\n", file);
        for (int y = SIDE; y-- > 0;)
            for (int x = 0; x < SIDE * channels; x++) {
                uint32_t bits = float_to_bits(pattern(y * SIDE * channels + x));
                bits = channels == 3 ? bits : __builtin_bswap32(bits);
                fwrite(&bits, sizeof bits, 1, file);
            }
        fclose(file);
        check_file(path.text, channels, 0);
    }
}

static void sixteen_bit_png(void **state) {
    (void)state;
    // One grey pixel of 0x8040 in a stored block. stb_image reads no checksums.
    const char png[] = "\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\0\1\0\0\0\1\x10\0\0\0\0crc."
                       "\0\0\0\x0eIDAT\x78\1\1\3\0\xfc\xff\0\x80\x40sum.crc.\0\0\0\0IENDcrc.";
    image picture = read_ok(scratch_bytes("deep.png", png, sizeof png - 1).text);
    assert_memory_equal(picture.pixels, "\x80\x80\x80\xff", 4);
    image_free(&picture);
}

static void refusals_give_the_cause(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"PF\n70000 1\n-1\n", "past the limit"},
        {"PF\n9000 9000\n-1\n", "cut short"},
        {"PF\n0 4\n-1\n", "no pixels"},
        {"PF\nwide\n", "header"},
        {"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 9000 +X 9000\nabcd", "cut short"},
        {"RIFF....WEBP", "WebP"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
        {"", "empty"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        image picture;
        failure why;
        assert_false(image_decode("bad", cases[i][0], strlen(cases[i][0]), &picture, &why));
        assert_contains(why.message, cases[i][1]);
    }
}

static void public_environments(void **state) {
    (void)state;
    const char *names[] = {"env/rooitou_park_1k.hdr", "env/studio_small_09_1k.exr"};
    for (int i = 0; i < 2; i++) {
        image picture = read_ok(test_data_path(names[i]).text);
        assert_int_equal(picture.width, 1024);
        assert_int_equal(picture.height, 512);
        image_free(&picture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eight_bit_formats),    cmocka_unit_test(float_formats),
        cmocka_unit_test(tiled_exr_in_a_layer), cmocka_unit_test(pfm_in_both_byte_orders),
        cmocka_unit_test(sixteen_bit_png),      cmocka_unit_test(refusals_give_the_cause),
        cmocka_unit_test(public_environments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
