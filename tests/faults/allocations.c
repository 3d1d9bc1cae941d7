#include "tests/faults/allocations.h"

#include <errno.h>
#include <execinfo.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>
#include <unistd.h>
#include <unzip.h>

#include "scene/images/decode/decoders.h"
#include "tests/faults/wrap.h"

// A sanitizer allocates before it is ready to watch anything.
#define UNWATCHED __attribute__((no_sanitize("address", "undefined", "thread")))

// The allocator behind this one is a sanitizer's if there is one, and else the C library's.
#define DECLARE_NEXT(name)                                                                         \
    extern __typeof__(name) libc_##name __asm__("__libc_" #name);                                  \
    extern __typeof__(name) sanitized_##name __asm__("__interceptor_" #name) __attribute__((weak))
#define NEXT(name) (sanitized_##name ? sanitized_##name : libc_##name)

DECLARE_NEXT(malloc);
DECLARE_NEXT(calloc);
DECLARE_NEXT(realloc);
DECLARE_NEXT(memalign);
DECLARE_NEXT(free);

// Leaks are found here. From behind these functions, the sanitizer would blame the dynamic loader.
UNWATCHED const char *__asan_default_options(void) { // NOLINT(bugprone-reserved-identifier)
    return "detect_leaks=0:quarantine_size_mb=16";
}

enum {
    MOST_BLOCKS = 1 << 14,
    MOST_CALLS = 16
};

static atomic_bool counting;
static atomic_size_t asked;
static shortage planned;
static _Thread_local bool spared = true; // until the thread reaches our own code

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
    spared = false;
    counting = true;
}

allocation_report allocations_stop(void) {
    counting = false;
    return (allocation_report){asked, block_count};
}

void allocations_print_failed(void) {
    backtrace_symbols_fd(failed_calls, failed_call_count, STDERR_FILENO);
}

UNWATCHED static bool must_fail(size_t size) {
    if (!counting || spared || size < LARGE_ALLOCATION)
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
    return must_fail(size) ? NULL : remember(NEXT(malloc)(size));
}

UNWATCHED void *calloc(size_t count, size_t size) {
    return must_fail(count * size) ? NULL : remember(NEXT(calloc)(count, size));
}

UNWATCHED void *realloc(void *block, size_t size) {
    return must_fail(size) ? NULL : remember(NEXT(realloc)(forget(block), size));
}

UNWATCHED int posix_memalign(void **block, size_t alignment, size_t size) {
    void *given = must_fail(size) ? NULL : remember(NEXT(memalign)(alignment, size));
    if (given)
        *block = given;
    return given ? 0 : ENOMEM;
}

UNWATCHED void free(void *block) {
    NEXT(free)(forget(block));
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

typedef struct thread_start {
    void *(*run)(void *);
    void *argument;
} thread_start;

static void *run_watched(void *context) {
    thread_start start = *(thread_start *)context;
    free(context);
    spared = false;
    return start.run(start.argument);
}

// What a thread's stack takes from the heap is kept for the next thread, and is no leak.
WRAPPER(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
        void *(*run)(void *), void *argument) {
    thread_start *start = counting && planned.no_threads ? NULL : malloc(sizeof *start);
    if (!start)
        return EAGAIN;
    *start = (thread_start){run, argument};
    int result;
    return SPARING(real_pthread_create(thread, attributes, run_watched, start));
}

// OpenEXR leaks when a constructor runs out of memory, so it cannot be put to this test.
WRAPPER(bool, decode_exr, image_source file, image *picture, failure *why) {
    bool result;
    return SPARING(real_decode_exr(file, picture, why));
}

WRAPPER(bool, encode_exr, const image *picture, encoded_image *out, failure *why) {
    bool result;
    return SPARING(real_encode_exr(picture, out, why));
}

WRAPPER(bool, encode_exr_layers, const image *picture, const pixel_map *layers, size_t layer_count,
        encoded_image *out, failure *why) {
    bool result;
    return SPARING(real_encode_exr_layers(picture, layers, layer_count, out, why));
}

// libtiff crashes if it has no room for its table of tags.
WRAPPER(TIFF *, TIFFClientOpenExt, const char *name, const char *mode, thandle_t context,
        TIFFReadWriteProc reader, TIFFReadWriteProc writer, TIFFSeekProc seeker,
        TIFFCloseProc closer, TIFFSizeProc sizer, TIFFMapFileProc map, TIFFUnmapFileProc unmap,
        TIFFOpenOptions *options) {
    TIFF *result;
    return SPARING(real_TIFFClientOpenExt(name, mode, context, reader, writer, seeker, closer,
                                          sizer, map, unmap, options));
}

// minizip leaks what it had allocated before.
WRAPPER(unzFile, unzOpen64, const void *path) {
    unzFile result;
    return SPARING(real_unzOpen64(path));
}

WRAPPER(int, unzOpenCurrentFile, unzFile zip) {
    int result;
    return SPARING(real_unzOpenCurrentFile(zip));
}
