// Finds the splats that a ray meets, nearest first.
//
// A walk through a tree meets them in roughly that order, so each is put in its place in a short
// list, from the far end. Once the list is full, or stops enough light, its last splat bounds the
// walk. If the ray needs more than the list held, it walks again from there. The result depends
// neither on the tree nor on the length of the list.
#pragma once

#include "device/bvh/walk.h"
#include "device/data/wave.h"
#include "device/splat/gaussian.h"

// A walk's limits are widened by this share, since boxes and splats round their distances apart.
#define SPLAT_DISTANCE_SLACK 1e-4f

typedef struct ALIGNED(16) met_splat {
    float t, alpha;
    uint32_t index; // in its set
    uint32_t tag;   // the caller's
} met_splat;

// The list is a separate array, so that this can stay in registers.
typedef struct splat_search {
    uint32_t count, capacity;
    met_splat after, before; // it takes only what lies between these
    float passing;           // the share of the light that gets past the whole list
    float enough;            // a share that is too small to matter
} splat_search;

DEVICE_FN bool comes_before(met_splat a, met_splat b) {
    return a.t != b.t ? a.t < b.t : a.index != b.index ? a.index < b.index : a.tag < b.tag;
}

// After all that lie at `t` or nearer.
DEVICE_FN met_splat splats_past(float t) {
    met_splat mark = {t, 0.0f, NO_INDEX, NO_INDEX};
    return mark;
}

// The caller blends until less than `least` gets through, of which `passing` does so far.
DEVICE_FN splat_search splat_search_begin(uint32_t capacity, met_splat after, float t_max,
                                          float passing, float least) {
    splat_search search = {0, capacity, after, {t_max, 0.0f, 0, 0}, passing, 0.99f * least};
    return search;
}

DEVICE_FN void offer_splat(splat_search *search, met_splat *list, met_splat met) {
    if (!comes_before(search->after, met) || !comes_before(met, search->before))
        return;
    if (search->count == search->capacity)
        search->passing /= 1.0f - list[--search->count].alpha;
    uint32_t place = search->count++;
    for (; place > 0 && comes_before(met, list[place - 1]); place--)
        list[place] = list[place - 1];
    list[place] = met;
    search->passing *= 1.0f - met.alpha;
    if (search->count < search->capacity && search->passing >= search->enough)
        return;
    met_splat last = list[search->count - 1];
    for (; search->count > 1 && search->passing < search->enough * (1.0f - last.alpha);
         last = list[--search->count - 1])
        search->passing /= 1.0f - last.alpha;
    search->before = last;
}

DEVICE_FN float search_limit(const splat_search *search) {
    return minf(search->before.t, FAR_AWAY) * (1.0f + SPLAT_DISTANCE_SLACK);
}

// `r` is in the set's space. With a `tag` of NO_INDEX, each splat's is its slot.
DEVICE_FN void search_set(splat_search *search, met_splat *list, const hittable *set, ray r,
                          uint32_t tag) {
    walk_entry stack[BVH_STACK_SIZE];
    float start = search->after.t * (1.0f - SPLAT_DISTANCE_SLACK);
    bvh_walk walk = walk_begin(set->slots, set->root, ray_make(ray_at(r, start), r.direction));
    for (; walk_to_leaf(&walk, stack, search_limit(search) - start);
         walk_pop(&walk, stack, search_limit(search) - start)) {
        splat_leaf leaf = load_splat(&walk.slots[walk_slot(&walk)]);
        splat_meeting meeting = splat_meet(&leaf, r);
        met_splat met = {meeting.t, meeting.alpha, leaf.index,
                         tag == NO_INDEX ? walk_slot(&walk) : tag};
        if (met.alpha > 0.0f)
            offer_splat(search, list, met);
    }
}
