// The denoiser's features; and, where RAYSMITH_OIDN names the library, the pictures that it makes.
#include <unistd.h>

#include "app/editor/live_view.h"
#include "device/backend/backend.h"
#include "render/denoise/features.h"
#include "render/denoise/oidn.h"
#include "render/renderer_state.h"
#include "tests/support/render.h"
#include "tests/support/render_scenes.h"

enum {
    SIDE = 64,
    PIXELS = SIDE * SIDE
};

static void need_library(void) {
    if (getenv("RAYSMITH_OIDN"))
        return;
    print_message("RAYSMITH_OIDN does not name Open Image Denoise\n");
    skip();
}

static scene disk_from_above(void) {
    return scene_from_json(
        "'render': {'size': [%d, %d], 'spp': 8, 'transparent': true},"
        "'camera': {'type': 'orthographic', 'eye': [0, 9, 0], 'target': [0, 0, 0], 'height': 3},"
        "'objects': [{'type': 'disk', 'radius': 1, 'material': {'color': 0.4}}]",
        SIDE, SIDE);
}

// A ball that shades a slab, under an even sky.
static scene still_life(uint32_t width, uint32_t height, bool is_figure) {
    scene s = scene_from_json(
        "'render': {'size': [%u, %u], 'spp': 4, 'denoise': true}, 'environment': {'color': 1},"
        "'camera': {'eye': [2, 3, 4], 'target': [0, 0.3, 0], 'fov': 40}, 'objects': ["
        "{'type': 'sphere', 'radius': 0.6, 'position': [0, 1.1, 0], 'material': {'color': 0.2}},"
        "{'type': 'box', 'scale': [1.5, 0.3, 1.5], 'position': [0, 0.3, 0]}]",
        width, height);
    s.settings.transparent = s.settings.ground = is_figure;
    return s;
}

static void expose(renderer *r, const scene *s) {
    failure why = {0};
    assert_ok(renderer_begin(r, s, &(picture_desc){0}, &why), why);
    assert_ok(renderer_advance(r, &(render_goal){.samples = s->settings.samples}, &why), why);
}

static image read_picture(renderer *r, pixel_format format) {
    image picture = {0};
    failure why = {0};
    assert_ok(renderer_read_image(r, format, NULL, &picture, &why), why);
    return picture;
}

static image draw(renderer *r, const scene *s, pixel_format format) {
    expose(r, s);
    return read_picture(r, format);
}

// On a disk, the features are the picture's alpha times constants. Counts those that are not, and
// the pixels of its rim.
static uint32_t count_wrong_features(size_t paths, uint32_t *rim) {
    scene s = disk_from_above();
    renderer *r = renderer_with(&s);
    image picture = render_loaded(r, &s);
    feature_pixel features[PIXELS];
    device_buffer found = device_alloc(r->tracer.dev, sizeof features);
    film_find_features(&r->film, &r->tracer, paths, found);
    device_download(r->tracer.dev, features, found, sizeof features);
    device_free(r->tracer.dev, &found);
    uint32_t wrong = *rim = 0;
    for (uint32_t i = 0; i < PIXELS; i++) {
        float alpha = ((const vec4 *)picture.pixels)[i].w;
        *rim += alpha > 0 && alpha < 1;
        wrong += !(fabsf(features[i].albedo.x - 0.4f * alpha) < 1e-5f &&
                   fabsf(features[i].normal.y - alpha) < 1e-5f);
    }
    image_free(&picture);
    renderer_destroy(r);
    scene_free(&s);
    return wrong;
}

static void features_are_filtered_like_the_picture(void **state) {
    (void)state;
    uint32_t rim;
    assert_int_equal(count_wrong_features(SIZE_MAX, &rim), 0);
    assert_true(rim > SIDE);
}

static void with_few_paths_edges_still_get_all_their_samples(void **state) {
    (void)state;
    uint32_t rim, wrong = count_wrong_features(PIXELS, &rim);
    assert_in_range(wrong, 0, rim / 20);
}

static double rms_difference(const image *a, const image *b, uint32_t channel) {
    const float *first = a->pixels, *second = b->pixels;
    double sum = 0;
    for (uint32_t i = 0; i < PIXELS; i++)
        sum += square(first[4 * i + channel] - second[4 * i + channel]);
    return sqrt(sum / PIXELS);
}

