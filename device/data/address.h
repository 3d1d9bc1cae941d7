// Device memory as each side sees it.
//
// A record that points into device memory declares the field as DEVICE_PTR(type). Kernels see a
// pointer. The host sees an opaque handle of the same size, which it can neither follow nor fill
// with an address of its own: either mistake fails to compile.
#pragma once

#include <stdint.h>

typedef struct device_address {
    uint64_t bits;
} device_address;

#ifdef RAYSMITH_KERNELS
#define DEVICE_PTR(type) type * // NOLINT(bugprone-macro-parentheses): a type takes none
#else
#define DEVICE_PTR(type) device_address
#endif
