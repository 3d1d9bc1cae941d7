// Tests that directions are drawn with the density that is claimed for them.
#pragma once

#include "device/math/vector.h"

// A unit vector; or zero for a draw that was a delta, or was lost.
typedef vec3 direction_draw(const void *sampled, uint64_t *seed);
typedef float direction_pdf(const void *claimed, vec3 direction);

// Pearson's statistic, in standard deviations.
double chi_square_score(direction_draw *draw, const void *sampled, direction_pdf *pdf_of,
                        const void *claimed, uint64_t *seed);
