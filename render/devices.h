// Which GPUs this machine offers. Each of these starts the NVIDIA driver.
#pragma once

#include "device/data/failure.h"
#include "device/data/gpu_facts.h"

cuda_facts devices_describe_cuda(void);

// Fails if there is no such GPU. Asked for the first, it says why there is none at all.
bool devices_describe_gpu(uint32_t index, gpu_facts *facts, failure *why);
