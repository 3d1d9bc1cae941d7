#include "render/query/launch.h"

#include "render/world/world.h"

enum {
    GPU_ROWS = 1 << 22,
    CPU_ROWS = 1 << 16,
    // Below these, more launches cost more than they save.
    LEAST_CAST_RAYS = 1 << 15,
    LEAST_SORTED_POINTS = 1 << 15
};

query_args query_args_for(const world *w, const render_settings *settings) {
    world_view view = world_get_view(w);
    view.solid_opacity = settings->solid;
    return (query_args){.world = view,
                        .wave.sample_count = 1,
                        .origin = {w->origin.x, w->origin.y, w->origin.z},
                        .farthest = (float)MAX_CAMERA_DISTANCE,
                        .list_moments = w->list_moments.address,
                        .members = w->member_moments.address};
}

uint32_t query_most_rows(const device *dev) {
    return device_describe(dev)->is_gpu ? GPU_ROWS : CPU_ROWS;
}

// A warp is as slow as all the ways that its lanes go, together. Rays gain less than sorting costs.
static void sort_rows(const world *w, device_scratch *scratch, query_args *args, uint32_t count,
                      dbox bounds) {
    device_buffer keys = device_alloc(scratch->dev, 2 * sizeof(uint64_t) * count);
    device_buffer rows = scratch_alloc(scratch, 2 * sizeof(uint32_t) * count);
    float size = v3_largest(d3_to_float(dbox_extent(bounds)));
    args->grid_corner = d3_to_float(d3_sub(bounds.min, w->origin));
    args->grid_scale = 256.0f / maxf(size, 1e-18f);
    args->keys = keys.address;
    args->unsorted_rows = rows.address;
    launch_find_sort_keys(scratch->dev, work_exactly(count), args);
    args->rows = device_sort(scratch->dev, keys, rows, count, SORT_KEY_BITS).address;
    device_free(scratch->dev, &keys);
}

static void cast_many(device_scratch *scratch, query_kind kind, query_args *args, uint32_t count) {
    device *dev = scratch->dev;
    device_buffer retry_count = scratch_alloc(scratch, sizeof count);
    args->rays = scratch_alloc(scratch, count * sizeof(ray_query)).address;
    args->hits = scratch_alloc(scratch, count * sizeof(ray_hit)).address;
    args->retries = args->rays; // which casting has done with by then
    args->retry_count = retry_count.address;
    cast_args cast = {args->world, args->wave, .rays = args->rays, .hits = args->hits};
    device_fill(dev, retry_count, 0);
    launch_aim_rays(dev, work_exactly(count), args);
    (kind == QUERY_ANY_HIT ? launch_cast_any : launch_cast_rays)(dev, work_exactly(count), &cast);
    launch_report_hits(dev, work_exactly(count), args);
    args->rows = args->retries;
    launch_answer_rays(dev, work_counted(count, retry_count), args);
}

void query_launch(world *w, device *dev, query_kind kind, query_args *args, uint32_t count,
                  dbox bounds) {
    device_scratch scratch = {.dev = dev};
    bool is_rays = kind == QUERY_CLOSEST_HIT || kind == QUERY_ANY_HIT;
    // Each world's rows are together already.
    if (!is_rays && !args->wave.pixels_a_world && count >= LEAST_SORTED_POINTS)
        sort_rows(w, &scratch, args, count, bounds);
    if (is_rays && count >= LEAST_CAST_RAYS)
        cast_many(&scratch, kind, args, count);
    else if (is_rays)
        launch_answer_rays(dev, work_exactly(count), args);
    else if (kind == QUERY_CLOSEST_POINT)
        launch_answer_points(dev, work_exactly(count), args);
    else
        launch_answer_signed_points(dev, work_exactly(count), args);
    scratch_free(&scratch);
}
