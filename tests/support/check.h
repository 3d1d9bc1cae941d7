// What every cmocka test needs: the framework, scratch files, and the public test data.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "device/data/failure.h"

enum {
    EXIT_SKIPPED = 77 // CTest reports the program as skipped
};

typedef struct test_path {
    char text[1024];
} test_path;

// Asserts that a call which reports through `why` succeeds, and shows the message if it does not.
#define assert_ok(call, why)                                                                       \
    do {                                                                                           \
        if (!(call))                                                                               \
            fail_msg("%s: %s", #call, (why).message);                                              \
    } while (0)

#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_near(double actual, double expected, double tolerance, const char *what,
                const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

// A path in this program's scratch folder, which is removed at exit. Parent folders are made.
test_path scratch_path(const char *name);
test_path scratch_bytes(const char *name, const void *bytes, size_t size);
test_path scratch_text(const char *name, const char *text);

// A path under RAYSMITH_TEST_DATA. Skips the running test, saying so, when that is unset.
test_path test_data_path(const char *name);

// A seeded stream in [0, 1), the same on every machine.
double test_random(uint64_t *state);

// Turns each ' into ", for JSON that is written in C strings.
void double_the_quotes(char *text);
