// Numbers distinct keys in the order in which they first appear.
#pragma once

#include "device/data/material.h"
#include "scene/formats/text.h"
#include "scene/util/array.h"

typedef struct set_key {
    uint32_t a, b, c;
} set_key;

// A zeroed one is empty. Slots hold a key's number plus 1, or 0.
typedef struct key_set {
    ARRAY(set_key) keys;
    uint32_t *direct, *hashed;
    size_t direct_size, hashed_size, hashed_count; // the sizes are powers of two
} key_set;

// For an empty set whose keys mostly differ in `a`, within a range of about `count`. The first key
// with each `a` is then found without hashing, so that walking a mesh stays in the cache.
bool key_set_expect_range(key_set *set, size_t count);

// The key's number; keys.count - 1 if it is new. NO_INDEX when out of memory.
uint32_t key_set_add(key_set *set, set_key key);
// Adds the key, and tells whether it was absent. When out of memory, every key seems new.
bool key_set_is_new(key_set *set, set_key key);
// NO_INDEX if it is absent.
uint32_t key_set_find(const key_set *set, set_key key);
void key_set_free(key_set *set);

// Stands for a name: its length and a 64-bit hash.
set_key key_of_name(span name);
// Stands for a file, however its path is spelt.
set_key key_of_file(const char *path);
