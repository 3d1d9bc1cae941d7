// What the NVIDIA driver tells of itself and its GPUs, before any of them is opened.
#pragma once

#include <stdint.h>

typedef struct cuda_facts {
    // The newest CUDA that the driver supports, as 1000 * major + 10 * minor; 0 with no driver.
    uint32_t driver_version;
    uint32_t gpu_count; // that this process may use
} cuda_facts;

typedef struct gpu_facts {
    char name[256];
    uint64_t memory_bytes;
    uint32_t capability_major, capability_minor;
} gpu_facts;
