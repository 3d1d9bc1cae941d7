// A film's guide on the device: its tree, its row of lamps, and the sums that it learns from.
#pragma once

#include "render/guide/lamp_row.h"

// The arrays that each lesson makes anew.
typedef struct guide_tree {
    uint32_t node_count, cell_count;
    device_buffer nodes, cells, choices;
    device_buffer boxes, visits, cell_sums, bin_sums; // only while it learns
} guide_tree;

// A zeroed one guides nothing.
typedef struct film_guide {
    guide_view view;
    guide_tree tree;
    lamp_buffers lamps;
    device_buffer levels, vertices, tallies;
} film_guide;

// As in a tally.
typedef struct tally_mean {
    float whole, tame;
} tally_mean;

// Makes a guide that knows nothing, for the world's camera. `reach` is how far that looks.
void guide_plant(film_guide *guide, device *dev, const world *w, vec3 eye, float reach);
// Notes how bright each pixel is so far.
void guide_measure_levels(film_guide *guide, device *dev, device_buffer film, uint32_t pixel_count);

// Makes room to record waves of so many paths.
void guide_start_learning(film_guide *guide, device *dev, uint32_t most_paths);
void guide_learn(const film_guide *guide, device *dev, const world_view *world,
                 const wave_desc *wave, uint32_t paths, device_buffer radiance);
// Leaves the tallies at zero. After guide_learn, they hold the relative variance of its samples.
tally_mean guide_take_tally(const film_guide *guide, device *dev);
// That variance, from the swings of the wave's pixels over so many samples; see add_to_film_args.
float guide_variance_of_swings(const film_guide *guide, device *dev, const wave_desc *wave,
                               uint32_t pixel_count, device_buffer swings, uint32_t samples);
// Fits the cells to what it has learned, and divides those that many of the `paths` visited.
void guide_grow(film_guide *guide, device *dev, uint64_t paths);
void guide_stop_learning(film_guide *guide, device *dev);

void guide_free(film_guide *guide, device *dev);
