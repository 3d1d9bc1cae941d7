#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// malloc, for a block that is about to be filled. A fault for each page would cost more than the
// filling does, so a large block gets huge pages and a middling one all of its pages at once.
void *allocate_buffer(size_t size);

// The bytes that this process could have: the machine's, or fewer in a container or under a ulimit.
double memory_total(void);
// In bytes; 0 if that is not known.
uint64_t memory_addresses_in_use(void);

// Little-endian, at any alignment.
static inline uint32_t load_u32(const void *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return le32toh(value);
}
