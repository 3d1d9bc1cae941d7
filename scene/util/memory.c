#include "scene/util/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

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

bool memory_is_available(size_t size) {
    void *volatile block = malloc(size); // or the compiler would take success for granted
    bool available = block;
    free(block);
    return available;
}
