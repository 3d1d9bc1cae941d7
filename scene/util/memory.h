#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// malloc, for a block that is about to be filled. A fault for each page would cost more than the
// filling does, so a large block gets huge pages and a middling one all of its pages at once.
void *allocate_buffer(size_t size);

// Whether so much could be allocated now: to ask before calling a library that never does.
bool memory_is_available(size_t size);

// Little-endian, at any alignment.
static inline uint32_t load_u32(const void *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return le32toh(value);
}
