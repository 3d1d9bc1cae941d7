// The launch order for a library caller's own rays.
#include "render/renderer_state.h"

enum {
    GPU_BATCH_RAYS = 1 << 20,
    CPU_BATCH_RAYS = 1 << 16
};

#define SAME_PLACE(public, inner, member) (offsetof(public, member) == offsetof(inner, member))
static_assert(sizeof(raysmith_ray) == sizeof(probe_ray) &&
                  SAME_PLACE(raysmith_ray, probe_ray, direction) &&
                  sizeof(raysmith_hit) == sizeof(probe_hit) &&
                  SAME_PLACE(raysmith_hit, probe_hit, object),
              "the caller's arrays are copied to and from the device as they are");

// The origin follows the geometry, not the last camera, so that no picture changes a later hit.
static bool centre_world(renderer *r, const scene *s, failure *why) {
    if (!r->knows_centre) {
        dbox bounds = scene_rough_bounds(s, 0, s->objects.count);
        camera across = {.eye = bounds.min,
                         .target = d3_scale(d3_add(bounds.min, bounds.max), 0.5)};
        r->centre = dbox_is_empty(bounds) ? d3(0, 0, 0) : world_origin_for(&across);
        r->knows_centre = true;
    }
    r->started = r->started && d3_equal(r->centre, r->world.origin);
    return world_set_origin(&r->world, r->dev, s, r->centre, why);
}

bool renderer_probe(renderer *r, const scene *s, const raysmith_ray *rays, size_t count,
                    raysmith_hit *hits, failure *why) {
    if (!renderer_check_loaded(r, why))
        return false;
    bool centred = centre_world(r, s, why);
    size_t batch = device_describe(r->dev)->is_gpu ? GPU_BATCH_RAYS : CPU_BATCH_RAYS;
    batch = count < batch ? count : batch;
    device_scratch scratch = {.dev = r->dev};
    device_buffer given = scratch_alloc(&scratch, batch * sizeof(probe_ray));
    device_buffer queries = scratch_alloc(&scratch, batch * sizeof(ray_query));
    device_buffer found = scratch_alloc(&scratch, batch * sizeof(ray_hit));
    device_buffer results = scratch_alloc(&scratch, batch * sizeof(probe_hit));
    probe_args args = {.world = world_get_view(&r->world),
                       .origin = {r->centre.x, r->centre.y, r->centre.z},
                       .farthest = (float)MAX_CAMERA_DISTANCE,
                       .given = given.address,
                       .rays = queries.address,
                       .hits = found.address,
                       .results = results.address};
    for (size_t first = 0; centred && first < count && !device_failed(r->dev); first += batch) {
        work_size size = work_exactly((uint32_t)(count - first < batch ? count - first : batch));
        device_upload(r->dev, given, rays + first, size.most * sizeof(probe_ray));
        launch_start_probes(r->dev, size, &args);
        wave_cast(r->dev, &args.world, queries, size, found, false);
        launch_describe_probes(r->dev, size, &args);
        device_download(r->dev, hits + first, results, size.most * sizeof(probe_hit));
    }
    scratch_free(&scratch);
    return device_finish(r->dev, why) && centred;
}
