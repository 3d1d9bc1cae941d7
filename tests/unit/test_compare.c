#include "tests/support/check.h"

#include <float.h>

#include "render/compare/compare.h"
#include "scene/util/array.h"

static image blank(uint32_t width, uint32_t height, pixel_format format) {
    image picture;
    failure why;
    assert_ok(image_create(&picture, width, height, format, &why), why);
    return picture;
}

static void put(image *picture, uint32_t x, uint32_t y, vec3 color) {
    size_t i = (size_t)y * picture->width + x;
    if (picture->format == PIXELS_RGBA32F) {
        ((vec4 *)picture->pixels)[i] = v4(color.x, color.y, color.z, 1.0f);
        return;
    }
    uint8_t *rgba = (uint8_t *)picture->pixels + i * 4;
    for (uint32_t c = 0; c < 3; c++)
        rgba[c] = (uint8_t)lroundf(255.0f * linear_to_srgb(minf(v3_axis(color, c), 1.0f)));
    rgba[3] = 255;
}

static void fill(image *picture, uint32_t left, uint32_t top, uint32_t side, vec3 color) {
    for (uint32_t y = top; y < minu(top + side, picture->height); y++)
        for (uint32_t x = left; x < minu(left + side, picture->width); x++)
            put(picture, x, y, color);
}

static image flat(uint32_t width, uint32_t height, pixel_format format, float grey) {
    image picture = blank(width, height, format);
    fill(&picture, 0, 0, maxu(width, height), v3_all(grey));
    return picture;
}

// Ramps under a chequer. As floats it also has a highlight far above white.
static image chart(pixel_format format, float gain, uint32_t shift) {
    image picture = blank(100, 70, format);
    for (uint32_t y = 0; y < picture.height; y++) {
        for (uint32_t x = 0; x < picture.width; x++) {
            float shade = ((x + shift) / 9 + y / 7) % 2 ? gain : 0.3f * gain;
            put(&picture, x, y, v3_scale(v3((float)x / 100, (float)y / 70, 0.4f), shade));
        }
    }
    fill(&picture, 60 + shift, 20, 6, v3_all(40.0f * gain));
    return picture;
}

// Frees both pictures, and the result's error map.
static comparison judge(image reference, image test) {
    compare_scores limits = compare_default_limits();
    comparison result;
    failure why;
    assert_ok(compare_images(&reference, &test, &limits, &result, &why), why);
    comparison kept = result;
    kept.error_map = NULL;
    comparison_free(&result);
    image_free(&reference);
    image_free(&test);
    return kept;
}

static const pixel_format FORMATS[] = {PIXELS_RGBA8, PIXELS_RGBA32F};

static void equal_pictures_have_no_error(void **state) {
    (void)state;
    for (size_t f = 0; f < COUNT_OF(FORMATS); f++) {
        comparison result = judge(chart(FORMATS[f], 1, 0), chart(FORMATS[f], 1, 0));
        assert_true(result.passed);
        assert_near(result.rmse + result.largest + result.scores.flip + result.scores.region, 0, 0);
        assert_true(isinf(result.psnr));
    }
}

static void plain_measures_have_their_textbook_values(void **state) {
    (void)state;
    image test = flat(4, 4, PIXELS_RGBA32F, 0.5f);
    fill(&test, 0, 0, 2, v3_all(0.7f));
    comparison result = judge(flat(4, 4, PIXELS_RGBA32F, 0.5f), test);
    assert_near(result.rmse, 0.1, 1e-6);
    assert_near(result.psnr, 20.0, 1e-4);
    assert_near(result.largest, 0.2, 1e-6);
    assert_near(result.scores.mean, 0.25 * 0.2 / 0.72, 1e-6);
    assert_near(judge(flat(3, 3, PIXELS_RGBA8, 0), flat(3, 3, PIXELS_RGBA8, 1)).rmse, 1.0, 1e-9);
}

// The expected means are those of NVIDIA's flip-evaluator 1.7 on the same pictures.
static void flip_agrees_with_its_authors(void **state) {
    (void)state;
    static const struct {
        pixel_format format;
        float gain;
        uint32_t shift;
        double expected;
    } pairs[] = {
        {PIXELS_RGBA8, 0.9f, 0, 0.18928},   {PIXELS_RGBA8, 1.0f, 1, 0.17002},
        {PIXELS_RGBA8, 0.2f, 4, 0.83582},   {PIXELS_RGBA32F, 0.9f, 0, 0.16367},
        {PIXELS_RGBA32F, 1.0f, 1, 0.16092}, {PIXELS_RGBA32F, 3.0f, 4, 0.74573},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        comparison result = judge(chart(pairs[i].format, 1, 0),
                                  chart(pairs[i].format, pairs[i].gain, pairs[i].shift));
        assert_near(result.scores.flip, pairs[i].expected, 2e-4);
    }
}

