// The kernels, compiled as C.
#include "device/kernels.h"

#include "device/backend/cpu_kernels.h"

#define EACH_ENTRY(name, blocks)                                                                   \
    __attribute__((flatten)) static void run_##name(const void *args, uint32_t first,              \
                                                    uint32_t end) {                                \
        for (uint32_t item = first; item < end; item++)                                            \
            name(args, item);                                                                      \
    }
#define QUEUE_ENTRY(name, blocks)                                                                  \
    __attribute__((flatten)) static void run_##name(const void *args, uint32_t first,              \
                                                    uint32_t end) {                                \
        work_queue queue = {first, end};                                                           \
        name(args, &queue);                                                                        \
    }
KERNEL_LIST(EACH_ENTRY, QUEUE_ENTRY)

#define ENTRY_NAME(name, blocks) run_##name,
range_task *const cpu_kernels[] = {KERNEL_LIST(ENTRY_NAME, ENTRY_NAME)};
