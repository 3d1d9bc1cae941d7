#include "render/compare/flip_observer.h"

// 3840 pixels across 0.7 m, seen from 0.7 m.
#define PIXELS_PER_DEGREE (3840.0f * PI / 180.0f)
#define FEATURE_WIDTH_DEGREES 0.082f

static float filter_sum(const flip_filter *filter) {
    float sum = filter->weights[0];
    for (int x = 1; x <= filter->radius; x++)
        sum += 2.0f * filter->weights[x];
    return sum;
}

// Gives the sum that the weights had before they were normalised.
static float make_gaussian(float sigma, int radius, flip_filter *filter) {
    *filter = (flip_filter){.radius = radius, .mirror = 1.0f};
    for (int x = 0; x <= radius; x++)
        filter->weights[x] = expf(-0.5f * square((float)x / sigma));
    float sum = filter_sum(filter);
    for (int x = 0; x <= radius; x++)
        filter->weights[x] /= sum;
    return sum;
}

// One term a sqrt(pi / b) exp(-pi^2 d^2 / b) of a contrast sensitivity function, with d in degrees.
// Gives the term's sum over the plane.
static float make_sensitivity(float a, float b, flip_filter *filter) {
    float sigma = sqrtf(b / 2.0f) / PI * PIXELS_PER_DEGREE;
    int radius = (int)minf(4.0f * sigma, FLIP_REACH);
    return a * sqrtf(PI / b) * square(make_gaussian(sigma, radius, filter));
}

// Scales the positive weights to sum to 1 and the negative ones to -1, so that flat areas give 0.
static void balance(flip_filter *filter) {
    float sums[2] = {0.0f, 0.0f};
    for (int x = -filter->radius; x <= filter->radius; x++) {
        float weight = x < 0 ? filter->mirror * filter->weights[-x] : filter->weights[x];
        sums[weight < 0.0f] += fabsf(weight);
    }
    for (int x = 0; x <= filter->radius; x++)
        filter->weights[x] /= sums[filter->weights[x] < 0.0f];
}

flip_observer flip_observer_create(void) {
    flip_observer o;
    make_sensitivity(1.0f, 0.0047f, &o.achromatic);
    make_sensitivity(1.0f, 0.0053f, &o.red_green);
    float wide = make_sensitivity(34.1f, 0.04f, &o.blue_yellow[0]);
    float narrow = make_sensitivity(13.5f, 0.025f, &o.blue_yellow[1]);
    o.narrow_share = narrow / (wide + narrow);

    float sigma = 0.5f * FEATURE_WIDTH_DEGREES * PIXELS_PER_DEGREE;
    make_gaussian(sigma, (int)ceilf(3.0f * sigma), &o.smooth);
    o.edge = o.point = o.smooth;
    o.edge.mirror = -1.0f;
    for (int x = 0; x <= o.smooth.radius; x++) {
        o.edge.weights[x] *= (float)x;
        o.point.weights[x] *= square((float)x / sigma) - 1.0f;
    }
    balance(&o.edge);
    balance(&o.point);
    return o;
}

// Filters FLIP_TILE adjacent values, each along the line through it that has this `stride`.
static void filter_row(const flip_filter *filter, const float *restrict centres, ptrdiff_t stride,
                       float *restrict out) {
    for (int x = 0; x < FLIP_TILE; x++)
        out[x] = filter->weights[0] * centres[x];
    for (int step = 1; step <= filter->radius; step++) {
        const float *after = centres + step * stride, *before = centres - step * stride;
        float weight = filter->weights[step], mirrored = weight * filter->mirror;
        for (int x = 0; x < FLIP_TILE; x++)
            out[x] += weight * after[x] + mirrored * before[x];
    }
}

// From a padded plane to a plane of the tile alone.
static void convolve(const float *plane, const flip_filter *across, const flip_filter *down,
                     float *out) {
    float rows[FLIP_PADDED * FLIP_TILE];
    for (ptrdiff_t y = 0; y < FLIP_PADDED; y++)
        filter_row(across, plane + y * FLIP_PADDED + FLIP_REACH, 1, rows + y * FLIP_TILE);
    for (ptrdiff_t y = 0; y < FLIP_TILE; y++)
        filter_row(down, rows + (y + FLIP_REACH) * FLIP_TILE, FLIP_TILE, out + y * FLIP_TILE);
}

