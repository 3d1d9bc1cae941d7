// The few spellings that differ between C and CUDA. Everything else is written once.
#pragma once

#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define DEVICE_FN static __device__ __forceinline__
#define DEVICE_COLD_FN static __device__ __noinline__
#define DEVICE_CONSTANT static __device__ const
#define UNROLL _Pragma("unroll")
#define VECTORIZE UNROLL
#else
#define DEVICE_FN static inline
#define DEVICE_COLD_FN static __attribute__((noinline, unused))
#define DEVICE_CONSTANT static const __attribute__((unused))
#define UNROLL
#define VECTORIZE _Pragma("omp simd")
#endif

#define ALIGNED(bytes) __attribute__((aligned(bytes)))

DEVICE_FN uint32_t float_to_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}
DEVICE_FN float bits_to_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#ifdef __CUDACC__
DEVICE_FN float minf(float a, float b) {
    return fminf(a, b);
}
DEVICE_FN float maxf(float a, float b) {
    return fmaxf(a, b);
}
DEVICE_FN uint32_t reverse_bits(uint32_t bits) {
    return __brev(bits);
}
// These two round the same way at every call, whatever the optimiser would like to fuse.
DEVICE_FN float product(float a, float b) {
    return __fmul_rn(a, b);
}
DEVICE_FN float product_plus(float a, float b, float c) {
    return __fmaf_rn(a, b, c);
}
// a*b - c*d with the true sign, however close the products are.
DEVICE_FN float difference_of_products(float a, float b, float c, float d) {
    float cd = __fmul_rn(c, d);
    return __fmaf_rn(a, b, -cd) + __fmaf_rn(-c, d, cd);
}
#else
// One instruction each, where libm's fminf and fmaxf are calls. A NaN in `a` gives `b`.
DEVICE_FN float minf(float a, float b) {
    return a < b ? a : b;
}
DEVICE_FN float maxf(float a, float b) {
    return a > b ? a : b;
}
DEVICE_FN uint32_t reverse_bits(uint32_t bits) {
    bits = (bits & 0x55555555u) << 1 | (bits >> 1 & 0x55555555u);
    bits = (bits & 0x33333333u) << 2 | (bits >> 2 & 0x33333333u);
    bits = (bits & 0x0f0f0f0fu) << 4 | (bits >> 4 & 0x0f0f0f0fu);
    return __builtin_bswap32(bits);
}
DEVICE_FN float product(float a, float b) {
    return a * b;
}
DEVICE_FN float product_plus(float a, float b, float c) {
    return a * b + c;
}
DEVICE_FN float difference_of_products(float a, float b, float c, float d) {
    return (float)((double)a * b - (double)c * d);
}
#endif
