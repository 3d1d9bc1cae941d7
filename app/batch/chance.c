#include "app/batch/chance.h"

#include "device/math/random.h"

enum {
    DRAW_AZIMUTH,
    DRAW_ELEVATION,
    DRAW_ENVIRONMENT
};

// In [0, 1). Users' data sets depend on these numbers, so they never change.
static double draw(uint32_t seed, const char *name, uint32_t index, uint32_t purpose) {
    uint32_t bits = hash_bits(seed);
    for (const char *c = name; *c; c++)
        bits = hash_pair(bits, (unsigned char)*c);
    return hash_pair(hash_pair(bits, purpose), index) * 0x1p-32;
}

bearing random_bearing(uint32_t seed, const char *name, uint32_t view, const double elevations[2]) {
    double low = sin(radians(elevations[0])), high = sin(radians(elevations[1]));
    double height = low + (high - low) * draw(seed, name, view, DRAW_ELEVATION);
    return (bearing){360 * draw(seed, name, view, DRAW_AZIMUTH), asin(height) / radians(1)};
}

uint32_t random_environment(uint32_t seed, const char *name, uint32_t count) {
    return (uint32_t)(count * draw(seed, name, 0, DRAW_ENVIRONMENT));
}
