#pragma once

#include "device/backend/thread_pool.h"

typedef struct cpu_kernel {
    range_task *run; // takes the kernel's arguments as its context
    uint32_t grain;  // the fewest items that are worth handing to a thread
} cpu_kernel;

// Indexed by kernel_id.
extern const cpu_kernel cpu_kernels[];
