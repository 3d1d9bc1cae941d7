// Finds the splats that a ray meets, and hands them out nearest first.
//
// A walk lists them as it meets them, and ends early once those stop enough light. If the list
// fills, its far part is dropped, and the ray may have to walk again from there. The result depends
// neither on the tree nor on the length of the list.
#pragma once

#include "device/bvh/crowd_walk.h"
#include "device/data/wave.h"
#include "device/splat/list.h"

// A walk's limits are widened by this share, since boxes and splats round their distances apart.
#define SPLAT_DISTANCE_SLACK 1e-4f

typedef struct splat_search {
    splat_list list;
    splat_source source;
    met_splat after, before; // it takes only what lies between these
    float nearest, farthest; // in the list
    float passing;           // the share of the light that gets past the whole list
    float entering, enough;  // the share that reaches it, and one that is too small to matter
    bool is_cut_short;
} splat_search;

DEVICE_FN void empty_search(splat_search *search) {
    search->list.count = 0;
    search->nearest = FAR_AWAY;
    search->farthest = 0.0f;
    search->passing = search->entering;
}

// The caller blends until less than `least` gets through, of which `passing` does so far.
DEVICE_FN splat_search splat_search_begin(splat_list list, splat_source source, met_splat after,
                                          float t_max, float passing, float least) {
    met_splat before = {t_max, 0.0f, 0, 0, 0};
    splat_search search = {list, source, after,   before,        0.0f,
                           0.0f, 0.0f,   passing, 0.99f * least, false};
    empty_search(&search);
    return search;
}

DEVICE_FN void keep_splat(splat_search *search, met_splat met) {
    splat_list_add(&search->list, met);
    search->nearest = minf(met.t, search->nearest);
    search->farthest = maxf(met.t, search->farthest);
    search->passing *= 1.0f - met.alpha;
}

// From the later of two splats on, so that at least one stays and one goes.
DEVICE_FN void drop_far_splats(splat_search *search) {
    splat_list full = search->list;
    splat_source source = search->source;
    met_splat one = splat_list_recall(&full, &source, full.count / 2);
    met_splat other = splat_list_recall(&full, &source, full.count * 3 / 4);
    search->before = comes_before(one, other) ? other : one;
    search->is_cut_short = true;
    empty_search(search);
    for (uint32_t i = 0; i < full.count; i++) {
        met_splat met = splat_list_recall(&full, &source, i);
        if (comes_before(met, search->before))
            keep_splat(search, met);
    }
}

DEVICE_FN void offer_splat(splat_search *search, met_splat met) {
    if (!(met.alpha > 0.0f && lies_between(search->after, met, search->before)))
        return;
    keep_splat(search, met);
    if (search->list.count == search->list.capacity)
        drop_far_splats(search);
    if (search->passing < search->enough && search->farthest < search->before.t) {
        search->before = splats_past(search->farthest);
        search->is_cut_short = true;
    }
}

DEVICE_FN float search_limit(const splat_search *search) {
    return minf(search->before.t, FAR_AWAY) * (1.0f + SPLAT_DISTANCE_SLACK);
}

// In the set that the source is turned to.
DEVICE_FN void search_set(splat_search *search) {
    const splat_source *source = &search->source;
    float start = search->after.t * (1.0f - SPLAT_DISTANCE_SLACK);
    siblings stack[BVH_STACK_SIZE];
    // From a later start, rounding may miss a box, and a party would then change what is found.
    crowd_walk walk = crowd_walk_begin(
        source->slots, source->sets[source->set].root,
        ray_make(ray_at(source->inside, start), source->inside.direction), start == 0.0f);
    // Leaves are as many as nodes here, so a lane at one does not wait for the others to reach one.
    while (walk.steps.link != BVH_NO_LINK) {
        if (walk_at_node(&walk.steps))
            crowd_walk_visit_node(&walk, stack, last_key_within(search_limit(search) - start));
        if (!walk_at_node(&walk.steps) && walk.steps.link != BVH_NO_LINK) {
            uint32_t slot = walk_slot(&walk.steps);
            crowd_walk_next(&walk, stack);
            offer_splat(search, meet_splat_in(source, slot));
        }
    }
}

DEVICE_FN splat_turn search_line_up(splat_search *search) {
    return splat_list_line_up(&search->list, search->after, search->nearest, search->farthest);
}
