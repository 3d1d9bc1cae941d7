#include "render/guide/lamp_row.h"

#include "render/world/world.h"

// With a few pieces, most bins then hold only one.
enum {
    BINS_FOR_EACH_PIECE = 8
};

static void sort_pieces(pieces_args *args, device *dev) {
    size_t count = args->lamps.piece_count;
    device_scratch scratch = {.dev = dev};
    device_buffer keys = scratch_alloc(&scratch, 2 * count * sizeof(uint64_t));
    device_buffer numbers = scratch_alloc(&scratch, 2 * count * sizeof(uint32_t));
    args->unordered = scratch_alloc(&scratch, count * sizeof(light_piece)).address;
    args->keys = keys.address;
    args->numbers = numbers.address;
    launch_weigh_pieces(dev, work_exactly((uint32_t)count), args);
    args->numbers = device_sort(dev, keys, numbers, (uint32_t)count, PIECE_KEY_BITS).address;
    launch_order_pieces(dev, work_exactly((uint32_t)count), args);
    scratch_free(&scratch);
}

lamp_row lamp_row_make(lamp_buffers *buffers, device *dev, const world *w, float reach) {
    uint32_t count = w->lights.piece_count;
    if (!count)
        return (lamp_row){0};
    uint32_t bins =
        minu(1 + BINS_FOR_EACH_PIECE * (minu(count, MOST_LAMP_BINS) - 1), MOST_LAMP_BINS);
    buffers->pieces = device_alloc(dev, count * sizeof(light_piece));
    buffers->starts = device_alloc(dev, (count + 1) * sizeof(uint32_t));
    buffers->places = device_alloc(dev, count * sizeof(uint32_t));
    buffers->bin_firsts = device_alloc(dev, (bins + 1) * sizeof(uint32_t));
    pieces_args args = {.world = world_get_view(w),
                        .lamps = {buffers->pieces.address, buffers->starts.address,
                                  buffers->places.address, buffers->bin_firsts.address, count, bins,
                                  0},
                        .lamp_count = w->lights.placements.count,
                        .reach = reach};
    sort_pieces(&args, dev);
    uint32_t length = device_scan_total(dev, buffers->starts, count);
    args.lamps.bin_length = maxu((length + bins - 1) / bins, 1);
    launch_index_bins(dev, work_exactly(bins + 1), &args);
    return args.lamps;
}

void lamp_row_free(lamp_buffers *buffers, device *dev) {
    device_free(dev, &buffers->pieces);
    device_free(dev, &buffers->starts);
    device_free(dev, &buffers->places);
    device_free(dev, &buffers->bin_firsts);
}