static void colour_and_shadow_come_closer_to_the_truth(void **state) {
    (void)state;
    need_library();
    for (int is_figure = 0; is_figure < 2; is_figure++) {
        scene s = still_life(SIDE, SIDE, is_figure);
        renderer *r = test_renderer();
        image clean = draw(r, &s, PIXELS_RGBA32F), noisy = render_loaded(r, &s);
        s.settings.samples = 256;
        image truth = render_loaded(r, &s);
        assert_true(rms_difference(&clean, &truth, 0) < 0.8 * rms_difference(&noisy, &truth, 0));
        assert_true(rms_difference(&clean, &truth, 3) <= 0.7 * rms_difference(&noisy, &truth, 3));
        image_free(&clean);
        image_free(&noisy);
        image_free(&truth);
        renderer_destroy(r);
        scene_free(&s);
    }
}

static void a_transparent_background_stays_empty(void **state) {
    (void)state;
    need_library();
    scene s = disk_from_above();
    s.settings.denoise = true;
    renderer *r = test_renderer();
    image clean = draw(r, &s, PIXELS_RGBA32F), noisy = render_loaded(r, &s);
    assert_near(rms_difference(&clean, &noisy, 3), 0, 0);
    for (uint32_t i = 0; i < PIXELS; i++)
        if (((const vec4 *)noisy.pixels)[i].w == 0)
            assert_near(v3_length(pixel_at(&clean, i, 0)), 0, 0);
    image_free(&clean);
    image_free(&noisy);
    renderer_destroy(r);
    scene_free(&s);
}

static void a_kept_filter_gives_the_bytes_of_a_new_one(void **state) {
    (void)state;
    need_library();
    scene scenes[] = {still_life(48, 32, false), still_life(32, 48, true), still_life(1, 1, true),
                      still_life(75, 61, false), still_life(48, 32, false)};
    renderer *kept = test_renderer();
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        renderer *fresh = test_renderer();
        image expected = draw(fresh, &scenes[i], PIXELS_RGBA32F);
        renderer_destroy(fresh);
        image picture = draw(kept, &scenes[i], PIXELS_RGBA32F);
        assert_same_bytes(&picture, &expected);
        image_free(&picture);
        image_free(&expected);
        scene_free(&scenes[i]);
    }
    renderer_destroy(kept);
}

// As where the GPU renders and the library has no CUDA device.
static void a_filter_that_needs_copies_gives_the_same_bytes(void **state) {
    (void)state;
    need_library();
    if (testing_gpu())
        skip();
    scene s = still_life(SIDE, SIDE, true);
    renderer *r = test_renderer();
    image expected = draw(r, &s, PIXELS_RGBA32F);
    renderer_destroy(r);

    r = test_renderer();
    expose(r, &s);
    r->tracer.dev->info.is_gpu = true;
    image picture = read_picture(r, PIXELS_RGBA32F);
    assert_same_bytes(&picture, &expected);
    image_free(&picture);
    image_free(&expected);
    renderer_destroy(r);
    scene_free(&s);
}

static void a_moving_view_is_denoised(void **state) {
    (void)state;
    need_library();
    scene s = still_life(4 * SIDE, 4 * SIDE, false);
    live_view view = {.renderer = test_renderer()};
    view_request request = {.camera = s.camera, .settings = s.settings};
    failure why = {0};
    assert_ok(live_view_follow(&view, &s, &(index_list){0}, &request, &why), why);
    while (!view.frame.new_picture)
        assert_ok(live_view_advance(&view, &why), why);
    assert_false(view.frame.status.full_size);

    s.settings.width = view.width;
    s.settings.height = view.height;
    s.settings.samples = view.frame.status.stats.samples;
    renderer *r = test_renderer();
    image expected = draw(r, &s, PIXELS_RGBA8);
    assert_same_bytes(&view.frame.picture, &expected);
    image_free(&expected);
    renderer_destroy(r);
    live_view_free(&view);
    scene_free(&s);
}

// Conda's build of the library works only beside its own C++ runtime.
static void restart_if_library_needs_it(char **argv) {
    char runtime[PATH_MAX];
    if (getenv("RAYSMITH_OIDN") && !getenv("LD_PRELOAD") && oidn_find_newer_runtime(runtime) &&
        setenv("LD_PRELOAD", runtime, 1) == 0)
        execv(argv[0], argv);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(features_are_filtered_like_the_picture),
        cmocka_unit_test(with_few_paths_edges_still_get_all_their_samples),
        cmocka_unit_test(colour_and_shadow_come_closer_to_the_truth),
        cmocka_unit_test(a_transparent_background_stays_empty),
        cmocka_unit_test(a_kept_filter_gives_the_bytes_of_a_new_one),
        cmocka_unit_test(a_filter_that_needs_copies_gives_the_same_bytes),
        cmocka_unit_test(a_moving_view_is_denoised),
    };
    restart_if_library_needs_it(argv);
    return run_device_tests(tests, argc, argv);
}
