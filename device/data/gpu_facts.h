// What the NVIDIA driver tells of itself and its GPUs, before any of them is opened.
#pragma once

#include <stdint.h>

#include "device/data/failure.h"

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

// Each starts the NVIDIA driver. Asked for the first GPU, the second says why there is none at all.
cuda_facts device_survey_cuda(void);
bool device_survey_gpu(uint32_t index, gpu_facts *facts, failure *why);
