#include "scene/space/crowd.h"

#include "scene/util/array.h"

static double median(double *values, uint32_t count) {
    sort_doubles(values, count);
    return values[count / 2];
}

crowd crowd_of(const point_sample *sample) {
    double x[CROWD_SAMPLES], y[CROWD_SAMPLES], z[CROWD_SAMPLES], distances[CROWD_SAMPLES];
    uint32_t count = sample->count;
    if (!count)
        return (crowd){0};
    for (uint32_t i = 0; i < count; i++) {
        x[i] = sample->points[i].x;
        y[i] = sample->points[i].y;
        z[i] = sample->points[i].z;
    }
    crowd most = {.center = d3(median(x, count), median(y, count), median(z, count))};
    for (uint32_t i = 0; i < count; i++)
        distances[i] = crowd_distance(most, sample->points[i]);
    most.reach = median(distances, count);
    return most;
}

crowd crowd_of_positions(const vec3 *positions, size_t count) {
    point_sample sample = {0};
    for (size_t i = 0; i < count; i += count / CROWD_SAMPLES + 1)
        if (!position_is_missing(positions[i]))
            sample.points[sample.count++] = d3_from_float(positions[i]);
    return crowd_of(&sample);
}
