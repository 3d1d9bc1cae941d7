// A ray's way through a BVH whose boxes overlap, so that it must visit nearly all that it meets.
// Their distances are not worth keeping, and its stack has one entry for a node's children.
//
// A warp's rays go as a party, to every box that one of them meets, since lanes in step read one
// address and never wait for each other. Once most of those visits are wasted, each goes on alone.
#pragma once

#include "device/backend/peers.h"
#include "device/bvh/walk.h"

enum {
    // A party's credit falls by 1 for each lane's visit, and rises by this if the lane needed it.
    WORTH_OF_A_VISIT = 2,
    FIRST_CREDIT = 64,
    MOST_CREDIT = 1024
};

// The children of one node that are still to be visited. Their places take a byte each, marked by
// its top bit, with the nearest lowest.
typedef struct ALIGNED(8) siblings {
    uint32_t children, places;
} siblings;

typedef struct crowd_walk {
    bvh_walk steps;
    siblings waiting;
    uint32_t depth;
    uint32_t party; // 0 when alone
    int32_t credit;
} crowd_walk;

DEVICE_FN crowd_walk crowd_walk_begin(const bvh_slot *slots, uint32_t root, ray r,
                                      bool joins_party) {
    crowd_walk walk = {walk_begin(slots, root, r), {0, 0}, 0, 0, FIRST_CREDIT};
    if (joins_party)
        walk.party = peers_at(slots + walk_slot(&walk.steps));
    return walk;
}

DEVICE_FN void crowd_walk_next(crowd_walk *walk, const siblings *stack) {
    siblings *waiting = &walk->waiting;
    if (!waiting->places && walk->depth)
        *waiting = stack[--walk->depth];
    walk->steps.link =
        waiting->places ? waiting->children + (waiting->places & KEY_PLACE_BITS) : BVH_NO_LINK;
    waiting->places >>= 8;
}

DEVICE_FN void pool_keys(crowd_walk *walk, uint32_t *keys) {
    int32_t gain = 0;
    UNROLL
    for (uint32_t i = 0; i < BVH_WIDTH; i++) {
        gain += keys[i] != KEY_MISSED ? WORTH_OF_A_VISIT : 0;
        keys[i] = peers_min(walk->party, keys[i]);
        gain -= keys[i] != KEY_MISSED;
    }
    walk->credit += peers_sum(walk->party, gain);
    if (walk->credit > MOST_CREDIT)
        walk->credit = MOST_CREDIT;
    if (walk->credit < 0)
        walk->party = 0;
}

DEVICE_FN void crowd_walk_visit_node(crowd_walk *walk, siblings *stack, uint32_t last_key) {
    uint32_t keys[BVH_WIDTH];
    siblings met = {walk_test_children(&walk->steps, keys), 0};
    UNROLL
    for (uint32_t i = 0; i < BVH_WIDTH; i++)
        keys[i] = keys[i] <= last_key ? keys[i] : KEY_MISSED;
    if (walk->party)
        pool_keys(walk, keys);
    sort_keys(keys);
    UNROLL
    for (uint32_t i = BVH_WIDTH; i-- > 0;)
        if (keys[i] != KEY_MISSED)
            met.places = met.places * 256 + 128 + (keys[i] & KEY_PLACE_BITS);
    if (met.places && walk->waiting.places)
        stack[walk->depth++] = walk->waiting;
    if (met.places)
        walk->waiting = met;
    crowd_walk_next(walk, stack);
}
