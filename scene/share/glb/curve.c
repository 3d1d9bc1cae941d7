#include "scene/share/glb/curve.h"

#include <math.h>

// Of the values' range; for a quaternion, about 0.02 degrees.
#define TOLERANCE 2e-4
#define FLOAT_ERROR 2e-7
// A jump takes this many seconds. Blender merges keys that are much closer.
#define SHORTEST_SPAN 1e-3

enum {
    SCRATCH_ROWS = 4
};

typedef struct fitting {
    const curve *c;
    fitted_keys *keys;
    double tolerance;
    double *rows[SCRATCH_ROWS];
    failure *why;
} fitting;

bool fail_too_many_keys(failure *why) {
    return FAIL(why, STATUS_OUTPUT, "one of its motions would take more than %d keys",
                MOST_FITTED_KEYS);
}

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static void normalize_turn(double *q) {
    double length = sqrt(dot(q, q));
    for (int i = 0; i < 4; i++)
        q[i] = length > 0 ? q[i] / length : i == 3;
}

static double *sample(const fitting *f, double seconds, int row) {
    double *values = f->rows[row];
    f->c->sample(f->c->context, seconds, values);
    if (f->c->is_turn)
        normalize_turn(values);
    return values;
}

static double sign_towards(const fitting *f, const double *a, const double *b) {
    return f->c->is_turn && dot(a, b) < 0 ? -1 : 1;
}

static double difference(const fitting *f, const double *a, const double *b) {
    double most = 0, sign = sign_towards(f, a, b);
    for (uint32_t i = 0; i < f->c->width; i++)
        most = fmax(most, fabs(a[i] - sign * b[i]));
    return most;
}

static double shortest_span(double seconds) {
    return fmax(SHORTEST_SPAN, 1e-6 * seconds);
}

// Turns are blended straight, as Blender does. Where that is near enough, so is the arc that glTF
// asks for. The probes are uneven, so that no spin can hide between them.
static bool is_straight(const fitting *f, double from, double to) {
    static const double probes[] = {0.191, 0.473, 0.827};
    const double *first = sample(f, from, 0), *last = sample(f, to, 1);
    double *line = f->rows[2], sign = sign_towards(f, first, last);
    for (size_t p = 0; p < COUNT_OF(probes); p++) {
        for (uint32_t i = 0; i < f->c->width; i++)
            line[i] = first[i] + probes[p] * (sign * last[i] - first[i]);
        if (f->c->is_turn)
            normalize_turn(line);
        if (difference(f, line, sample(f, from + probes[p] * (to - from), 3)) > f->tolerance)
            return false;
    }
    return true;
}

// Whether most of what happens within `span` of that time happens at once.
static bool jumps(const fitting *f, double seconds, double span) {
    const double *near = sample(f, seconds + span / 8, 0);
    double at_once = difference(f, near, sample(f, seconds, 1));
    return at_once > f->tolerance && at_once > difference(f, near, sample(f, seconds + span, 1));
}

static bool add_key(const fitting *f, double seconds, double sampled_at) {
    fitted_keys *keys = f->keys;
    uint32_t width = f->c->width;
    if (keys->times.count && (float)seconds <= keys->times.items[keys->times.count - 1])
        return true;
    if (keys->times.count == MOST_FITTED_KEYS)
        return fail_too_many_keys(f->why);
    const double *values = sample(f, sampled_at, 0);
    double *before = f->rows[1];
    for (uint32_t i = 0; i < width; i++)
        before[i] =
            keys->values.count ? keys->values.items[keys->values.count - width + i] : values[i];
    double sign = sign_towards(f, before, values);
    bool ok = ARRAY_PUSH(keys->times, (float)seconds);
    for (uint32_t i = 0; ok && i < width; i++)
        ok =
            ARRAY_PUSH(keys->values, isfinite((float)values[i]) ? (float)(sign * values[i]) : 0.0f);
    return ok || FAIL_OUT_OF_MEMORY(f->why);
}

// There is a key at `from` already.
static bool fit_span(const fitting *f, double from, double to) {
    double least = shortest_span(to);
    if (to - from <= 2 * least || is_straight(f, from, to))
        return add_key(f, to, to);
    double split = jumps(f, from, least)  ? from + least
                   : jumps(f, to, -least) ? to - least
                                          : (from + to) / 2;
    return fit_span(f, from, split) && fit_span(f, split, to);
}

static double find_tolerance(const fitting *f, const time_list *corners) {
    const double *first = sample(f, corners->items[0], 0);
    double range = 0, size = 0;
    for (uint32_t i = 1; i < corners->count; i++) {
        double to = corners->items[i], middle = (corners->items[i - 1] + to) / 2;
        range = fmax(range, difference(f, first, sample(f, middle, 1)));
        range = fmax(range, difference(f, first, sample(f, to, 1)));
    }
    for (uint32_t i = 0; i < f->c->width; i++)
        size = fmax(size, fabs(first[i]));
    return f->c->is_turn ? TOLERANCE : TOLERANCE * range + FLOAT_ERROR * size;
}

// Each step is sampled half way to the next, where rounding cannot put it on the wrong side.
static bool fit_steps(const fitting *f, const time_list *corners) {
    double from = 0;
    for (uint32_t i = 0; i < corners->count; i++) {
        double to = corners->items[i];
        if ((float)to > (float)from && !add_key(f, from, (from + to) / 2))
            return false;
        from = to;
    }
    return add_key(f, from, from + shortest_span(from));
}

static bool fit_lines(fitting *f, const time_list *corners) {
    f->tolerance = find_tolerance(f, corners);
    bool ok = add_key(f, corners->items[0], corners->items[0]);
    for (uint32_t i = 1; ok && i < corners->count; i++)
        ok = fit_span(f, corners->items[i - 1], corners->items[i]);
    return ok;
}

bool curve_fit(const curve *c, time_list *corners, fitted_keys *keys, failure *why) {
    double *scratch = calloc((size_t)SCRATCH_ROWS * c->width, sizeof *scratch);
    if (!scratch)
        return FAIL_OUT_OF_MEMORY(why);
    fitting f = {c, keys, .why = why};
    for (size_t row = 0; row < SCRATCH_ROWS; row++)
        f.rows[row] = scratch + row * c->width;
    for (uint32_t i = 0; i < corners->count; i++)
        corners->items[i] = corners->items[i] > 0 ? corners->items[i] : 0;
    sort_doubles(corners->items, corners->count);
    bool ok = c->is_stepped ? fit_steps(&f, corners) : fit_lines(&f, corners);
    free(scratch);
    return ok;
}
