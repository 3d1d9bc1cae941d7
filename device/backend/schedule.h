// How a kernel's threads work together. On the CPU a warp has one lane.
//
// Every lane of a warp must reach warp_count() and work_take() together.
#pragma once

#include "device/math/vector.h"

#ifdef __CUDACC__

#define WARP_LANES 32u
#define ALL_LANES 0xffffffffu

typedef struct work_queue {
    uint32_t *next; // shared by the whole launch
    uint32_t end;
} work_queue;

DEVICE_FN uint32_t warp_count(bool condition) {
    return (uint32_t)__popc(__ballot_sync(ALL_LANES, condition));
}

// Returns the old value. The compiler gathers a warp's additions into one.
DEVICE_FN uint32_t atomic_add(uint32_t *counter, uint32_t amount) {
    return atomicAdd(counter, amount);
}
DEVICE_FN void atomic_max(uint32_t *largest, uint32_t value) {
    atomicMax(largest, value);
}

// Gives each lane that wants one an item, in lane order. False for a lane that gets none.
DEVICE_FN bool work_take(work_queue *queue, bool wanted, uint32_t *item) {
    uint32_t takers = __ballot_sync(ALL_LANES, wanted), lane = threadIdx.x % WARP_LANES;
    uint32_t first = 0;
    if (lane == 0 && takers)
        first = atomicAdd(queue->next, (uint32_t)__popc(takers));
    uint32_t mine = __shfl_sync(ALL_LANES, first, 0) + __popc(takers & ((1u << lane) - 1));
    if (!wanted || mine >= queue->end)
        return false;
    *item = mine;
    return true;
}

// Copies a record that no thread writes during the kernel, 16 bytes an instruction. Left alone, the
// compiler loads field by field, and loads are what limit a traversal.
DEVICE_FN void load_constant(void *to, const void *from, uint32_t bytes) {
    UNROLL
    for (uint32_t i = 0; i < bytes / 16; i++) {
        uint4 loaded = __ldg((const uint4 *)from + i);
        memcpy((char *)to + 16 * i, &loaded, 16);
    }
}

#else

#define WARP_LANES 1u

typedef struct work_queue {
    uint32_t next, end; // this thread's share
} work_queue;

DEVICE_FN uint32_t warp_count(bool condition) {
    return condition;
}

DEVICE_FN uint32_t atomic_add(uint32_t *counter, uint32_t amount) {
    return __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
}
DEVICE_FN void atomic_max(uint32_t *largest, uint32_t value) {
    uint32_t seen = __atomic_load_n(largest, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(largest, &seen, value, true,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

DEVICE_FN bool work_take(work_queue *queue, bool wanted, uint32_t *item) {
    if (!wanted || queue->next == queue->end)
        return false;
    *item = queue->next++;
    return true;
}

DEVICE_FN void load_constant(void *to, const void *from, uint32_t bytes) {
    memcpy(to, from, bytes);
}

#endif
