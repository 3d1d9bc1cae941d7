#include <stb_image_write.h>
#include <stdio.h>
#include <webp/encode.h>

#include "scene/image.h"
#include "scene/images/read.h"
#include "scene/images/write.h"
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
    // A PNG's or a JPEG's pixels are whole without its last bytes.
    for (size_t size = 0; size + 16 < file.size; size += 7) {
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
    uint8_t *webp;
    size_t size = WebPEncodeLosslessRGBA(bytes, SIDE, SIDE, 4 * SIDE, &webp);
    check_file(scratch_bytes("picture", webp, size).text, 4, 0.004);
    WebPFree(webp);
}

static void float_formats(void **state) {
    (void)state;
    float values[VALUES];
    for (int i = 0; i < VALUES; i++)
        values[i] = pattern(i);
    test_path path = scratch_path("picture");
    assert_true(stbi_write_hdr(path.text, SIDE, SIDE, 3, values));
    check_file(path.text, 3, 0);
    failure why;
    path = scratch_path("picture.exr");
    assert_ok(image_write(path.text, &(image){SIDE, SIDE, PIXELS_RGBA32F, .pixels = values}, &why),
              why);
    check_file(path.text, 4, 0);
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

static void rarer_encodings_of_one_colour(void **state) {
    (void)state;
    const char *names[] = {"chroma.exr", "half.tif", "inks.jpg"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char path[64];
        snprintf(path, sizeof path, "tests/fuzz/seeds/image/%s", names[i]);
        image picture = read_ok(path);
        vec4 last = image_get_pixel(&picture, image_pixel_count(&picture) - 1);
        assert_near(v3_length(v3_sub(v4_xyz(last), v3(0.75f, 0.25f, 0.5f))), 0, 0.02);
        assert_near(last.w, 1, 0);
        image_free(&picture);
    }
}

static void refusals_give_the_cause(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"PF\n70000 1\n-1\n", "past the limit"},
        {"PF\n9000 9000\n-1\n", "cut short"},
        {"PF\n0 4\n-1\n", "no pixels"},
        {"PF\nwide\n", "header"},
        {"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 9000 +X 9000\nabcd", "cut short"},
        {"RIFF....WEBP", "WebP: damaged"},
        {"DDS ", "a DDS image, not"},
        {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {"\xef\xbb\xbf<!DOCTYPE html>", "an HTML page"},
        {"<svg>", "SVG or other XML, not"},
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
        cmocka_unit_test(eight_bit_formats),
        cmocka_unit_test(float_formats),
        cmocka_unit_test(pfm_in_both_byte_orders),
        cmocka_unit_test(refusals_give_the_cause),
        cmocka_unit_test(rarer_encodings_of_one_colour),
        cmocka_unit_test(public_environments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
