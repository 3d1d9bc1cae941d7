// From random numbers to display bytes: alias tables, the sampler, the camera and tone maps.
#include "device/math/alias.h"
#include "render/renderer_state.h"
#include "render/world/alias_table.h"
#include "tests/support/render.h"
#include "tests/support/render_scenes.h"

enum {
    MOST_WEIGHTS = 1000
};

static void check_alias_table(device *dev, const double *weights, uint32_t count) {
    alias_entry entries[MOST_WEIGHTS];
    double sum = 0.0, chances[MOST_WEIGHTS] = {0};
    device_buffer table = {0};
    failure why = {0};
    assert_ok(alias_table_upload(dev, weights, count, &table, &sum, &why), why);
    device_download(dev, entries, table, count * sizeof *entries);
    device_free(dev, &table);
    assert_ok(device_finish(dev, &why), why);
    const uint32_t draws = 1 << 18;
    double mean_rest = 0.0;
    for (uint32_t i = 0; i < draws; i++) {
        alias_draw draw = alias_pick(entries, count, i << 14);
        assert_true(weights[draw.index] > 0.0);
        mean_rest += (double)draw.rest / draws;
    }
    assert_near(mean_rest, 0.5, 0.01);
    for (uint32_t i = 0; i < count; i++) {
        chances[i] += (double)entries[i].threshold / count;
        chances[entries[i].alias] += (1.0 - entries[i].threshold) / count;
    }
    for (uint32_t i = 0; i < count; i++)
        assert_near(chances[i], weights[i] / sum, 1e-6 * weights[i] / sum + 1e-7 / count);
}

static void alias_tables_draw_in_proportion(void **state) {
    (void)state;
    const uint32_t counts[] = {1, 2, 3, 10, MOST_WEIGHTS};
    renderer *r = test_renderer();
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 4 * COUNT_OF(counts); i++) {
        double weights[MOST_WEIGHTS];
        for (uint32_t j = 0; j < counts[i / 4]; j++) {
            double u = test_random(&seed);
            const double patterns[] = {0.1, u, pow(1e-12, u), j % 3 ? 0.0 : u};
            weights[j] = patterns[i % 4];
        }
        check_alias_table(r->tracer.dev, weights, counts[i / 4]);
    }
    renderer_destroy(r);
}

// However the square is cut into 2^n equal boxes, each holds one of the first 2^n points.
static void samples_are_stratified(void **state) {
    (void)state;
    for (uint32_t dimension = 0; dimension < 40; dimension++)
        for (uint32_t bits = 0; bits <= 8; bits++)
            for (uint32_t x_bits = 0; x_bits <= bits; x_bits++) {
                bool taken[256] = {false};
                for (uint32_t i = 0; i < 1u << bits; i++) {
                    bits2 u = sample_bits2(sampler_create(3, 17 * dimension, i), dimension);
                    uint64_t column = (uint64_t)u.x << x_bits >> 32;
                    uint64_t box = (uint64_t)u.y << (bits - x_bits) >> 32 << x_bits | column;
                    assert_false(taken[box]);
                    taken[box] = true;
                }
            }
}

static void dimensions_and_pixels_are_uncorrelated(void **state) {
    (void)state;
    const uint32_t pixels = 512, samples = 64;
    for (uint32_t dimension = 0; dimension < 12; dimension++) {
        double with_next_dimension = 0.0, with_next_pixel = 0.0;
        for (uint32_t i = 0; i < pixels * samples; i++) {
            sampler here = sampler_create(0, i / samples, i % samples);
            sampler beside = sampler_create(0, i / samples + 1, i % samples);
            double own = (sample_2d(here, dimension).x - 0.5) * 12 / (pixels * samples);
            with_next_dimension += own * (sample_2d(here, dimension + 1).x - 0.5);
            with_next_pixel += own * (sample_2d(beside, dimension).x - 0.5);
        }
        assert_near(with_next_dimension, 0.0, 0.03);
        assert_near(with_next_pixel, 0.0, 0.03);
    }
}

// At 90 degrees, the view is 2 high at a distance of 1. The card covers the top left pixel, and a
// quarter of the one beside it; stratified samples measure that exactly.
static void pixels_are_boxes_from_the_top_left(void **state) {
    (void)state;
    scene s = scene_from_json(
        "'render': {'size': [8, 4], 'spp': 64}, 'camera': {'eye': [0, 0, 1], 'fov': 90},"
        "'objects': [{'type': 'quad', 'size': 2, 'position': [-2.375, 1.5, 0],"
        " 'rotation': [90, 0, 0], 'material': {'color': 1, 'unlit': true}}]");
    image picture = render_scene(&s);
    for (uint32_t i = 0; i < 32; i++)
        assert_near(pixel_at(&picture, i % 8, i / 8).x, i == 0 ? 1 : i == 1 ? 0.25 : 0, 1e-6);
    image_free(&picture);
    scene_free(&s);
}

