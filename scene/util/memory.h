#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// malloc, for a block that is about to be filled. A fault for each page would cost more than the
// filling does, so a large block gets huge pages and a middling one all of its pages at once.
void *allocate_buffer(size_t size);

// As array_grow, but by allocate_buffer, and what `items` held is not kept.
void *array_renew(void *items, uint32_t *capacity, size_t wanted, size_t item_size);
// Gives an ARRAY `wanted` items, which the caller must all write. False when memory runs out.
#define ARRAY_RENEW(array, wanted)                                                                 \
    ((array).items = array_renew((array).items, &(array).capacity, wanted, sizeof *(array).items), \
     (array).count = (size_t)(wanted) <= (array).capacity ? (uint32_t)(wanted) : 0,                \
     (array).count == (size_t)(wanted))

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
