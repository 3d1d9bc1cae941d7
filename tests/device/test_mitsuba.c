// Both integrators match converged pictures from Mitsuba 3, which mitsuba/make.py makes.
#include "scene/images/read.h"
#include "scene/open/open.h"
#include "tests/support/render.h"

#define FOLDER "tests/device/mitsuba/"

static void check_against(const char *reference_path, const char *scene_path) {
    scene s;
    image reference = {0};
    failure why = {0};
    assert_ok(scene_open(scene_path, NULL, &s, &why), why);
    assert_ok(image_read(reference_path, &reference, &why), why);
    // The CPU can afford fewer samples, so it averages larger tiles.
    s.settings.samples = testing_gpu() ? 4096 : 256;
    uint32_t tile = testing_gpu() ? 8 : 16;

    bool all_match = true;
    for (uint32_t chosen = 0; integrator_names[chosen]; chosen++) {
        s.settings.integrator = chosen;
        image picture = render_scene(&s);
        double mean_error = worst_tile_error(&reference, &picture, reference.width, 0.0);
        double tile_error = worst_tile_error(&reference, &picture, tile, 0.02);
        image_free(&picture);
        print_message("%s: means within %.2f%%, worst tile %.3f\n", integrator_names[chosen],
                      100 * mean_error, tile_error);
        all_match &= mean_error <= 0.01 && tile_error <= 0.03;
    }
    image_free(&reference);
    scene_free(&s);
    assert_true(all_match);
}

static void glossy_metal(void **state) {
    (void)state;
    check_against(FOLDER "glossy-metal.pfm", FOLDER "glossy-metal.json");
}

static void ice_water_that_overlaps_its_glass(void **state) {
    (void)state;
    check_against(FOLDER "ice-water.pfm", FOLDER "ice-water.json");
}

static void ice_water_that_touches_its_glass(void **state) {
    (void)state;
    check_against(FOLDER "ice-water.pfm", FOLDER "ice-water-touching.json");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(glossy_metal),
        cmocka_unit_test(ice_water_that_overlaps_its_glass),
        cmocka_unit_test(ice_water_that_touches_its_glass),
    };
    return run_device_tests(tests, argc, argv);
}
