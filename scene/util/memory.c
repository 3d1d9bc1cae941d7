#include "scene/util/memory.h"

#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "scene/util/array.h"

enum {
    PAGE = 4096,
    HUGE_PAGE = 2 << 20
};

// The advice is only advice: nothing changes if the kernel declines it.
void *allocate_buffer(size_t size) {
    void *block;
    if (size >= HUGE_PAGE) {
        if (posix_memalign(&block, HUGE_PAGE, size) != 0)
            return NULL;
        madvise(block, size, MADV_HUGEPAGE);
        return block;
    }
    block = malloc(size);
#ifdef MADV_POPULATE_WRITE
    size_t into_page = (uintptr_t)block % PAGE;
    if (block && size / PAGE >= 4)
        madvise((void *)((uintptr_t)block - into_page), size + into_page, MADV_POPULATE_WRITE);
#endif
    return block;
}

void *array_renew(void *items, uint32_t *capacity, size_t wanted, size_t item_size) {
    if (wanted <= *capacity)
        return items;
    free(items);
    size_t roomy = wanted + wanted / 8;
    void *fresh = roomy < UINT32_MAX ? allocate_buffer(roomy * item_size) : NULL;
    *capacity = fresh ? (uint32_t)roomy : 0;
    return fresh;
}

// 0 if the file is missing, or starts with no number.
static uint64_t kernel_file_number(const char *path) {
    char text[32] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    (void)!read(file, text, sizeof text - 1);
    close(file);
    return strtoull(text, NULL, 10);
}

uint64_t memory_addresses_in_use(void) {
    return kernel_file_number("/proc/self/statm") * (uint64_t)sysconf(_SC_PAGESIZE);
}

// As a container sees its own limit, under either version of control groups.
static double container_limit(void) {
    static const char *const paths[] = {"/sys/fs/cgroup/memory.max",
                                        "/sys/fs/cgroup/memory/memory.limit_in_bytes"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        uint64_t bytes = kernel_file_number(paths[i]);
        if (bytes)
            return (double)bytes;
    }
    return INFINITY;
}

static double total;

static void find_total(void) {
    struct rlimit addresses = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &addresses);
    total = fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
                 fmin((double)addresses.rlim_cur, container_limit()));
}

double memory_total(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_total);
    return total;
}
