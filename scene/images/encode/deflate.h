#pragma once

#include <stddef.h>
#include <stdint.h>

// Compresses filtered PNG rows to a zlib stream on all cores. The bytes do not depend on how many
// there are. The caller frees the result, which is NULL when out of memory.
uint8_t *deflate_parallel(const uint8_t *bytes, size_t size, size_t *compressed_size);
