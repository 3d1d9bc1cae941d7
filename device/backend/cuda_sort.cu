// Sort and scan, from CUB.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "device/backend/cuda_calls.h"

cudaError_t cuda_sort(void *temporary, size_t *temporary_bytes, uint64_t *keys, uint32_t *values,
                      uint32_t count, uint32_t bits, uint32_t *result_half, cudaStream_t stream) {
    cub::DoubleBuffer<uint64_t> key_halves(keys, keys + count);
    cub::DoubleBuffer<uint32_t> value_halves(values, values + count);
    cudaError_t result = cub::DeviceRadixSort::SortPairs(temporary, *temporary_bytes, key_halves,
                                                         value_halves, count, 0, (int)bits, stream);
    *result_half = (uint32_t)value_halves.selector;
    return result;
}

cudaError_t cuda_scan(void *temporary, size_t *temporary_bytes, uint32_t *numbers, uint32_t count,
                      cudaStream_t stream) {
    return cub::DeviceScan::ExclusiveSum(temporary, *temporary_bytes, numbers, numbers, count,
                                         stream);
}