static void detect_feature(const float *luminances, const flip_filter *feature,
                           const flip_filter *smooth, float *strengths) {
    float vertical[FLIP_TILE_PIXELS];
    convolve(luminances, feature, smooth, strengths);
    convolve(luminances, smooth, feature, vertical);
    for (int i = 0; i < FLIP_TILE_PIXELS; i++)
        strengths[i] = sqrtf(square(strengths[i]) + square(vertical[i]));
}

// XYZ here is relative to D65, so that white is (1, 1, 1).
static inline vec3 rgb_to_xyz(vec3 rgb) {
    return v3(v3_dot(rgb, v3(0.433950f, 0.376210f, 0.189840f)),
              v3_dot(rgb, v3(0.212673f, 0.715152f, 0.072175f)),
              v3_dot(rgb, v3(0.017757f, 0.109468f, 0.872775f)));
}

static inline vec3 xyz_to_rgb(vec3 xyz) {
    return v3(v3_dot(xyz, v3(3.079955f, -1.537139f, -0.542816f)),
              v3_dot(xyz, v3(-0.921258f, 1.876011f, 0.045247f)),
              v3_dot(xyz, v3(0.052887f, -0.204026f, 1.151139f)));
}

// L*a*b*'s cube root, which turns into a line near zero. cbrtf would be most of FLIP's time.
static inline float lab_curve(float value) {
    const float knee = 216.0f / 24389.0f, slope = 841.0f / 108.0f;
    float above = maxf(value, knee);
    float root = bits_to_float(float_to_bits(above) / 3 + 0x2a510000u); // a third of the exponent
    for (int step = 0; step < 3; step++)
        root = (2.0f * root + above / square(root)) * (1.0f / 3.0f);
    return root + slope * (value - above);
}

static inline vec3 perceived_color(vec3 rgb) {
    vec3 xyz = rgb_to_xyz(v3_min(v3_max(rgb, v3_all(0.0f)), v3_all(1.0f)));
    float x = lab_curve(xyz.x), y = lab_curve(xyz.y), z = lab_curve(xyz.z);
    float lightness = 116.0f * y - 16.0f, hunt = 0.01f * lightness;
    return v3(lightness, hunt * 500.0f * (x - y), hunt * 200.0f * (y - z));
}

vec3 flip_perceived_color(vec3 rgb) {
    return perceived_color(rgb);
}

void flip_observe(const flip_observer *observer, flip_stimulus *stimulus, flip_percept *percept) {
    // To opponent channels. The paper's YyCxCz also scales them, which filtering does not notice.
    float(*in)[FLIP_PADDED_PIXELS] = stimulus->channels;
    for (int i = 0; i < FLIP_PADDED_PIXELS; i++) {
        vec3 xyz = rgb_to_xyz(v3(in[0][i], in[1][i], in[2][i]));
        in[0][i] = xyz.y;
        in[1][i] = xyz.x - xyz.y;
        in[2][i] = xyz.y - xyz.z;
    }
    detect_feature(in[0], &observer->edge, &observer->smooth, percept->edges);
    detect_feature(in[0], &observer->point, &observer->smooth, percept->points);

    float(*out)[FLIP_TILE_PIXELS] = percept->color;
    float narrow[FLIP_TILE_PIXELS];
    convolve(in[0], &observer->achromatic, &observer->achromatic, out[0]);
    convolve(in[1], &observer->red_green, &observer->red_green, out[1]);
    convolve(in[2], &observer->blue_yellow[0], &observer->blue_yellow[0], out[2]);
    convolve(in[2], &observer->blue_yellow[1], &observer->blue_yellow[1], narrow);
    float narrow_share = observer->narrow_share;
    for (int i = 0; i < FLIP_TILE_PIXELS; i++) {
        float y = out[0][i], blue_yellow = lerpf(out[2][i], narrow[i], narrow_share);
        vec3 color = perceived_color(xyz_to_rgb(v3(y + out[1][i], y, y - blue_yellow)));
        out[0][i] = color.x;
        out[1][i] = color.y;
        out[2][i] = color.z;
    }
}
