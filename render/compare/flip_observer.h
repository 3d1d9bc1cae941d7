// FLIP's model of the eye: what an observer at a 4K monitor makes of one tile of a picture.
#pragma once

#include "device/math/vector.h"

enum {
    FLIP_TILE = 64,
    FLIP_REACH = 10, // of the widest filter, in pixels
    FLIP_PADDED = FLIP_TILE + 2 * FLIP_REACH,
    FLIP_TILE_PIXELS = FLIP_TILE * FLIP_TILE,
    FLIP_PADDED_PIXELS = FLIP_PADDED * FLIP_PADDED
};

typedef struct flip_filter {
    int radius;
    float mirror;                  // 1 if the left half equals the right; -1 if it is its negative
    float weights[FLIP_REACH + 1]; // from the centre rightwards
} flip_filter;

typedef struct flip_observer {
    flip_filter achromatic, red_green, blue_yellow[2]; // contrast sensitivity
    float narrow_share;                                // of blue_yellow[1] in that channel
    flip_filter smooth, edge, point;                   // a Gaussian and its two derivatives
} flip_observer;

// A tile and a margin of FLIP_REACH round it, as planes of linear RGB in [0, 1].
typedef struct flip_stimulus {
    float channels[3][FLIP_PADDED_PIXELS];
} flip_stimulus;

typedef struct flip_percept {
    float color[3][FLIP_TILE_PIXELS];                        // as flip_perceived_color gives
    float edges[FLIP_TILE_PIXELS], points[FLIP_TILE_PIXELS]; // their strength
} flip_percept;

flip_observer flip_observer_create(void);

// Uses `stimulus` as scratch space.
void flip_observe(const flip_observer *observer, flip_stimulus *stimulus, flip_percept *percept);

// L*a*b*, with a* and b* fading in the dark (the Hunt effect).
vec3 flip_perceived_color(vec3 rgb);
