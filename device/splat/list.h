// The splats that a ray has met, in eight bytes each if they are of one set: a GPU holds 80,000
// such lists at once, and they must stay in its cache. The rest is worked out again when it is
// wanted, and rounds as it did.
#pragma once

#include "device/splat/gaussian.h"
#include "device/world/hittable.h"

enum {
    LONGEST_SPLAT_LIST = 128,
    SPLAT_KEYS_AT_ONCE = 4
};

#define OF_ANOTHER_SET 0x80000000u

typedef struct met_splat {
    float t, alpha;
    uint32_t index, slot; // in its set
    uint32_t set;
} met_splat;

// One of the sets that a ray passes, and the ray as that one sees it.
typedef struct splat_source {
    const hittable *sets;
    ray outside;
    uint32_t set;
    const bvh_slot *slots;
    ray inside;
} splat_source;

DEVICE_FN void turn_to_set(splat_source *source, uint32_t set) {
    if (source->slots && set == source->set)
        return;
    source->set = set;
    source->slots = source->sets[set].slots;
    source->inside = ray_to_local(&source->sets[set], source->outside);
}

DEVICE_FN met_splat meet_splat_in(const splat_source *source, uint32_t slot) {
    splat_leaf leaf = load_splat(&source->slots[slot]);
    splat_meeting meeting = splat_meet(&leaf, source->inside);
    met_splat met = {meeting.t, meeting.alpha, leaf.index, slot, source->set};
    return met;
}

typedef struct ALIGNED(16) splat_keys {
    uint32_t keys[SPLAT_KEYS_AT_ONCE];
} splat_keys;

// Its arrays are the caller's, so that the rest can stay in registers.
typedef struct splat_list {
    splat_keys *groups; // distances, until they are made keys
    uint32_t *slots;
    uint32_t *sets; // written only where a slot is marked as OF_ANOTHER_SET than the usual one
    uint32_t capacity, count, usual_set;
} splat_list;

#define SPLAT_LIST(name, capacity)                                                                 \
    splat_keys name##_groups[(capacity) / SPLAT_KEYS_AT_ONCE];                                     \
    uint32_t name##_slots[capacity], name##_sets[capacity];                                        \
    splat_list name = {name##_groups, name##_slots, name##_sets, capacity, 0, 0}

DEVICE_FN void splat_list_add(splat_list *list, met_splat met) {
    uint32_t place = list->count++;
    if (place == 0)
        list->usual_set = met.set;
    list->groups[place / SPLAT_KEYS_AT_ONCE].keys[place % SPLAT_KEYS_AT_ONCE] =
        float_to_bits(met.t);
    list->slots[place] = met.set == list->usual_set ? met.slot : met.slot | OF_ANOTHER_SET;
    if (met.set != list->usual_set)
        list->sets[place] = met.set;
}

DEVICE_FN met_splat splat_list_recall(const splat_list *list, splat_source *source,
                                      uint32_t place) {
    uint32_t slot = list->slots[place];
    turn_to_set(source, slot & OF_ANOTHER_SET ? list->sets[place] : list->usual_set);
    return meet_splat_in(source, slot & ~OF_ANOTHER_SET);
}

DEVICE_FN bool comes_before(met_splat a, met_splat b) {
    return a.t != b.t ? a.t < b.t : a.index != b.index ? a.index < b.index : a.set < b.set;
}

DEVICE_FN bool lies_between(met_splat after, met_splat met, met_splat before) {
    if (met.t == after.t || met.t == before.t) // which is rare, and worth a branch
        return comes_before(after, met) && comes_before(met, before);
    return met.t > after.t && met.t < before.t;
}

// After all that lie at `t` or nearer.
DEVICE_FN met_splat splats_past(float t) {
    met_splat mark = {t, 0.0f, NO_INDEX, 0, NO_INDEX};
    return mark;
}

// ---- Handing them out in order. Lanes can search their lists for the next in step, and without
// the writes that sorting takes. A key is a rough distance, with the splat's place in its low bits.

typedef struct splat_turn {
    met_splat met;
    uint32_t key, next_key;
} splat_turn;

DEVICE_FN uint32_t rough_key(float distance, uint32_t place) {
    return (uint32_t)distance * LONGEST_SPLAT_LIST + place;
}

DEVICE_FN uint32_t least_key_from(const splat_list *list, uint32_t from) {
    uint32_t gap = UINT32_MAX;
    for (uint32_t group = 0; group <= list->count / SPLAT_KEYS_AT_ONCE; group++) {
        splat_keys some = list->groups[group];
        UNROLL
        for (uint32_t i = 0; i < SPLAT_KEYS_AT_ONCE; i++)
            gap = minu(some.keys[i] - from, gap);
    }
    return from + gap;
}

// For a list that is not full, and lies between those distances. Gives the turn before the first.
DEVICE_FN splat_turn splat_list_line_up(splat_list *list, met_splat after, float nearest,
                                        float farthest) {
    float scale = 0x1p24f / maxf(farthest - nearest, 1e-30f);
    for (uint32_t group = 0; group <= list->count / SPLAT_KEYS_AT_ONCE; group++) {
        splat_keys some = list->groups[group];
        UNROLL
        for (uint32_t i = 0; i < SPLAT_KEYS_AT_ONCE; i++) {
            uint32_t place = group * SPLAT_KEYS_AT_ONCE + i;
            some.keys[i] = place < list->count
                               ? rough_key((bits_to_float(some.keys[i]) - nearest) * scale, place)
                               : UINT32_MAX;
        }
        list->groups[group] = some;
    }
    splat_turn turn = {after, UINT32_MAX, least_key_from(list, 0)};
    return turn;
}

DEVICE_FN uint32_t first_key_like(uint32_t key) {
    return key - key % LONGEST_SPLAT_LIST;
}

// Where rough distances are equal, the splats themselves must say which is next.
DEVICE_FN splat_turn next_splat(const splat_list *list, splat_source *source, splat_turn last) {
    uint32_t key = last.next_key, alike = first_key_like(key);
    splat_turn turn = {splats_past(INFINITY), key, least_key_from(list, key + 1)};
    bool ties = first_key_like(last.key) == alike || first_key_like(turn.next_key) == alike;
    if (ties)
        key = least_key_from(list, alike);
    do {
        met_splat met = splat_list_recall(list, source, key % LONGEST_SPLAT_LIST);
        if (!ties || lies_between(last.met, met, turn.met))
            turn.met = met;
    } while (ties && first_key_like(key = least_key_from(list, key + 1)) == alike);
    return turn;
}
