// The guide: what a film has learned about where light comes from. docs/light.md explains it.
//
// A tree divides space into cells. A cell has lobes to scatter along, and a choice among bins of
// lights. Light is measured by what it adds to its pixel, over that pixel's level.
#pragma once

#include "device/data/film.h"
#include "device/data/wave.h"
#include "device/data/world.h"

enum {
    // The roots are the 4×4×4 parts of nested cubes around the eye, for each of six ways to face.
    GUIDE_CUBES = 24,
    GUIDE_ROOTS = GUIDE_CUBES * 64 * 6,
    GUIDE_LOBES = 6,
    MOST_LAMP_BINS = 126,
    SKY_COLUMNS = 16,
    SKY_ROWS = 8,
    // One for the environment's own table, and one for each patch of the sphere.
    SKY_BINS = 1 + SKY_COLUMNS * SKY_ROWS,
    CERTAIN = 1 << 15, // the probability 1, in 16 bits
    RECORDED_BOUNCES = 8,
    LEVEL_PIXELS = 32, // a tile, as pixel_position() numbers them
    TALLY_COUNT = 256  // atomics on one address take turns
};

// A node is the index of the first of its eight children, or that of a cell. A new node borrows
// its parent's cell until enough paths have come by. Roots borrow cell 0, which never learns.
#define NODE_HAS_CHILDREN 0x80000000u
#define NODE_OWNS_CELL 0x40000000u
#define NODE_INDEX 0x3fffffffu

// Its density falls with the cube of width + 1 - cosine. From a point `offset` from the cell's
// middle, in units of its size, it points along axis / CERTAIN - parallax * offset.
typedef struct ALIGNED(16) guide_lobe {
    int16_t axis[3];
    uint16_t share; // of CERTAIN; the BSDF has what the lobes leave
    float parallax, width;
} guide_lobe;

typedef struct ALIGNED(16) guide_cell {
    vec3 middle;
    float inverse_size;
    float guided_share; // of all the lobes
    // The root mean square of what a path gains from its shadow ray here, and from all that comes
    // after, for each unit of its importance.
    float direct, onward;
    uint32_t unused;
    guide_lobe lobes[GUIDE_LOBES];
} guide_cell;

// A triangle of an emitter, or a whole one.
typedef struct ALIGNED(16) light_piece {
    uint32_t light, triangle; // as in a light_pick
    float area_share;
    uint32_t mass;
} light_piece;

// All the pieces in a row, neighbours together, each as long as its mass. Bins cut the row evenly.
typedef struct lamp_row {
    DEVICE_PTR(light_piece) pieces;
    DEVICE_PTR(uint32_t) starts;     // of each, and then the row's end
    DEVICE_PTR(uint32_t) places;     // in the row, by the numbers that emitters give their pieces
    DEVICE_PTR(uint32_t) bin_firsts; // the piece where each bin starts, and then the last piece
    uint32_t piece_count, bin_count, bin_length;
} lamp_row;

typedef struct ALIGNED(8) pixel_level {
    float mean, level; // the pixel so far, and the brightness that its noise is judged against
} pixel_level;

// One bounce of a path, as a lesson. Radiance is the mean of its channels.
typedef struct ALIGNED(16) path_vertex {
    vec3 point;
    uint32_t node; // NO_INDEX where the surface is smooth, or there is none
    vec3 direction;
    float pdf;      // of scattering that way
    float radiance; // of the path, before what it `found` on arriving
    float found;
    float importance; // its throughput on arriving, over its pixel's level
    float broad;      // the share of its BSDF that may be guided
    float survival, shadow_survival;
    uint32_t bin;
    uint32_t continues;
} path_vertex;
static_assert(sizeof(path_vertex) == 64, "shared by host and device");

