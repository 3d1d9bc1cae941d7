#include "tests/support/render.h"

#include <stdlib.h>
#include <string.h>

static device_preference chosen_device = PREFER_CPU;

void choose_test_device(int argc, char **argv) {
    if (argc < 2 || argc > 3 || (strcmp(argv[1], "cpu") != 0 && strcmp(argv[1], "cuda") != 0)) {
        print_error("usage: %s cpu|cuda [PATTERN]\n", argv[0]);
        exit(EXIT_FAILURE);
    }
    if (argc == 3)
        cmocka_set_test_filter(argv[2]);
    if (strcmp(argv[1], "cpu") == 0)
        return;

    chosen_device = PREFER_CUDA;
    renderer *probe = NULL;
    failure why = {0};
    if (!renderer_create(&(renderer_desc){.device = PREFER_CUDA}, &probe, &why)) {
        print_message("skipped: %s\n", why.message);
        exit(EXIT_SKIPPED);
    }
    renderer_destroy(probe);
}

bool testing_gpu(void) {
    return chosen_device == PREFER_CUDA;
}

renderer *test_renderer(void) {
    renderer *r = NULL;
    failure why = {0};
    assert_ok(renderer_create(&(renderer_desc){.device = chosen_device}, &r, &why), why);
    return r;
}

image render_loaded(renderer *r, const scene *s) {
    image picture = {0};
    failure why = {0};
    assert_ok(renderer_start(r, s, &s->camera, &s->settings, VIEW_SHADED, &why), why);
    assert_ok(renderer_advance(r, s->settings.samples, INFINITY, &why), why);
    assert_ok(renderer_read_linear(r, &picture, &why), why);
    return picture;
}

image render_scene(const scene *s) {
    renderer *r = test_renderer();
    failure why = {0};
    assert_ok(renderer_load(r, s, &why), why);
    image picture = render_loaded(r, s);
    renderer_destroy(r);
    return picture;
}

void assert_same_bytes(const image *a, const image *b) {
    assert_int_equal(image_byte_count(a), image_byte_count(b));
    assert_true(memcmp(a->pixels, b->pixels, image_byte_count(a)) == 0);
}
