#pragma once

#include <stdlib.h>
#include <sys/mman.h>

// Like malloc, for a buffer that may be large and is about to be filled. Page faults would cost
// more than the filling does, and huge pages take few.
static inline void *allocate_buffer(size_t size) {
    const size_t huge_page = 2 << 20;
    if (size < 2 * huge_page)
        return malloc(size);
    void *buffer;
    if (posix_memalign(&buffer, huge_page, size) != 0)
        return NULL;
    madvise(buffer, size, MADV_HUGEPAGE);
    return buffer;
}
