// Light sampling by a cell's choice among bins: stretches of the row of lamps, the environment's
// own table, and patches of the sky.
#pragma once

#include "device/data/guide.h"
#include "device/light/lights.h"
#include "device/math/search.h"

DEVICE_FN uint16_t *cell_choices(const guide_view *guide, uint32_t cell) {
    return guide->choices + (size_t)cell * (guide->bin_count + 1);
}

DEVICE_FN float bin_probability(const uint16_t *choices, uint32_t bin) {
    return (float)(choices[bin + 1] - choices[bin]) * (1.0f / CERTAIN);
}

DEVICE_FN uint32_t pick_bin(const guide_view *guide, const uint16_t *choices, uint32_t bits) {
    uint32_t low = 0, drawn = bits / (0x100000000u / CERTAIN);
    for (uint32_t count = guide->bin_count; count > 1; count -= count / 2)
        low += choices[low + count / 2] <= drawn ? count / 2 : 0;
    return low;
}

// The last of pieces [low, high] that starts at or before a place in the row.
DEVICE_FN uint32_t piece_at(const lamp_row *lamps, uint32_t place, uint32_t low, uint32_t high) {
    return low + last_at_most(lamps->starts + low, sizeof *lamps->starts, high - low + 1, place);
}

// As in a light_pick. A piece may lie in several bins.
DEVICE_FN float piece_probability(const lamp_row *lamps, const uint16_t *choices, uint32_t piece) {
    uint32_t start = lamps->starts[piece], end = lamps->starts[piece + 1];
    uint32_t length = lamps->bin_length, first = start / length;
    if (start == end)
        return 0.0f;
    uint32_t last = (end - 1) / length, in_first = minu(end, (first + 1) * length) - start;
    float sum = bin_probability(choices, first) * (float)in_first / (float)length;
    if (last > first)
        sum += (float)(choices[last] - choices[first + 1]) * (1.0f / CERTAIN) +
               bin_probability(choices, last) * (float)(end - last * length) / (float)length;
    return sum / lamps->pieces[piece].area_share;
}

DEVICE_FN float guided_light_probability(const guide_view *guide, uint32_t cell,
                                         const emitter *source, const surface_hit *hit) {
    uint32_t triangle = source->piece_count > 1 ? primitive_index(hit->object, hit->primitive) : 0;
    return piece_probability(&guide->lamps, cell_choices(guide, cell),
                             guide->lamps.places[source->first_piece + triangle]);
}

// Patches have equal areas: rows are bands of height, and columns are turns about y.
DEVICE_FN vec3 sample_sky_patch(uint32_t patch, vec2 u) {
    uint32_t row = patch / SKY_COLUMNS, column = patch % SKY_COLUMNS;
    vec3 turned = sample_cone(
        v2(((float)row + u.x) * (1.0f / SKY_ROWS), ((float)column + u.y) * (1.0f / SKY_COLUMNS)),
        2.0f);
    return v3(turned.x, turned.z, turned.y);
}

DEVICE_FN uint32_t sky_patch_of(vec3 direction) {
    float row = (1.0f - direction.y) * (0.5f * SKY_ROWS);
    float column = (0.5f + atan2f(direction.z, direction.x) * (0.5f / PI)) * SKY_COLUMNS;
    return (uint32_t)clampf(row, 0.0f, SKY_ROWS - 1) * SKY_COLUMNS +
           (uint32_t)clampf(column, 0.0f, SKY_COLUMNS - 1);
}

// `table_pdf` is as in an environment_value.
DEVICE_FN float guided_sky_pdf(const guide_view *guide, uint32_t cell,
                               const environment_record *sky, uint32_t patch, float table_pdf) {
    if (guide->bin_count == guide->lamps.bin_count)
        return 0.0f;
    const uint16_t *choices = cell_choices(guide, cell) + guide->lamps.bin_count;
    float by_table =
        table_pdf > 0.0f ? bin_probability(choices, 0) * table_pdf / sky->probability : 0.0f;
    return by_table + bin_probability(choices, 1 + patch) * (SKY_COLUMNS * SKY_ROWS / (4.0f * PI));
}

DEVICE_FN light_sample sample_sky_bin(const guide_view *guide, uint32_t cell,
                                      const environment_record *sky, uint32_t sky_bin, bits2 u) {
    environment_sample sample;
    if (sky_bin) {
        sample.direction = sample_sky_patch(sky_bin - 1, bits2_to_unit(u));
        sample.value = eval_environment(sky, sample.direction, false);
    } else if (sky->probability > 0.0f) {
        sample = sample_environment(sky, u);
    } else {
        return light_sample_none();
    }
    uint32_t patch = sky_bin ? sky_bin - 1 : sky_patch_of(sample.direction);
    sample.value.pdf = guided_sky_pdf(guide, cell, sky, patch, sample.value.pdf);
    return sample_of_sky(sample.direction, sample.value);
}

DEVICE_FN light_sample guide_sample_lights(const world_view *world, const guide_view *guide,
                                           uint32_t list, uint32_t cell, vec3 viewer,
                                           uint32_t choice, bits2 u, uint32_t *picked_bin) {
    const lamp_row *lamps = &guide->lamps;
    const uint16_t *choices = cell_choices(guide, cell);
    uint32_t bin = *picked_bin = pick_bin(guide, choices, choice);
    if (bin >= lamps->bin_count)
        return sample_sky_bin(guide, cell, &(*world->d_lights)->environment, bin - lamps->bin_count,
                              u);
    // What is left of the random number picks a place within the bin.
    float rest = (float)(choice - choices[bin] * (uint32_t)(0x100000000u / CERTAIN)) * 0x1p-32f /
                 bin_probability(choices, bin);
    uint32_t place = bin * lamps->bin_length +
                     minu((uint32_t)(rest * (float)lamps->bin_length), lamps->bin_length - 1);
    if (place >= lamps->starts[lamps->piece_count])
        return light_sample_none();
    uint32_t piece = piece_at(lamps, place, lamps->bin_firsts[bin], lamps->bin_firsts[bin + 1]);
    light_pick pick = {list * (*world->d_lights)->count + lamps->pieces[piece].light,
                       lamps->pieces[piece].triangle, piece_probability(lamps, choices, piece)};
    return sample_lamp(world, pick, viewer, u, false);
}