static void a_patch_fails_at_any_size_and_place(void **state) {
    (void)state;
    static const uint32_t places[][4] = {
        {3, 2, 0, 0}, {8, 8, 0, 0}, {64, 64, 28, 28}, {1001, 703, 993, 695}, {1024, 1024, 60, 508}};
    for (size_t f = 0; f < COUNT_OF(FORMATS); f++) {
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            const uint32_t *place = places[i];
            image test = flat(place[0], place[1], FORMATS[f], 0.4f);
            fill(&test, place[2], place[3], 8, v3(0.4f, 0.4f, 0.45f));
            comparison result = judge(flat(place[0], place[1], FORMATS[f], 0.4f), test);
            assert_contains(result.reason, "region error");
            assert_int_equal(result.region_x, place[2]);
            assert_int_equal(result.region_y, place[3]);
        }
    }
}

static void a_tint_fails_at_any_brightness(void **state) {
    (void)state;
    static const float greys[] = {1e-4f, 0.2f, 1.5f, 1000.0f, FLT_MAX};
    for (size_t i = 0; i < COUNT_OF(greys); i++) {
        comparison result = judge(flat(20, 20, PIXELS_RGBA32F, greys[i]),
                                  flat(20, 20, PIXELS_RGBA32F, 0.97f * greys[i]));
        assert_contains(result.reason, "mean error");
        assert_true(result.scores.flip > 0.0 && result.scores.flip < 0.2);
    }
    assert_false(judge(chart(PIXELS_RGBA8, 1, 0), chart(PIXELS_RGBA8, 0.97f, 0)).passed);
    assert_false(judge(flat(9, 9, PIXELS_RGBA32F, 0), flat(9, 9, PIXELS_RGBA32F, 0.01f)).passed);
    assert_false(judge(flat(9, 9, PIXELS_RGBA32F, 1), flat(9, 9, PIXELS_RGBA32F, -1)).passed);
}

static void one_step_of_one_pixels_alpha_fails(void **state) {
    (void)state;
    image test = flat(300, 300, PIXELS_RGBA8, 0.5f);
    ((uint8_t *)test.pixels)[4003] = 254;
    comparison result = judge(flat(300, 300, PIXELS_RGBA8, 0.5f), test);
    assert_false(result.passed);
    assert_contains(result.reason, "alpha");
}

static void non_finite_values_fail_even_in_both(void **state) {
    (void)state;
    static const float values[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(values) * 4; i++) {
        for (unsigned sides = 1; sides <= 3; sides++) {
            image pair[2] = {flat(9, 9, PIXELS_RGBA32F, 0), flat(9, 9, PIXELS_RGBA32F, 0)};
            for (unsigned side = 0; side < 2; side++)
                if (sides >> side & 1)
                    ((float *)pair[side].pixels)[40 + i % 4] = values[i / 4];
            comparison result = judge(pair[0], pair[1]);
            assert_false(result.passed);
            assert_int_equal(result.non_finite, 1);
            assert_true(isfinite(result.rmse + result.scores.flip));
        }
    }
}

static void another_size_fails(void **state) {
    (void)state;
    comparison result = judge(flat(4, 6, PIXELS_RGBA8, 1), flat(6, 4, PIXELS_RGBA8, 1));
    assert_false(result.passed || result.measured);
    assert_contains(result.reason, "6x4");
}

static void rounding_and_stray_paths_pass(void **state) {
    (void)state;
    for (size_t f = 0; f < COUNT_OF(FORMATS); f++) {
        image pair[2] = {chart(FORMATS[f], 1, 0), chart(FORMATS[f], 1.0005f, 0)};
        for (uint32_t i = 0; i < 12; i++)
            put(&pair[i % 2], 3 + 8 * i, 5 + 5 * i, v3_all(500.0f));
        assert_string_equal(judge(pair[0], pair[1]).reason, "");
    }
}

static void eight_bit_pixels_meet_floats_as_srgb(void **state) {
    (void)state;
    comparison result = judge(flat(9, 9, PIXELS_RGBA8, 0.5f), flat(9, 9, PIXELS_RGBA32F, 0.5f));
    assert_true(result.passed && result.hdr);
    assert_false(judge(flat(9, 9, PIXELS_RGBA8, 1), flat(9, 9, PIXELS_RGBA32F, 2)).passed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_pictures_have_no_error),
        cmocka_unit_test(plain_measures_have_their_textbook_values),
        cmocka_unit_test(flip_agrees_with_its_authors),
        cmocka_unit_test(a_patch_fails_at_any_size_and_place),
        cmocka_unit_test(a_tint_fails_at_any_brightness),
        cmocka_unit_test(one_step_of_one_pixels_alpha_fails),
        cmocka_unit_test(non_finite_values_fail_even_in_both),
        cmocka_unit_test(another_size_fails),
        cmocka_unit_test(rounding_and_stray_paths_pass),
        cmocka_unit_test(eight_bit_pixels_meet_floats_as_srgb),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
