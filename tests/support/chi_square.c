#include "tests/support/chi_square.h"

enum {
    RINGS = 24,
    SECTORS = 24,
    BINS = RINGS * SECTORS,
    STEPS_PER_BIN = 16,
    DRAWS = 40000
};

static int bin_of(vec3 direction) {
    int ring = (int)(acosf(clampf(direction.z, -1, 1)) / PI * RINGS);
    int sector = (int)((atan2f(direction.y, direction.x) / PI + 1) / 2 * SECTORS);
    return (ring < RINGS ? ring : RINGS - 1) * SECTORS + sector % SECTORS;
}

static void integrate_pdf(direction_pdf *pdf_of, const void *claimed, double chances[BINS]) {
    const float polar_step = PI / (RINGS * STEPS_PER_BIN);
    const float azimuth_step = 2 * PI / (SECTORS * STEPS_PER_BIN);
    for (int i = 0; i < RINGS * STEPS_PER_BIN; i++) {
        float polar = ((float)i + 0.5f) * polar_step, sine = sinf(polar), cosine = cosf(polar);
        for (int j = 0; j < SECTORS * STEPS_PER_BIN; j++) {
            float azimuth = ((float)j + 0.5f) * azimuth_step - PI;
            float pdf = pdf_of(claimed, v3(sine * cosf(azimuth), sine * sinf(azimuth), cosine));
            chances[i / STEPS_PER_BIN * SECTORS + j / STEPS_PER_BIN] +=
                pdf * sine * polar_step * azimuth_step;
        }
    }
}

double chi_square_score(direction_draw *draw, const void *sampled, direction_pdf *pdf_of,
                        const void *claimed, uint64_t *seed) {
    double seen[BINS] = {0}, chances[BINS] = {0};
    for (int i = 0; i < DRAWS; i++) {
        vec3 direction = draw(sampled, seed);
        if (v3_length(direction) > 0)
            seen[bin_of(direction)]++;
    }
    integrate_pdf(pdf_of, claimed, chances);

    // Sparse bins are pooled, together with the draws that were deltas or were lost.
    double statistic = 0, freedom = 0, pool_seen = DRAWS, pool_expected = DRAWS;
    for (int bin = 0; bin < BINS; bin++) {
        double expected = chances[bin] * DRAWS;
        if (expected < 5)
            continue;
        statistic += pow(seen[bin] - expected, 2) / expected;
        freedom++;
        pool_seen -= seen[bin];
        pool_expected -= expected;
    }
    // The pool also collects the error of the whole integration, which is about a thousandth.
    statistic += pow(pool_seen - pool_expected, 2) / (fabs(pool_expected) + pow(1e-3 * DRAWS, 2));
    double variance = 2 / (9 * freedom); // Wilson and Hilferty's approximation
    return (cbrt(statistic / freedom) - 1 + variance) / sqrt(variance);
}
