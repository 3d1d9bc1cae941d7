// Random numbers with no state: each is a function of pixel, sample and dimension, so it does not
// matter which thread draws it, or when.
#pragma once

#include "device/math/vector.h"

typedef struct bits2 {
    uint32_t x, y;
} bits2;

// One sample of one pixel.
typedef struct sampler {
    uint32_t pixel_seed;
    uint32_t reversed_sample;
} sampler;

DEVICE_FN uint32_t hash_bits(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x21f0aaadu;
    bits = (bits ^ bits >> 15) * 0x735a2d97u;
    return bits ^ bits >> 15;
}

DEVICE_FN uint32_t hash_pair(uint32_t a, uint32_t b) {
    return hash_bits(a + 0x9e3779b9u * (b + 1));
}

// In [0, 1).
DEVICE_FN float bits_to_unit(uint32_t bits) {
    return bits_to_float(0x3f800000u | bits >> 9) - 1.0f;
}

DEVICE_FN vec2 bits2_to_unit(bits2 bits) {
    return v2(bits_to_unit(bits.x), bits_to_unit(bits.y));
}

DEVICE_FN sampler sampler_create(uint32_t seed, uint32_t pixel, uint32_t sample) {
    sampler created = {hash_pair(hash_bits(seed), pixel), reverse_bits(sample)};
    return created;
}

// Flips each bit by a hash of those below it. On reversed bits that is an Owen scramble.
DEVICE_FN uint32_t scramble_upwards(uint32_t bits, uint32_t seed) {
    bits ^= bits * 0x3d20adeau;
    bits = (bits + seed) * (seed >> 16 | 1);
    bits ^= bits * 0x05526c56u;
    return bits ^ bits * 0x53a22864u;
}

// Sobol's second dimension, bits reversed. Its matrix is Pascal's triangle modulo 2, which factors
// into these five steps.
DEVICE_FN uint32_t sobol_second_reversed(uint32_t index) {
    index ^= index >> 16;
    index ^= index >> 8 & 0x00ff00ffu;
    index ^= index >> 4 & 0x0f0f0f0fu;
    index ^= index >> 2 & 0x33333333u;
    return index ^ (index >> 1 & 0x55555555u);
}

// A point of an Owen-scrambled Sobol sequence. Each `dimension` shuffles the sequence its own way,
// which makes dimensions independent while each pair stays stratified (Burley 2020).
DEVICE_FN bits2 sample_bits2(sampler s, uint32_t dimension) {
    uint32_t seed = hash_pair(s.pixel_seed, dimension);
    uint32_t index = reverse_bits(scramble_upwards(s.reversed_sample, seed));
    uint32_t seed_x = hash_bits(seed), seed_y = hash_bits(seed_x);
    bits2 point = {reverse_bits(scramble_upwards(index, seed_x)),
                   reverse_bits(scramble_upwards(sobol_second_reversed(index), seed_y))};
    return point;
}

DEVICE_FN vec2 sample_2d(sampler s, uint32_t dimension) {
    return bits2_to_unit(sample_bits2(s, dimension));
}

// Unstratified, and much cheaper.
DEVICE_FN uint32_t sample_hash(sampler s, uint32_t dimension) {
    return hash_pair(hash_bits(s.pixel_seed ^ s.reversed_sample), dimension);
}
