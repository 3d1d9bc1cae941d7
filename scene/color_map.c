// Each map is a path through Oklab (Ottosson 2020), in which equal steps look equal.
#include "scene/color_map.h"

#include "scene/space/transform.h"
#include "scene/util/array.h"

#define NO_VALUE_GREY 0.2f

enum {
    SPANS = 4,  // between a map's knots
    STEPS = 256 // at which it is worked out
};

typedef struct knot {
    double lightness, chroma, hue; // the last in degrees
} knot;

const char *const color_map_names[] = {"viridis", "inferno", "coolwarm", "rainbow", "grey", NULL};

static const knot maps[][SPANS + 1] = {
    {{0.29, 0.13, 316},
     {0.445, 0.11, 264},
     {0.6, 0.095, 195},
     {0.76, 0.17, 146},
     {0.92, 0.18, 102}},
    {{0.08, 0.03, 280}, {0.32, 0.15, 310}, {0.54, 0.18, 10}, {0.76, 0.17, 60}, {0.98, 0.1, 108}},
    {{0.47, 0.18, 268}, {0.69, 0.14, 262}, {0.9, 0, 0}, {0.69, 0.14, 38}, {0.47, 0.18, 22}},
    {{0.42, 0.19, 275}, {0.72, 0.125, 220}, {0.86, 0.2, 140}, {0.78, 0.16, 70}, {0.5, 0.19, 28}},
    {{0, 0, 0}, {0.25, 0, 0}, {0.5, 0, 0}, {0.75, 0, 0}, {1, 0, 0}},
};
static_assert(COUNT_OF(color_map_names) == COUNT_OF(maps) + 1, "a name for each");

static dvec3 oklab_of(knot k) {
    return d3(k.lightness, k.chroma * cos(radians(k.hue)), k.chroma * sin(radians(k.hue)));
}

static float channel(dvec3 cones, dvec3 weights) {
    return (float)fmin(fmax(d3_dot(cones, weights), 0), 1);
}

static vec3 color_between(knot from, knot to, double t) {
    dvec3 lab = d3_add(d3_scale(oklab_of(from), 1 - t), d3_scale(oklab_of(to), t));
    dvec3 cones = d3(pow(d3_dot(lab, d3(1, 0.3963377774, 0.2158037573)), 3),
                     pow(d3_dot(lab, d3(1, -0.1055613458, -0.0638541728)), 3),
                     pow(d3_dot(lab, d3(1, -0.0894841775, -1.2914855480)), 3));
    return v3(channel(cones, d3(4.0767416621, -3.3077115913, 0.2309699292)),
              channel(cones, d3(-1.2684380046, 2.6097574011, -0.3413193965)),
              channel(cones, d3(-0.0041960863, -0.7034186147, 1.7076147010)));
}

static void find_range(const double *values, size_t count, double *least, double *greatest) {
    *least = INFINITY;
    *greatest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i])) {
            *least = fmin(*least, values[i]);
            *greatest = fmax(*greatest, values[i]);
        }
    }
}

void color_map_apply(uint32_t map, const double range[2], const double *values, size_t count,
                     vec4 *colors) {
    vec3 table[STEPS + 1];
    for (uint32_t i = 0; i <= STEPS; i++) {
        uint32_t span = minu(i * SPANS / STEPS, SPANS - 1);
        table[i] =
            color_between(maps[map][span], maps[map][span + 1], (double)i * SPANS / STEPS - span);
    }
    double start = range[0], end = range[1];
    if (start == end)
        find_range(values, count, &start, &end);
    for (size_t i = 0; i < count; i++) {
        // In halves, so that no difference overflows.
        double share = start == end ? 0.5 : (values[i] / 2 - start / 2) / (end / 2 - start / 2);
        double place = fmin(fmax(share, 0), 1) * STEPS;
        uint32_t step = minu((uint32_t)place, STEPS - 1);
        vec3 color = isfinite(values[i])
                         ? v3_lerp(table[step], table[step + 1], (float)(place - step))
                         : v3_all(NO_VALUE_GREY);
        colors[i] = v4(color.x, color.y, color.z, 1.0f);
    }
}
