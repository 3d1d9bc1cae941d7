// Adds what a wave's paths found to the sums of the cells that they went through.
#pragma once

#include "device/guide/choice.h"
#include "device/guide/lobes.h"
#include "device/guide/near_miss.h"
#include "device/guide/sums.h"
#include "device/guide/tree.h"
#include "device/guide/worth.h"
#include "device/kernel_list.h"

// A lobe that accounts for less of a sample takes this much, that much more seldom.
#define LEAST_RESPONSIBILITY 0.25f
// Rare, bright light makes more noise than its share, so it pulls harder: by this power of its
// prize. A near miss stands for rarer light still.
#define PRIZE_PULL 0.35f
#define MISSED_PRIZE_PULL 0.55f

// As for Student's t, a sample far out in the tail pulls less.
DEVICE_FN void teach_lobe(lobe_sums *sums, float width, vec3 axis, vec3 miss, vec3 offset,
                          float gain) {
    float miss_squared = v3_dot(miss, miss);
    float weight = gain * width / (width + 0.5f * miss_squared);
    miss = v3_across(miss, axis);
    offset = v3_across(offset, axis);
    add_to_sum(&sums->weight, weight);
    add_to_sum(&sums->weight_squared, square(weight));
    add_to_sums(sums->miss, v3_scale(miss, weight));
    add_to_sums(sums->offset, v3_scale(offset, weight));
    add_to_sum(&sums->miss_miss, weight * miss_squared);
    add_to_sum(&sums->miss_offset, weight * v3_dot(miss, offset));
    add_to_sum(&sums->offset_offset, weight * v3_dot(offset, offset));
}

// Each lobe answers for a sample as far as it was likely to draw it. `gain` and `prize` are as in a
// near_miss; for real light they are the same.
DEVICE_FN void teach_lobes(cell_sums *sums, const guide_cell *cell, const path_vertex *vertex,
                           float gain, float prize, float power) {
    float coin = bits_to_unit(hash_bits(float_to_bits(vertex->direction.x)));
    float pull = bounded_gain(gain * powf(maxf(prize, 1.0f), power));
    guide_spot spot = guide_spot_at(cell, vertex->point, vertex->broad);
    float squared = gain * prize * vertex->survival, of_bsdf = 1.0f;
    for (uint32_t i = 0; i < GUIDE_LOBES; i++) {
        guide_lobe lobe = load_lobe(cell, i);
        vec3 axis = lobe_axis(lobe, spot.offset), miss = v3_sub(vertex->direction, axis);
        float share = spot.broad * lobe_share(lobe);
        float responsibility = minf(share * lobe_pdf(lobe.width, miss) / vertex->pdf, 1.0f);
        of_bsdf -= responsibility;
        if (!(responsibility > coin * LEAST_RESPONSIBILITY))
            continue;
        responsibility = maxf(responsibility, LEAST_RESPONSIBILITY);
        teach_lobe(&sums->lobes[i], lobe.width, axis, miss, spot.offset, pull * responsibility);
        add_to_sum(&sums->squares[i], squared * responsibility * lobe_share(lobe));
    }
    add_to_sum(&sums->squares[GUIDE_LOBES],
               squared * maxf(of_bsdf, 0.0f) * spot.broad * (1.0f - cell->guided_share));
}

// The gains are those of the vertex's shadow ray, and of all that came after.
DEVICE_FN void teach_cell(const learn_from_paths_args *args, const path_vertex *vertex,
                          float direct, float onward) {
    const guide_view *guide = &args->guide;
    atomic_add(&args->sums.visits[vertex->node], 1);
    uint32_t cell = guide_cell_of(guide, vertex->node);
    if (cell == 0)
        return;
    cell_sums *sums = &args->sums.cells[cell];
    // Roulette raises a mean square by as much as it thins the samples.
    float direct_squared = square(direct) * vertex->shadow_survival;
    add_to_sum(&sums->importance_squared, square(bounded_gain(vertex->importance)));
    add_to_sum(&sums->direct_squared, direct_squared);
    add_to_sum(&sums->onward_squared, square(onward) * vertex->survival);
    if (direct > 0.0f)
        add_to_sum(&args->sums.bins[(size_t)cell * guide->bin_count + vertex->bin],
                   direct_squared * bin_probability(cell_choices(guide, cell), vertex->bin));
    if (onward > 0.0f && vertex->pdf > 0.0f)
        teach_lobes(sums, &guide->cells[cell], vertex, onward, onward, PRIZE_PULL);
}

// Returns what such misses say of the variance.
DEVICE_FN float teach_near_miss(const learn_from_paths_args *args, const path_vertex *rough,
                                const path_vertex *last, const path_vertex *end) {
    const guide_view *guide = &args->guide;
    near_miss miss = find_near_miss(&args->world, guide->near_miss, rough, last, end);
    float gain = bounded_gain(miss.gain / guide->typical_level);
    float prize = bounded_gain(miss.prize / guide->typical_level);
    uint32_t cell = guide_cell_of(guide, rough->node);
    if (gain > 0.0f && rough->pdf > 0.0f && cell != 0) {
        cell_sums *sums = &args->sums.cells[cell];
        add_to_sum(&sums->onward_squared, gain * prize * rough->survival);
        teach_lobes(sums, &guide->cells[cell], rough, gain, prize, MISSED_PRIZE_PULL);
    }
    return gain * prize;
}

DEVICE_FN void learn_from_paths(const learn_from_paths_args *args, uint32_t path) {
    const guide_view *guide = &args->guide;
    pixel_level pixel = level_of_path(guide, &args->wave, path);
    float total = v3_mean(v4_xyz(args->radiance[path])), scale = 1.0f / pixel.level;
    float variance = square(bounded_gain(fabsf(total - pixel.mean) * scale));
    path_vertex next = guide->vertices[path], rough = next;
    for (uint32_t bounce = 1; bounce < RECORDED_BOUNCES; bounce++) {
        path_vertex vertex = next;
        float lit = total; // the path's radiance once this vertex's shadow ray was in
        if (vertex.continues) {
            next = guide->vertices[bounce * guide->vertices_a_bounce + path];
            lit = next.radiance;
        }
        if (vertex.node != NO_INDEX) {
            teach_cell(args, &vertex, bounded_gain((lit - vertex.radiance - vertex.found) * scale),
                       bounded_gain((total - lit) * scale));
            rough = vertex;
        } else if (vertex.continues && rough.node != NO_INDEX) {
            variance += teach_near_miss(args, &rough, &vertex, &next);
        }
        if (!vertex.continues)
            break;
    }
    add_to_tally(args->variance, path, variance);
}
