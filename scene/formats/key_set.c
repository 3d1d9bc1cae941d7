#include "scene/formats/key_set.h"

#include <sys/stat.h>

static bool holds(const key_set *set, uint32_t slot, set_key key) {
    const set_key *held = &set->keys.items[slot - 1];
    return held->a == key.a && held->b == key.b && held->c == key.c;
}

static uint64_t mix(uint64_t bits) {
    bits *= 0x9e3779b97f4a7c15u;
    return bits ^ bits >> 32;
}

// The slot that holds the key, or the empty one where it belongs.
static uint32_t *hashed_slot(const key_set *set, set_key key) {
    for (size_t i = mix(mix(mix(key.a) + key.b) + key.c);; i++) {
        uint32_t *slot = &set->hashed[i & (set->hashed_size - 1)];
        if (!*slot || holds(set, *slot, key))
            return slot;
    }
}

// Likewise, or NULL if another key has taken it.
static inline uint32_t *direct_slot(const key_set *set, set_key key) {
    if (!set->direct)
        return NULL;
    uint32_t *slot = &set->direct[key.a & (set->direct_size - 1)];
    return !*slot || holds(set, *slot, key) ? slot : NULL;
}

static bool grow_hashed(key_set *set) {
    uint32_t *old = set->hashed;
    size_t old_size = set->hashed_size, size = old ? 2 * old_size : 16;
    uint32_t *grown = calloc(size, sizeof *grown);
    if (!grown)
        return false;
    set->hashed = grown;
    set->hashed_size = size;
    for (size_t i = 0; old && i < old_size; i++)
        if (old[i])
            *hashed_slot(set, set->keys.items[old[i] - 1]) = old[i];
    free(old);
    return true;
}

bool key_set_expect_range(key_set *set, size_t count) {
    for (set->direct_size = 1; set->direct_size < count;)
        set->direct_size *= 2;
    set->direct = calloc(set->direct_size, sizeof *set->direct);
    return set->direct && ARRAY_RESERVE(set->keys, count);
}

uint32_t key_set_add(key_set *set, set_key key) {
    uint32_t *slot = direct_slot(set, key);
    if (!slot) {
        if (2 * set->hashed_count >= set->hashed_size && !grow_hashed(set))
            return NO_INDEX;
        slot = hashed_slot(set, key);
        set->hashed_count += !*slot;
    }
    if (!*slot && ARRAY_PUSH(set->keys, key))
        *slot = set->keys.count;
    return *slot - 1;
}

bool key_set_is_new(key_set *set, set_key key) {
    uint32_t count = set->keys.count;
    return key_set_add(set, key) >= count;
}

uint32_t key_set_find(const key_set *set, set_key key) {
    const uint32_t *slot = direct_slot(set, key);
    if (!slot && set->hashed)
        slot = hashed_slot(set, key);
    return slot ? *slot - 1 : NO_INDEX;
}

void key_set_free(key_set *set) {
    free(set->keys.items);
    free(set->direct);
    free(set->hashed);
    *set = (key_set){0};
}

set_key key_of_name(span name) {
    uint64_t hash = 1;
    for (const char *c = name.at; c < name.end; c++)
        hash = mix(hash + (uint8_t)*c);
    return (set_key){(uint32_t)hash, (uint32_t)(hash >> 32), (uint32_t)span_length(name)};
}

set_key key_of_file(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || file.st_ino == 0)
        return key_of_name(span_of(path));
    uint64_t inode = file.st_ino;
    return (set_key){(uint32_t)inode, (uint32_t)(inode >> 32),
                     (uint32_t)mix(mix(file.st_dev) + (uint64_t)file.st_size)};
}
