// What the parts of this program share. It sees raysmith through raysmith.h alone.
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <raysmith.h>

// From the project's root, where tests run.
#define DATA "tests/release/data/"

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define CHECK_OK(call) CHECK((call) == RAYSMITH_OK)
#define CHECK_NEAR(value, expected, margin) CHECK(fabs((double)(value) - (expected)) <= (margin))

// `call` must be given the address of `error`.
#define CHECK_FAILS(expected, call)                                                                \
    do {                                                                                           \
        raysmith_error error = {0};                                                                \
        CHECK((call) == (expected));                                                               \
        CHECK(error.status == (expected) && error.message[0]);                                     \
    } while (0)

_Noreturn void fail(const char *file, int line, const char *condition);
bool same_text(const char *text, const char *expected);
raysmith_status set_option(raysmith_scene *scene, const char *name, const char *value,
                           raysmith_error *error);
// From -1 to 1 in x and y, facing +z. Triangle 0 is its lower right half.
raysmith_mesh add_square(raysmith_scene *scene);

void check_scenes(void);
void check_rendering(raysmith_renderer *renderer);
void check_rays(raysmith_renderer *renderer);
