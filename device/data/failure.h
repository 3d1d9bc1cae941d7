// How every layer reports an error: a function returns false and fills in the caller's `failure`.
#pragma once

#include <stdbool.h>

// These are the program's exit statuses too.
typedef enum status {
    STATUS_OK = 0,
    STATUS_DIFFERENT = 1,
    STATUS_USAGE = 2,
    STATUS_INPUT = 3,
    STATUS_DEVICE = 4,
    STATUS_OUTPUT = 5,
} status;

// For the few callers that go on after some failures, such as a damaged texture, but not others.
typedef enum failure_kind {
    FAILURE_PLAIN,
    FAILURE_NO_MEMORY,
    FAILURE_TOO_LARGE // a file or an image is past a limit
} failure_kind;

typedef struct failure {
    enum status status;
    char message[1024]; // "file: place: cause", with no newline at the end
    failure_kind kind;
} failure;

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((format(printf, 3, 4))) void failure_set(failure *why, status code,
                                                       const char *format, ...);

// Puts context, such as a file's name, and ": " in front of the message.
__attribute__((format(printf, 2, 3))) void failure_prefix(failure *why, const char *format, ...);

#ifdef __cplusplus
}
#endif

// For `return FAIL(why, STATUS_INPUT, "...")`. A macro, so that analysers see the false.
#define FAIL(...) (failure_set(__VA_ARGS__), false)
#define FAIL_IN(...) (failure_prefix(__VA_ARGS__), false)
#define FAIL_AS(sort, why, ...)                                                                    \
    (failure_set(why, STATUS_INPUT, __VA_ARGS__), (why)->kind = (sort), false)
#define FAIL_OUT_OF_MEMORY(why) FAIL_AS(FAILURE_NO_MEMORY, why, "out of memory")
