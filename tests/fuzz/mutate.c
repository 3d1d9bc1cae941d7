#include "tests/fuzz/mutate.h"

#include <ctype.h>
#include <jansson.h>
#include <string.h>

#include "scene/util/array.h"
#include "tests/support/check.h"

size_t random_below(size_t count, uint64_t *seed) {
    return (size_t)(test_random(seed) * (double)count);
}

static size_t replace_number(uint8_t *bytes, size_t size, size_t capacity, uint64_t *seed) {
    static const char *const numbers[] = {
        "0",      "1",      "2",          "3",          "4",          "-1",
        "0.5",    "90",     "180",        "255",        "256",        "65535",
        "65536",  "1e7",    "2147483647", "2147483648", "4294967295", "4294967296",
        "1e19",   "1e30",   "-1e30",      "3e38",       "-3e38",      "1e39",
        "1e308",  "-1e308", "1e-7",       "1e-30",      "1e-45",      "1e-160",
        "1e-320", "-0.0",   "nan",        "inf",        "1e999",      "9223372036854775807"};
    size_t start = random_below(size, seed);
    while (start < size && !isdigit(bytes[start]))
        start++;
    while (start > 0 && start < size && strchr("0123456789.-", bytes[start - 1]))
        start--;
    size_t end = start;
    while (end < size && strchr("0123456789.-e", bytes[end]))
        end++;
    const char *number = numbers[random_below(COUNT_OF(numbers), seed)];
    size_t length = strlen(number), changed = size - (end - start) + length;
    if (start == size || changed > capacity)
        return 0;
    memmove(bytes + start + length, bytes + end, size - end);
    memcpy(bytes + start, number, length * sizeof *number);
    return changed;
}

typedef struct place {
    json_t *parent, *value;
    const char *key; // NULL in an array
    size_t index;
} place;

// Picks evenly among the values under `parent` and the `*seen` before them.
static void pick(json_t *parent, place *picked, size_t *seen, uint64_t *seed) {
    void *member = json_object_iter(parent);
    for (size_t i = 0; member || i < json_array_size(parent); i++) {
        json_t *value = member ? json_object_iter_value(member) : json_array_get(parent, i);
        if (random_below(++*seen, seed) == 0)
            *picked = (place){parent, value, json_object_iter_key(member), i};
        pick(value, picked, seen, seed);
        member = json_object_iter_next(parent, member);
    }
}

static void graft(place from, place to, uint64_t *seed) {
    json_t *copy = json_deep_copy(from.value);
    size_t way = random_below(4, seed);
    if (way == 0 && to.key)
        json_object_del(to.parent, to.key);
    else if (way == 0)
        json_array_remove(to.parent, to.index);
    else if (to.key)
        json_object_set(to.parent, way > 1 && from.key ? from.key : to.key, copy);
    else if (way == 1)
        json_array_set(to.parent, to.index, copy);
    else
        json_array_append(to.parent, way == 2 ? to.value : copy);
    json_decref(copy);
}

static size_t mutate_json(uint8_t *bytes, size_t size, size_t capacity, uint64_t *seed) {
    json_t *root = json_loadb((const char *)bytes, size, 0, NULL);
    place from = {0}, to = {0};
    pick(root, &from, &(size_t){0}, seed);
    pick(root, &to, &(size_t){0}, seed);
    if (from.value)
        graft(from, to, seed);
    size_t length = from.value ? json_dumpb(root, NULL, 0, JSON_COMPACT) : 0;
    length =
        length && length <= capacity ? json_dumpb(root, (char *)bytes, length, JSON_COMPACT) : 0;
    json_decref(root);
    return length;
}

size_t mutate_text(uint8_t *bytes, size_t size, size_t capacity, uint64_t *seed) {
    size_t changed = random_below(2, seed) ? mutate_json(bytes, size, capacity, seed) : 0;
    return changed ? changed : replace_number(bytes, size, capacity, seed);
}
