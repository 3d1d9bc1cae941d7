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
KERNEL_LIST(EACH_ENTRY, QUEUE_ENTRY, EACH_ENTRY)

#define LIGHT_ROW(name, blocks) {run_##name, 64},
#define HEAVY_ROW(name, blocks) {run_##name, 1},
const cpu_kernel cpu_kernels[] = {KERNEL_LIST(LIGHT_ROW, LIGHT_ROW, HEAVY_ROW)};
