// Fits a cell to its sums: one step of expectation maximisation for the lobes, and shares in
// proportion to the root mean square of what each lobe and bin has found, which minimises variance.
#pragma once

#include "device/guide/learn.h"

#define MEMORY 0.5f            // how much of the earlier lessons is kept at each
#define LOBE_MEMORY 0.25f      // likewise, for the shapes of lobes
#define STEADYING_SAMPLES 1.0f // a lobe stays put as if this many samples held it there
#define WIDENING 1.2f          // too narrow a lobe costs far more than too wide a one
#define NARROWEST 2e-6f
#define WIDEST 4.0f
#define MOST_PARALLAX 2.0f
#define TYPICAL_OFFSET_SQUARED 0.12f
// Whatever has been learned, every way of finding light goes on being tried.
#define LEAST_BSDF_SHARE 0.3f
#define LEAST_LOBE_SHARE 0.01f
#define UNLEARNED_BIN_SHARE 0.1f

DEVICE_FN int64_t faded(int64_t sum, float share) {
    return (int64_t)((float)(uint64_t)sum * minf(share, 0.5f));
}

// `aim` is what lobe_aim is to give at the cell's middle.
DEVICE_FN void point_lobe(guide_lobe *lobe, vec3 aim, float parallax) {
    vec3 axis = v3_scale(v3_normalize_or(aim, v3(0.0f, 1.0f, 0.0f)), CERTAIN - 1);
    lobe->axis[0] = (int16_t)axis.x;
    lobe->axis[1] = (int16_t)axis.y;
    lobe->axis[2] = (int16_t)axis.z;
    lobe->parallax = clampf(parallax, -MOST_PARALLAX, MOST_PARALLAX);
}

// A straight line through the misses, against the offsets.
DEVICE_FN void fit_lobe(guide_lobe *lobe, const lobe_sums *sums) {
    float fresh = sum_size(sums->weight), earlier = sum_size(sums->earlier_weight);
    if (!(fresh > 0.0f))
        return;
    float held = maxf(earlier, STEADYING_SAMPLES * sum_size(sums->weight_squared) / fresh);
    float scale = 1.0f / (fresh + held);
    vec3 miss = v3_scale(sums_value(sums->miss), scale);
    vec3 offset = v3_scale(sums_value(sums->offset), scale);
    float covariance = sum_value(sums->miss_offset) * scale - v3_dot(miss, offset);
    float spread = (sum_size(sums->offset_offset) + held * TYPICAL_OFFSET_SQUARED) * scale -
                   v3_dot(offset, offset);
    float slope = covariance / maxf(spread, 0.1f * TYPICAL_OFFSET_SQUARED);
    float width = (WIDENING * sum_size(sums->miss_miss) + held * lobe->width) * scale -
                  WIDENING * (v3_dot(miss, miss) + slope * covariance);
    lobe->width = clampf(maxf(width, 0.1f * lobe->width), NARROWEST, WIDEST);
    vec3 aim = v3_add(lobe_aim(*lobe, v3_all(0.0f)), v3_add_scaled(miss, offset, -slope));
    point_lobe(lobe, aim, lobe->parallax - slope);
}

DEVICE_FN void share_among_lobes(guide_cell *cell, const int64_t *squares) {
    float total = 0.0f;
    for (uint32_t i = 0; i < GUIDE_LOBES; i++)
        total += sqrtf(sum_size(squares[i]));
    if (!(total > 0.0f))
        return;
    float guided = total / (total + sqrtf(sum_size(squares[GUIDE_LOBES])));
    guided = minf(guided, 1.0f - LEAST_BSDF_SHARE - GUIDE_LOBES * LEAST_LOBE_SHARE);
    cell->guided_share = 0.0f;
    for (uint32_t i = 0; i < GUIDE_LOBES; i++) {
        float share = LEAST_LOBE_SHARE + guided * sqrtf(sum_size(squares[i])) / total;
        cell->lobes[i].share = (uint16_t)(share * CERTAIN);
        cell->guided_share += lobe_share(cell->lobes[i]);
    }
}

// Lamps and the sky have half each, and the sky's table as much as all its patches.
DEVICE_FN float unlearned_bin_share(const guide_view *guide, uint32_t bin) {
    uint32_t lamp_bins = guide->lamps.bin_count;
    float kind = lamp_bins && guide->bin_count > lamp_bins ? 0.5f : 1.0f;
    if (bin < lamp_bins)
        return kind / (float)lamp_bins;
    return 0.5f * kind / (bin == lamp_bins ? 1.0f : SKY_COLUMNS * SKY_ROWS);
}

// `squares` may be null, for a cell that has learned nothing.
DEVICE_FN void share_among_bins(const guide_view *guide, uint32_t cell, const int64_t *squares) {
    uint16_t *choices = cell_choices(guide, cell);
    float total = 0.0f, start = 0.0f;
    for (uint32_t bin = 0; squares && bin < guide->bin_count; bin++)
        total += sqrtf(sum_size(squares[bin]));
    for (uint32_t bin = 0; bin < guide->bin_count; bin++) {
        choices[bin] = (uint16_t)(start * CERTAIN);
        float share = unlearned_bin_share(guide, bin);
        start += squares && total > 0.0f
                     ? lerpf(sqrtf(sum_size(squares[bin])) / total, share, UNLEARNED_BIN_SHARE)
                     : share;
    }
    choices[guide->bin_count] = CERTAIN;
}

// Until paths say otherwise, a cell is taken to be as bright as the picture.
DEVICE_FN float typical_gain(int64_t gain_squared, int64_t importance_squared) {
    const float assumed = 1.0f;
    return sqrtf((sum_size(gain_squared) + assumed) / (sum_size(importance_squared) + assumed));
}

// Starts a cell's sums for the next lesson from a share of an old cell's.
DEVICE_FN void carry_sums(const growth_args *args, uint32_t from, uint32_t to, float share) {
    const cell_sums *old = &args->old_sums.cells[from];
    cell_sums *sums = &args->grown_sums.cells[to];
    float kept = share * MEMORY;
    for (uint32_t i = 0; i < GUIDE_LOBES; i++)
        sums->lobes[i].earlier_weight = faded(old->lobes[i].weight, share * LOBE_MEMORY) +
                                        faded(old->lobes[i].earlier_weight, share * LOBE_MEMORY);
    for (uint32_t i = 0; i <= GUIDE_LOBES; i++)
        sums->squares[i] = faded(old->squares[i], kept);
    sums->importance_squared = faded(old->importance_squared, kept);
    sums->direct_squared = faded(old->direct_squared, kept);
    sums->onward_squared = faded(old->onward_squared, kept);
    size_t bins = args->old.bin_count;
    for (size_t bin = 0; bin < bins; bin++)
        args->grown_sums.bins[to * bins + bin] =
            faded(args->old_sums.bins[from * bins + bin], kept);
}

DEVICE_FN void fit_cells(const growth_args *args, uint32_t index) {
    const cell_sums *sums = &args->old_sums.cells[index];
    guide_cell cell = args->old.cells[index];
    for (uint32_t i = 0; i < GUIDE_LOBES; i++)
        fit_lobe(&cell.lobes[i], &sums->lobes[i]);
    share_among_lobes(&cell, sums->squares);
    cell.direct = typical_gain(sums->direct_squared, sums->importance_squared);
    cell.onward = typical_gain(sums->onward_squared, sums->importance_squared);
    args->grown.cells[index] = cell;
    share_among_bins(&args->grown, index,
                     &args->old_sums.bins[(size_t)index * args->old.bin_count]);
    carry_sums(args, index, index, 1.0f);
}
