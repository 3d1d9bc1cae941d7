// Loads and stores of whole records, up to 16 bytes an instruction. Left alone, nvcc goes field by
// field, and loads are what limit a traversal. On the CPU each is a plain copy.
#pragma once

#include "device/math/compat.h"

#ifdef __CUDACC__

#define LOAD_WORDS(word, load, to, from, bytes)                                                    \
    UNROLL                                                                                         \
    for (uint32_t i = 0; i < (bytes) / sizeof(word); i++) {                                        \
        word loaded = load((const word *)(from) + i);                                              \
        memcpy((word *)(to) + i, &loaded, sizeof loaded);                                          \
    }
#define STORE_WORDS(word, store, to, from, bytes)                                                  \
    UNROLL                                                                                         \
    for (uint32_t i = 0; i < (bytes) / sizeof(word); i++) {                                        \
        word stored;                                                                               \
        memcpy(&stored, (const word *)(from) + i, sizeof stored);                                  \
        store((word *)(to) + i, stored);                                                           \
    }

// For one that no thread writes during the kernel.
DEVICE_FN void load_constant(void *to, const void *from,
                             uint32_t bytes){LOAD_WORDS(uint4, __ldg, to, from, bytes)}

// These two are for queues, which are written once and read once. The cache drops them first, and
// so keeps the scene.
DEVICE_FN void load_passing(void *to, const void *from, uint32_t bytes) {
    if (bytes % sizeof(uint4)) {
        LOAD_WORDS(uint2, __ldcs, to, from, bytes)
    } else {
        LOAD_WORDS(uint4, __ldcs, to, from, bytes)
    }
}
DEVICE_FN void store_passing(void *to, const void *from, uint32_t bytes) {
    if (bytes % sizeof(uint4)) {
        STORE_WORDS(uint2, __stcs, to, from, bytes)
    } else {
        STORE_WORDS(uint4, __stcs, to, from, bytes)
    }
}

#else

#define load_constant memcpy
#define load_passing memcpy
#define store_passing memcpy

#endif
