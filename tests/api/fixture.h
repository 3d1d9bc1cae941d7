// What the tests of the public header share. Each runs as `test_NAME cpu|cuda`.
#pragma once

#include <math.h>
#include <raysmith.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/check.h"

#define run_api_tests(tests, argc, argv)                                                           \
    (choose_api_device(argc, argv), cmocka_run_group_tests(tests, NULL, NULL))

// `call` reports through `&error`.
#define MUST(call)                                                                                 \
    do {                                                                                           \
        raysmith_error error = {0};                                                                \
        assert_ok((call) == RAYSMITH_OK, error);                                                   \
    } while (0)

#define MUST_FAIL(call, expected, words)                                                           \
    do {                                                                                           \
        raysmith_error error = {0};                                                                \
        assert_int_equal(call, expected);                                                          \
        assert_int_equal(error.status, expected);                                                  \
        assert_contains(error.message, words);                                                     \
    } while (0)

#define OPTIONS(...) ((const raysmith_option[]){__VA_ARGS__, {0}})

// On the host, with no gaps: HOST_ARRAY(values, RAYSMITH_FLOAT, 32, 4, 4).
#define HOST_ARRAY(values, kind, width, ...)                                                       \
    (&(raysmith_array){(void *)(values), RAYSMITH_MEMORY_HOST,                                     \
                       .rank = sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t), .type = (kind), \
                       .bits = (width), .shape = (int64_t[]){__VA_ARGS__}})
#define FLOATS(values, ...) HOST_ARRAY(values, RAYSMITH_FLOAT, 32, __VA_ARGS__)
#define DOUBLES(values, ...) HOST_ARRAY(values, RAYSMITH_FLOAT, 64, __VA_ARGS__)
#define BYTES(values, ...) HOST_ARRAY(values, RAYSMITH_UINT, 8, __VA_ARGS__)
#define IDS(values, ...) HOST_ARRAY(values, RAYSMITH_UINT, 32, __VA_ARGS__)

enum {
    SIDE = 24
};

typedef struct picture {
    float linear[SIDE][SIDE][4];
    uint8_t display[SIDE][SIDE][4];
} picture;

// Exits as skipped if there is no GPU.
void choose_api_device(int argc, char **argv);
const char *api_device_name(void);
raysmith_renderer *new_renderer(void);

// Empty and black.
raysmith_scene *dark_scene(void);
// From -1 to 1 in x and y, facing +z. Triangle 0 is its lower right half.
raysmith_mesh add_square(raysmith_scene *scene);
raysmith_material add_emitter(raysmith_scene *scene, float red, float green, float blue);

raysmith_render_desc picture_desc(picture *into);
picture render_with(raysmith_renderer *renderer, const raysmith_scene *scene);
// From a renderer that has seen nothing else.
picture render_afresh(const raysmith_scene *scene);
bool same_pictures(const picture *a, const picture *b);
// Saves the scene under that name in the scratch folder, and requires the same bytes of the file.
void assert_saves_whole(const raysmith_scene *scene, const char *name);
