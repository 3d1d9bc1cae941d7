#include "tests/faults/allocations.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <tinyexr.h>
#include <unistd.h>

#include "tests/faults/wrap.h"

// A sanitizer allocates before it is ready to watch anything.
#define UNWATCHED __attribute__((no_sanitize("address", "undefined", "thread")))
// The C library's function, or a sanitizer's.
#define NEXT(name)                                                                                 \
    static __typeof__(name) *next;                                                                 \
    if (!next)                                                                                     \
    *(void **)&next = dlsym(RTLD_NEXT, #name)

enum {
    MOST_BLOCKS = 1 << 14,
    MOST_CALLS = 16
};

static atomic_bool counting;
static atomic_size_t asked;
static shortage planned;
static _Thread_local bool spared;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards the blocks
static void *blocks[MOST_BLOCKS];
static size_t block_count;

static void *failed_calls[MOST_CALLS];
static int failed_call_count;

static void spare_child(void) {
    counting = false;
}

void allocations_start(shortage plan) {
    if (!failed_call_count) {
        failed_call_count = backtrace(failed_calls, MOST_CALLS); // the first use loads a library
        pthread_atfork(NULL, NULL, spare_child);
    }
    planned = plan;
    asked = block_count = 0;
    counting = true;
}

allocation_report allocations_stop(void) {
    counting = false;
    return (allocation_report){asked, block_count};
}

void allocations_print_failed(void) {
    backtrace_symbols_fd(failed_calls, failed_call_count, STDERR_FILENO);
}

UNWATCHED static bool must_fail(void) {
    if (!counting || spared)
        return false;
    size_t number = asked++;
    if (number == planned.first)
        failed_call_count = backtrace(failed_calls, MOST_CALLS);
    if (number < planned.first || number - planned.first >= planned.count)
        return false;
    errno = ENOMEM;
    return true;
}

UNWATCHED static void *remember(void *block) {
    if (!block || !counting || spared)
        return block;
    pthread_mutex_lock(&lock);
    if (block_count == MOST_BLOCKS)
        abort();
    blocks[block_count++] = block;
    pthread_mutex_unlock(&lock);
    return block;
}

UNWATCHED static void *forget(void *block) {
    if (!block || !counting)
        return block;
    pthread_mutex_lock(&lock);
    for (size_t i = block_count; i-- > 0;) {
        if (blocks[i] == block) {
            blocks[i] = blocks[--block_count];
            break;
        }
    }
    pthread_mutex_unlock(&lock);
    return block;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the library's are reserved
UNWATCHED void *malloc(size_t size) {
    NEXT(malloc);
    return must_fail() ? NULL : remember(next(size));
}

UNWATCHED void *calloc(size_t count, size_t size) {
    NEXT(calloc);
    return must_fail() ? NULL : remember(next(count, size));
}

UNWATCHED void *realloc(void *block, size_t size) {
    NEXT(realloc);
    return must_fail() ? NULL : remember(next(forget(block), size));
}

UNWATCHED int posix_memalign(void **block, size_t alignment, size_t size) {
    NEXT(posix_memalign);
    int error = must_fail() ? ENOMEM : next(block, alignment, size);
    if (!error)
        remember(*block);
    return error;
}

UNWATCHED void free(void *block) {
    NEXT(free);
    next(forget(block));
}

// The C library's own come through the functions above, but a sanitizer's would not.
UNWATCHED void *reallocarray(void *block, size_t count, size_t size) {
    size_t bytes;
    return realloc(block, __builtin_mul_overflow(count, size, &bytes) ? PTRDIFF_MAX : bytes);
}

char *strndup(const char *text, size_t most) {
    size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *strdup(const char *text) {
    return strndup(text, strlen(text));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#define SPARING(call) (spared = true, result = (call), spared = false, result)

// What a thread's stack takes from the heap is kept for the next thread, and is no leak.
WRAPPER(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
        void *(*start)(void *), void *argument) {
    int result;
    if ((counting && planned.no_threads) || must_fail())
        return EAGAIN;
    return SPARING(real_pthread_create(thread, attributes, start, argument));
}

// tinyexr uses what malloc returns without a look, so it cannot be put to this test.
WRAPPER(int, ParseEXRHeaderFromMemory, EXRHeader *header, const EXRVersion *version,
        const unsigned char *bytes, size_t size, const char **message) {
    int result;
    return SPARING(real_ParseEXRHeaderFromMemory(header, version, bytes, size, message));
}

WRAPPER(int, LoadEXRImageFromMemory, EXRImage *planes, const EXRHeader *header,
        const unsigned char *bytes, size_t size, const char **message) {
    int result;
    return SPARING(real_LoadEXRImageFromMemory(planes, header, bytes, size, message));
}

WRAPPER(size_t, SaveEXRImageToMemory, const EXRImage *planes, const EXRHeader *header,
        unsigned char **bytes, const char **message) {
    size_t result;
    return SPARING(real_SaveEXRImageToMemory(planes, header, bytes, message));
}
