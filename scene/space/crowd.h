// Where most of some points are, however far off the rest lie.
#pragma once

#include <stddef.h>

#include "scene/space/transform.h"

enum {
    CROWD_SAMPLES = 255
};

// A zeroed one is empty.
typedef struct point_sample {
    dvec3 points[CROWD_SAMPLES];
    uint32_t count;
} point_sample;

// A cube that holds more than half of the points.
typedef struct crowd {
    dvec3 center;
    double reach; // half its side
} crowd;

// Of no points, it is zero.
crowd crowd_of(const point_sample *sample);
// From a sample of them, less those that are NaN or, as scanners write for a missing point, zero.
crowd crowd_of_positions(const vec3 *positions, size_t count);

static inline bool position_is_missing(vec3 position) {
    return v3_equal(position, v3_all(0.0f)) || isnan(position.x);
}

// Along the axis on which it is furthest from the centre.
static inline double crowd_distance(crowd most, dvec3 point) {
    return d3_largest(d3_abs(d3_sub(point, most.center)));
}

// In a picture of something this large, it would be a pixel or so wide.
static inline bool crowd_is_lost_in(crowd most, double size) {
    return most.reach > 0 && size > 2000 * most.reach;
}

static inline bool crowd_is_far_from(crowd most, dvec3 point) {
    return crowd_distance(most, point) > 100 * most.reach;
}
