// The kernels, compiled for the GPU.
#include "device/kernels.h"

#include "device/backend/cuda_calls.h"

DEVICE_FN uint32_t warp_index(void) {
    return (blockIdx.x * blockDim.x + threadIdx.x) / WARP_LANES;
}

DEVICE_FN uint32_t warp_total(void) {
    return gridDim.x * blockDim.x / WARP_LANES;
}

// Lanes that go different ways wait for each other, so a few items are spread over all the warps.
DEVICE_FN uint32_t lanes_for(uint64_t items) {
    return items >= warp_total() * WARP_LANES ? WARP_LANES : (uint32_t)items / warp_total() + 1;
}

// See launch_kernel() in cuda.c.
DEVICE_FN void await_earlier_kernels(void) {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
}

#if __CUDA_ARCH__ >= 800
#define TEAMS_THAT_FIT(wanted) wanted
#else
#define TEAMS_THAT_FIT(wanted) 1 // in sm_75's shared memory
#endif

// __grid_constant__ lets a kernel pass its arguments on by address without copying them.
#define ENTRY(name, threads, blocks)                                                               \
    static __global__ void __launch_bounds__(threads, blocks)                                      \
        run_##name(const __grid_constant__ name##_args args, uint32_t most, const uint32_t *count, \
                   uint32_t *next)

#define EACH_ENTRY(name, blocks)                                                                   \
    ENTRY(name, BLOCK_THREADS, blocks) {                                                           \
        await_earlier_kernels();                                                                   \
        uint32_t end = count ? *count : most, lane = threadIdx.x % WARP_LANES;                     \
        uint32_t lanes = count ? lanes_for((uint64_t)end * GRID_TURNS) : WARP_LANES;               \
        for (uint32_t item = warp_index() * lanes + lane; lane < lanes && item < end;              \
             item += warp_total() * lanes)                                                         \
            name(&args, item);                                                                     \
    }
#define QUEUE_ENTRY(name, blocks)                                                                  \
    ENTRY(name, BLOCK_THREADS, blocks) {                                                           \
        await_earlier_kernels();                                                                   \
        uint32_t end = count ? *count : most;                                                      \
        work_queue queue = {next, end, lanes_for(end)};                                            \
        if (warp_index() * queue.lanes < end)                                                      \
            name(&args, &queue);                                                                   \
    }
#define TEAM_ENTRY(name, blocks)                                                                   \
    ENTRY(name, TEAM_LANES, TEAMS_THAT_FIT(blocks)) {                                              \
        await_earlier_kernels();                                                                   \
        for (uint32_t item = blockIdx.x; item < most; item += gridDim.x, team_sync())              \
            name(&args, item);                                                                     \
    }
KERNEL_LIST(EACH_ENTRY, QUEUE_ENTRY, TEAM_ENTRY)

#define EACH_ROW(name, blocks) {#name, (const void *)run_##name, BLOCK_THREADS, BLOCK_THREADS, 0},
#define QUEUE_ROW(name, blocks) {#name, (const void *)run_##name, BLOCK_THREADS, BLOCK_THREADS, 1},
#define TEAM_ROW(name, blocks) {#name, (const void *)run_##name, TEAM_LANES, 1, 0},

cuda_kernel cuda_kernel_find(uint32_t id) {
    static const cuda_kernel kernels[] = {KERNEL_LIST(EACH_ROW, QUEUE_ROW, TEAM_ROW)};
    return kernels[id];
}
