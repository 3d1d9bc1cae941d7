#include "render/guide/guide.h"

// The smallest cube's share of the camera's reach.
#define UNIT_OF_REACH 0x1p-8f
// A node splits at this many visits, times the root of the lesson's paths: so with more paths there
// are more cells, and each learns from more. It gets a cell of its own at an eighth of that.
#define SPLIT_AT 2.5

static guide_tree tree_make(device *dev, uint32_t nodes, uint32_t cells, size_t bins) {
    return (guide_tree){.node_count = nodes,
                        .cell_count = cells,
                        .nodes = device_alloc(dev, nodes * sizeof(uint32_t)),
                        .cells = device_alloc(dev, cells * sizeof(guide_cell)),
                        .choices = device_alloc(dev, cells * (bins + 1) * sizeof(uint16_t)),
                        .boxes = device_alloc(dev, nodes * sizeof(node_box)),
                        .visits = device_alloc_zeroed(dev, nodes * sizeof(uint32_t)),
                        .cell_sums = device_alloc_zeroed(dev, cells * sizeof(cell_sums)),
                        .bin_sums = device_alloc_zeroed(dev, cells * bins * sizeof(int64_t))};
}

static void tree_free_sums(guide_tree *tree, device *dev) {
    device_free(dev, &tree->boxes);
    device_free(dev, &tree->visits);
    device_free(dev, &tree->cell_sums);
    device_free(dev, &tree->bin_sums);
}

static void tree_free(guide_tree *tree, device *dev) {
    tree_free_sums(tree, dev);
    device_free(dev, &tree->nodes);
    device_free(dev, &tree->cells);
    device_free(dev, &tree->choices);
}

static guide_sums tree_sums(const guide_tree *tree) {
    return (guide_sums){tree->visits.address, tree->cell_sums.address, tree->bin_sums.address};
}

// Gives the guide a new tree, for the kernels that `args` go to to fill.
static void take_tree(film_guide *guide, guide_tree tree, growth_args *args) {
    guide->tree = tree;
    guide->view.nodes = tree.nodes.address;
    guide->view.cells = tree.cells.address;
    guide->view.choices = tree.choices.address;
    args->grown = guide->view;
    args->grown_sums = tree_sums(&tree);
    args->grown_boxes = tree.boxes.address;
}

static bool sky_gives_light(const environment_store *sky) {
    const environment_record *record = &sky->record;
    return record->image.width ? sky->irradiance > 0.0
                               : v3_largest(v3_max(record->zenith, record->nadir)) > 0.0f;
}

void guide_plant(film_guide *guide, device *dev, const world *w, vec3 eye, float reach) {
    guide_view *view = &guide->view;
    view->eye = eye;
    view->unit = reach * UNIT_OF_REACH;
    view->lamps = lamp_row_make(&guide->lamps, dev, w, reach);
    view->bin_count = view->lamps.bin_count + (sky_gives_light(&w->sky) ? SKY_BINS : 0);
    growth_args args = {0};
    take_tree(guide, tree_make(dev, GUIDE_ROOTS, 1, view->bin_count), &args);
    launch_plant_guide(dev, work_exactly(GUIDE_ROOTS), &args);
}

tally_mean guide_take_tally(const film_guide *guide, device *dev) {
    tally parts[TALLY_COUNT], whole = {0};
    device_download(dev, parts, guide->tallies, sizeof parts);
    device_fill(dev, guide->tallies, 0);
    for (uint32_t i = 0; i < TALLY_COUNT; i++) {
        whole.sum += parts[i].sum;
        whole.tame_sum += parts[i].tame_sum;
        whole.count += parts[i].count;
    }
    float scale = whole.count ? 1.0f / (TALLY_UNIT * (float)whole.count) : 0.0f;
    return (tally_mean){(float)whole.sum * scale, (float)whole.tame_sum * scale};
}

void guide_measure_levels(film_guide *guide, device *dev, device_buffer film,
                          uint32_t pixel_count) {
    if (!guide->tallies.bytes)
        guide->tallies = device_alloc_zeroed(dev, TALLY_COUNT * sizeof(tally));
    device_resize(dev, &guide->levels, pixel_count * sizeof(pixel_level));
    guide->view.levels = guide->levels.address;
    measure_levels_args args = {film.address, pixel_count, guide->levels.address,
                                guide->tallies.address};
    launch_measure_levels(dev, work_exactly((pixel_count - 1) / LEVEL_PIXELS + 1), &args);
    guide->view.typical_level = exp2f(guide_take_tally(guide, dev).whole);
}

void guide_start_learning(film_guide *guide, device *dev, uint32_t most_paths) {
    guide->vertices =
        device_alloc(dev, (size_t)most_paths * RECORDED_BOUNCES * sizeof(path_vertex));
    guide->view.vertices = guide->vertices.address;
    guide->view.vertices_a_bounce = most_paths;
}

void guide_learn(const film_guide *guide, device *dev, const world_view *world,
                 const wave_desc *wave, uint32_t paths, device_buffer radiance) {
    learn_from_paths_args args = {*world, guide->view,      tree_sums(&guide->tree),
                                  *wave,  radiance.address, guide->tallies.address};
    launch_learn_from_paths(dev, work_exactly(paths), &args);
}

float guide_variance_of_swings(const film_guide *guide, device *dev, const wave_desc *wave,
                               uint32_t pixel_count, device_buffer swings, uint32_t samples) {
    tally_swings_args args = {guide->view, *wave, swings.address, (float)samples,
                              guide->tallies.address};
    launch_tally_swings(dev, work_exactly(pixel_count), &args);
    return guide_take_tally(guide, dev).whole;
}

void guide_grow(film_guide *guide, device *dev, uint64_t paths) {
    uint32_t visits_to_split = (uint32_t)(SPLIT_AT * sqrt((double)paths));
    guide_tree old = guide->tree;
    device_scratch scratch = {.dev = dev};
    device_buffer splits = scratch_alloc(&scratch, (old.node_count + 1) * sizeof(uint32_t));
    device_buffer births = scratch_alloc(&scratch, splits.bytes);
    growth_args args = {.old = guide->view,
                        .old_sums = tree_sums(&old),
                        .old_boxes = old.boxes.address,
                        .node_count = old.node_count,
                        .cell_count = old.cell_count,
                        .visits_to_own = visits_to_split / 8,
                        .visits_to_split = visits_to_split,
                        .splits = splits.address,
                        .births = births.address};
    launch_plan_growth(dev, work_exactly(old.node_count), &args);
    uint32_t nodes = old.node_count + 8 * device_scan_total(dev, splits, old.node_count);
    uint32_t cells = old.cell_count + device_scan_total(dev, births, old.node_count);
    take_tree(guide, tree_make(dev, nodes, cells, guide->view.bin_count), &args);
    launch_fit_cells(dev, work_exactly(old.cell_count), &args);
    launch_grow_guide(dev, work_exactly(old.node_count), &args);
    scratch_free(&scratch);
    tree_free(&old, dev);
}

void guide_stop_learning(film_guide *guide, device *dev) {
    tree_free_sums(&guide->tree, dev);
    device_free(dev, &guide->vertices);
    guide->view.vertices = guide->vertices.address;
}

void guide_free(film_guide *guide, device *dev) {
    guide_stop_learning(guide, dev);
    tree_free(&guide->tree, dev);
    lamp_row_free(&guide->lamps, dev);
    device_free(dev, &guide->levels);
    device_free(dev, &guide->tallies);
    *guide = (film_guide){0};
}
