// Growable arrays of plain records.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// A zeroed one is empty. Release it with ARRAY_FREE.
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type takes none */                   \
        uint32_t count, capacity;                                                                  \
    }

typedef ARRAY(uint32_t) index_list;

// Returns `items`, moved if need be to hold `wanted`. On failure it and `capacity` are unchanged.
void *array_grow(void *items, uint32_t *capacity, size_t wanted, size_t item_size);

// Both are false when memory runs out, and evaluate `array` more than once.
#define ARRAY_RESERVE(array, wanted)                                                               \
    ((size_t)(wanted) <= (array).capacity ||                                                       \
     ((array).items = array_grow((array).items, &(array).capacity, wanted, sizeof *(array).items), \
      (size_t)(wanted) <= (array).capacity && (array).items))
#define ARRAY_PUSH(array, item)                                                                    \
    (ARRAY_RESERVE(array, (size_t)(array).count + 1) &&                                            \
     ((array).items[(array).count] = (item), (array).count++, true))

#define ARRAY_FREE(array)                                                                          \
    (free((array).items), (array).items = NULL, (array).count = (array).capacity = 0)

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))

void sort_doubles(double *values, size_t count);
