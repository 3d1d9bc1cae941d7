// Learning from paths that almost found a small lamp.
//
// By way of a mirror or a lens, so few paths find one that no cell would ever learn of it. So the
// guide is taught as if lamps were wider than they are, by an angle that narrows with each lesson.
// The picture never sees that light.
#pragma once

#include "device/data/guide.h"
#include "device/light/lights.h"

// Light sampling finds what lies straight on, and nothing once a ray is turned by this angle,
// or shifted by the width of the lamp.
#define UNAIMED_TURN 0.2f
#define WIDEST_LAMP 0.8f // an angular radius; paths need no help to find a wider one

// Both are in radiance, times the path's importance.
typedef struct near_miss {
    float gain;  // from the widened lamp
    float prize; // had it met the real one
} near_miss;

// The path left the smooth surface `last`, and came to `end`. `rough` is the last that was not
// smooth.
DEVICE_FN near_miss find_near_miss(const world_view *world, float angle, const path_vertex *rough,
                                   const path_vertex *last, const path_vertex *end) {
    near_miss none = {0.0f, 0.0f};
    uint32_t choice = hash_bits(float_to_bits(last->direction.x));
    bits2 u = {hash_bits(choice), hash_bits(choice + 1)};
    light_sample lamp = sample_lights(world, 0, last->point, choice, u, true);
    float to_lamp = lamp.distant ? 1e18f : v3_length(v3_sub(lamp.target, last->point));
    bool came_as_far = v3_length(v3_sub(end->point, last->point)) > 0.8f * to_lamp;
    if (!came_as_far || !(lamp.pdf * PI * square(WIDEST_LAMP) > 1.0f))
        return none;

    float lamp_angle = 1.0f / sqrtf(PI * maxf(lamp.pdf, 1.0f));
    float turn = v3_length(v3_sub(last->direction, rough->direction));
    float shift = v3_length(v3_cross(v3_sub(last->point, rough->point), rough->direction));
    float unaimed = minf(maxf(turn / UNAIMED_TURN, shift / (2.0f * lamp_angle * to_lamp)), 1.0f);
    if (unaimed < 0.02f)
        return none;

    // Long tails, so that even wide misses draw a lobe the right way.
    angle = maxf(angle, lamp_angle);
    float spread = square(angle) + square(v3_length(v3_sub(last->direction, lamp.direction)));
    float density = angle / (2.0f * PI * spread * sqrtf(spread));
    float light = v3_mean(lamp.weight) * end->importance;
    near_miss found = {light * density * unaimed, light * lamp.pdf};
    return found;
}
