// Runs a test program on the back end that its argument names, and renders there.
#pragma once

#include "render/renderer.h"
#include "tests/support/check.h"

// The body of main() for `test_NAME cpu|cuda [PATTERN]`. Exits as skipped if there is no GPU.
#define run_device_tests(tests, argc, argv)                                                        \
    (choose_test_device(argc, argv), cmocka_run_group_tests(tests, NULL, NULL))

void choose_test_device(int argc, char **argv);
bool testing_gpu(void);

// A new renderer on the chosen back end. The caller destroys it.
renderer *test_renderer(void);

// Renders the loaded scene with its own camera and settings. The caller frees the picture.
image render_loaded(renderer *r, const scene *s);
// The same from a renderer of its own.
image render_scene(const scene *s);

void assert_same_bytes(const image *a, const image *b);
