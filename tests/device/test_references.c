// Renders match two converged images from Blender Cycles.
#include "scene/images/read.h"
#include "scene/open/open.h"
#include "tests/support/render.h"

static void check_against(const char *reference_name, const char *input, const char *sky,
                          const char *eye, const char *target, const char *fov) {
    const char *flags[SETTING_COUNT] = {
        [SETTING_size] = "96x96",  [SETTING_spp] = "512", [SETTING_bounces] = "64",
        [SETTING_clamp] = "0",     [SETTING_env] = sky,   [SETTING_eye] = eye,
        [SETTING_target] = target, [SETTING_fov] = fov};
    scene_overrides overrides = {0};
    failure why = {0};
    for (uint32_t key = 0; key < SETTING_COUNT; key++)
        if (flags[key])
            assert_ok(overrides_set(&overrides, (setting_key)key, flags[key], &why), why);
    scene s;
    image reference = {0};
    assert_ok(scene_open(test_data_path(input).text, &overrides, &s, &why), why);
    assert_ok(image_read(test_data_path(reference_name).text, &reference, &why), why);
    image picture = render_scene(&s);

    double mean_error = worst_tile_error(&reference, &picture, 96, 0.0);
    double tile_error = worst_tile_error(&reference, &picture, 8, 0.02);
    print_message("%s: means within %.2f%%, worst tile %.3f\n", reference_name, 100 * mean_error,
                  tile_error);
    assert_true(mean_error <= 0.01);
    assert_true(tile_error <= 0.05);
    image_free(&picture);
    image_free(&reference);
    scene_free(&s);
}

static void the_cornell_box(void **state) {
    (void)state;
    check_against("reference/cornell.pfm", "cornell/CornellBox-Original.obj", "none", "0,1,3.9",
                  "0,1,0", "40");
}

static void blocks_under_a_strong_sun(void **state) {
    (void)state;
    check_against("reference/blocks.pfm", "reference/blocks.obj",
                  test_data_path("env/rooitou_park_1k.hdr").text, "1,2.2,6.5", "0,0.9,0", "45");
}

int main(int argc, char **argv) {
    if (!getenv("RAYSMITH_TEST_DATA")) {
        print_message("skipped: RAYSMITH_TEST_DATA is not set\n");
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cornell_box),
        cmocka_unit_test(blocks_under_a_strong_sun),
    };
    return run_device_tests(tests, argc, argv);
}
