#include "render/world/centre.h"

enum {
    FINEST_GRID = 1024
};

// Moving the origin rebuilds the list; so it is snapped to a grid, which also keeps it at zero for
// most scenes.
static double middle_of(const double *values, size_t stride, size_t count) {
    double sample[CENTRE_SAMPLES];
    size_t taken = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(values[i * stride]) < MAX_CAMERA_DISTANCE / 2)
            sample[taken++] = values[i * stride];
    if (!taken)
        return 0.0;
    sort_doubles(sample, taken);
    int exponent;
    frexp(fmax(16.0 * (sample[taken * 3 / 4] - sample[taken / 4]), FINEST_GRID - 1), &exponent);
    return ldexp(round(ldexp(sample[taken / 2], -exponent)), exponent);
}

dvec3 origin_among(const dvec3 *points, size_t count) {
    const double *values = (const double *)points;
    return d3(middle_of(values, 3, count), middle_of(values + 1, 3, count),
              middle_of(values + 2, 3, count));
}

static world_sketch draw_sketch(const world *w, const scene *s) {
    dvec3 corners[CENTRE_SAMPLES] = {{0, 0, 0}};
    size_t count = 0, step = w->plan.placements.count / (CENTRE_SAMPLES / 2) + 1;
    dbox bounds = dbox_empty();
    for (size_t i = 0; i < w->plan.placements.count; i += step) {
        dbox own = placement_rough_bounds(s, &w->plan.placements.items[i]);
        if (dbox_is_empty(own))
            continue;
        corners[count++] = own.min;
        corners[count++] = own.max;
        bounds = dbox_grow(dbox_grow(bounds, own.min), own.max);
    }
    return (world_sketch){origin_among(corners, count),
                          count ? bounds : dbox_grow(bounds, *corners)};
}

world_sketch world_get_sketch(world *w, const scene *s) {
    if (!w->has_sketch)
        w->sketch = draw_sketch(w, s);
    w->has_sketch = true;
    return w->sketch;
}