// Half way to the plane of focus, a lens of diameter 1 spreads a pixel over a disk of diameter 1/2.
static void a_lens_blurs_by_its_aperture(void **state) {
    (void)state;
    for (uint32_t focus = 2; focus <= 4; focus += 2) {
        scene s = scene_from_json(
            "'render': {'size': [4, 4], 'spp': 256}, 'camera': {'eye': [0, 0, 2], 'fov': 0.01,"
            " 'aperture': 1, 'focus_distance': %u}, 'objects': [{'type': 'disk', 'size': 0.25,"
            " 'rotation': [90, 0, 0], 'material': {'color': 1, 'unlit': true}}]",
            focus);
        assert_near(mean_radiance(s).x, focus == 2 ? 1.0 : 0.25, 0.005);
    }
}

static void tone_maps_give_their_published_values(void **state) {
    (void)state;
    const struct {
        tonemap curve;
        float exposure;
        vec3 radiance;
        uint8_t bytes[3];
    } cases[] = {
        {TONEMAP_NONE, 0, {0.002f, 0.18f, 7}, {7, 118, 255}},
        {TONEMAP_NONE, -2, {0, 0.72f, 4}, {0, 118, 255}},
        {TONEMAP_REINHARD, 0, {0, 0.25f, 3}, {0, 124, 225}},
        {TONEMAP_ACES, 0, {0, 1, 100}, {0, 214, 255}},
        {TONEMAP_NEUTRAL, 0, {0.22f, 0.24f, 0.79f}, {118, 124, 225}},
        {TONEMAP_NEUTRAL, 0, {4, 0, 0}, {253, 149, 149}},
        {TONEMAP_NEUTRAL, 100, {1e30f, 1e30f, 1e30f}, {255, 255, 255}},
    };
    scene s = scene_from_json("'render': {'size': [1, 1], 'spp': 1}, 'environment': [1, 1, 1]");
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        s.environment.color = cases[i].radiance;
        renderer *r = renderer_with(&s);
        image picture = render_loaded(r, &s);
        assert_true(v3_equal(pixel_at(&picture, 0, 0), cases[i].radiance));
        failure why = {0};
        assert_ok(renderer_read_image(
                      r, PIXELS_RGBA8,
                      &(render_settings){.exposure = cases[i].exposure, .tonemap = cases[i].curve},
                      &picture, &why),
                  why);
        for (uint32_t channel = 0; channel < 4; channel++)
            assert_near(((uint8_t *)picture.pixels)[channel],
                        channel < 3 ? cases[i].bytes[channel] : 255, 1.0);
        image_free(&picture);
        renderer_destroy(r);
    }
    scene_free(&s);
}

static void a_picture_cut_short_is_right_where_it_has_samples(void **state) {
    (void)state;
    uint32_t side = testing_gpu() ? 2001 : 601;
    scene s = scene_from_json("'render': {'size': [%u, %u]}, 'environment': [1, 1, 1]", side, side);
    renderer *r = renderer_with(&s);
    image picture = {0};
    failure why = {0};
    assert_ok(renderer_begin(r, &s, &(picture_desc){0}, &why), why);
    for (uint32_t call = 0; call < 3; call++) {
        assert_ok(renderer_read_image(r, PIXELS_RGBA32F, NULL, &picture, &why), why);
        double reached = renderer_get_stats(r).mean_samples;
        assert_true((reached > 0.0) == (call > 0));
        assert_near(mean_color(&picture).x, fmin(reached, 1.0), 1e-9);
        assert_ok(renderer_advance(r, &(render_goal){100, .slice = ONE_WAVE}, &why), why);
    }
    image_free(&picture);
    renderer_destroy(r);
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(alias_tables_draw_in_proportion),
        cmocka_unit_test(samples_are_stratified),
        cmocka_unit_test(dimensions_and_pixels_are_uncorrelated),
        cmocka_unit_test(pixels_are_boxes_from_the_top_left),
        cmocka_unit_test(a_lens_blurs_by_its_aperture),
        cmocka_unit_test(tone_maps_give_their_published_values),
        cmocka_unit_test(a_picture_cut_short_is_right_where_it_has_samples),
    };
    return run_device_tests(tests, argc, argv);
}
