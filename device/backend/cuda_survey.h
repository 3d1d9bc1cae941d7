// Questions for the NVIDIA driver that need no context on a GPU.
#pragma once

#include <cuda_runtime_api.h>

#include "device/device.h"

bool cuda_find_gpu(uint32_t index, struct cudaDeviceProp *properties, failure *why);

// Works even on a GPU that is too full to start on.
bool cuda_free_memory(int index, size_t *free_bytes, size_t *total_bytes);
