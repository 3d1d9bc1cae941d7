#include "render/world/centre.h"

#include "render/arrays/loans.h"

enum {
    FINEST_GRID = 1024,
    FAR_FROM_ORIGIN = 8192 // where floats are a thousandth apart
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

static double gap_between(dvec3 a, dvec3 b) {
    return d3_length(d3_sub(a, b));
}

// A mesh is kept about its own middle, so this is where its floats are finest.
static dvec3 anchor_of(const world *w, size_t index) {
    return affine_point(w->plan.placements.items[index].transform, d3(0.0, 0.0, 0.0));
}

static world_sketch draw_sketch(const world *w, const scene *s) {
    dvec3 anchors[CENTRE_SAMPLES] = {{0, 0, 0}};
    size_t count = 0, step = w->plan.placements.count / CENTRE_SAMPLES + 1;
    dbox bounds = dbox_empty();
    for (size_t i = 0; i < w->plan.placements.count; i += step) {
        dbox own = placement_rough_bounds(s, &w->plan.placements.items[i]);
        if (dbox_is_empty(own))
            continue;
        anchors[count++] = anchor_of(w, i);
        bounds = dbox_grow(dbox_grow(bounds, own.min), own.max);
    }
    world_sketch sketch = {.origin = origin_among(anchors, count),
                           .bounds = count ? bounds : dbox_grow(bounds, *anchors)};
    for (size_t i = 0; i < w->plan.placements.count && !sketch.is_wide; i++)
        sketch.is_wide = gap_between(anchor_of(w, i), sketch.origin) > FAR_FROM_ORIGIN;
    return sketch;
}

world_sketch world_get_sketch(world *w, const scene *s) {
    if (!w->has_sketch)
        w->sketch = draw_sketch(w, s);
    w->has_sketch = true;
    return w->sketch;
}

static dvec3 middle_of_first(device *dev, caller_array places, uint32_t count) {
    if (places.layout.height > 1) { // a matrix has its position in the last column
        places.data = (char *)places.data + 3 * places.layout.across;
        places.layout.across = places.layout.down;
    }
    places.layout.height = 1;
    places.layout.width = 3;
    dvec3 first[CENTRE_SAMPLES];
    caller_array read = host_array(first, dense_layout(NUMBER_FLOAT64, 3));
    count = minu(count, CENTRE_SAMPLES);
    array_copy(dev, &read, &places, count);
    return origin_among(first, count);
}

dvec3 world_origin_for(world *w, device *dev, const scene *s, const caller_array *places,
                       uint32_t count, const world_arrays *worlds) {
    world_sketch sketch = world_get_sketch(w, s);
    if (!count || (!sketch.is_wide && !worlds->poses.data))
        return sketch.origin;
    dvec3 asked = middle_of_first(dev, *places, count), nearest = sketch.origin;
    if (gap_between(asked, nearest) <= FAR_FROM_ORIGIN)
        return sketch.origin;
    if (worlds->poses.data) // its objects are not where the scene has them
        return asked;
    for (size_t i = 0; i < w->plan.placements.count; i++)
        if (gap_between(asked, anchor_of(w, i)) < gap_between(asked, nearest))
            nearest = anchor_of(w, i);
    return origin_among(&nearest, 1);
}
