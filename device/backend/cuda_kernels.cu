// The kernels, compiled for the GPU.
#include "device/kernels.h"

#include "device/backend/cuda_calls.h"

// __grid_constant__ lets a kernel pass its arguments on by address without copying them.
#define ENTRY(name, blocks)                                                                        \
    static __global__ void __launch_bounds__(CUDA_BLOCK_THREADS, blocks)                           \
        run_##name(const __grid_constant__ name##_args args, uint32_t most, const uint32_t *count, \
                   uint32_t *next)

#define EACH_ENTRY(name, blocks)                                                                   \
    ENTRY(name, blocks) {                                                                          \
        uint32_t end = count ? *count : most, stride = gridDim.x * blockDim.x;                     \
        for (uint32_t item = blockIdx.x * blockDim.x + threadIdx.x; item < end; item += stride)    \
            name(&args, item);                                                                     \
    }
#define QUEUE_ENTRY(name, blocks)                                                                  \
    ENTRY(name, blocks) {                                                                          \
        work_queue queue = {next, count ? *count : most};                                          \
        if (blockIdx.x * blockDim.x < queue.end)                                                   \
            name(&args, &queue);                                                                   \
    }
KERNEL_LIST(EACH_ENTRY, QUEUE_ENTRY)

#define EACH_ROW(name, blocks) {#name, (const void *)run_##name, 0},
#define QUEUE_ROW(name, blocks) {#name, (const void *)run_##name, 1},

cuda_kernel cuda_kernel_find(uint32_t id) {
    static const cuda_kernel kernels[] = {KERNEL_LIST(EACH_ROW, QUEUE_ROW)};
    return kernels[id];
}