typedef struct guide_view {
    DEVICE_PTR(uint32_t) nodes; // null for paths that are not guided
    DEVICE_PTR(guide_cell) cells;
    // For each cell: where each bin's share of CERTAIN starts, and then CERTAIN. Lamps come first.
    DEVICE_PTR(uint16_t) choices;
    uint32_t bin_count;
    lamp_row lamps;
    vec3 eye;
    float unit; // half the side of the smallest cube
    DEVICE_PTR(pixel_level) levels;
    float typical_level;
    float worthwhile;                 // the gain for which a ray is always cast
    float near_miss;                  // see guide/near_miss.h
    DEVICE_PTR(path_vertex) vertices; // bounce by bounce; null unless the guide is learning
    uint32_t vertices_a_bounce;
} guide_view;

// ---- Learning. Sums are in fixed point, so the order of their terms does not matter.

// Of the samples that a lobe accounts for. `miss` is from its axis to the sample's direction, and
// `offset` is the part of the sample's that lies across the axis.
typedef struct lobe_sums {
    int64_t weight, weight_squared;
    int64_t miss[3], offset[3];
    int64_t miss_miss, miss_offset, offset_offset;
    int64_t earlier_weight; // stands for all that the lobe was fitted to before
} lobe_sums;

typedef struct cell_sums {
    lobe_sums lobes[GUIDE_LOBES];
    // These fade from lesson to lesson. For each lobe and then the BSDF: gains squared, times
    // shares.
    int64_t squares[GUIDE_LOBES + 1];
    int64_t importance_squared, direct_squared, onward_squared;
} cell_sums;

typedef struct guide_sums {
    DEVICE_PTR(uint32_t) visits; // of each node
    DEVICE_PTR(cell_sums) cells;
    DEVICE_PTR(int64_t) bins; // as `squares`, for each cell's bins
} guide_sums;

// A sum over the picture, in TALLY_COUNT parts.
typedef struct tally {
    int64_t sum, count;
    int64_t tame_sum; // with each term cut off at TAME_LIMIT
} tally;
#define TALLY_UNIT 65536.0f

// ---- The arguments of the kernels in guide/

typedef struct pieces_args {
    world_view world;
    lamp_row lamps;
    uint32_t lamp_count;
    float reach; // lamps much farther than this from the eye get less of the row
    DEVICE_PTR(light_piece) unordered;
    DEVICE_PTR(uint64_t) keys;
    DEVICE_PTR(uint32_t) numbers;
} pieces_args;
typedef pieces_args weigh_pieces_args, order_pieces_args, index_bins_args;
#define PIECE_KEY_BITS 49

typedef struct measure_levels_args {
    DEVICE_PTR(const film_pixel) film;
    uint32_t pixel_count;
    DEVICE_PTR(pixel_level) levels;
    DEVICE_PTR(tally) logarithms; // of the tiles that are not black
} measure_levels_args;

typedef struct tally_swings_args {
    guide_view guide;
    wave_desc wave;
    DEVICE_PTR(const float) swings; // see add_to_film_args
    float samples;
    DEVICE_PTR(tally) variance;
} tally_swings_args;

typedef struct learn_from_paths_args {
    world_view world;
    guide_view guide;
    guide_sums sums;
    wave_desc wave;
    DEVICE_PTR(const vec4) radiance;
    DEVICE_PTR(tally) variance; // of a sample, over its pixel's level squared
} learn_from_paths_args;

// Where a node lies, and the way that it faces.
typedef struct node_box {
    vec3 middle;
    float size;
    uint32_t facing;
} node_box;

// Each lesson makes a new guide and new sums from the old ones.
typedef struct growth_args {
    guide_view old, grown;
    guide_sums old_sums, grown_sums;
    DEVICE_PTR(const node_box) old_boxes;
    DEVICE_PTR(node_box) grown_boxes;
    uint32_t node_count, cell_count; // of the old one
    uint32_t visits_to_own, visits_to_split;
    // For each node, whether it splits and whether it gets a cell; then, how many before it do.
    DEVICE_PTR(uint32_t) splits;
    DEVICE_PTR(uint32_t) births;
} growth_args;
typedef growth_args plant_guide_args, plan_growth_args, fit_cells_args, grow_guide_args;
