#include "render/query/probe.h"

#include "render/film/wave.h"
#include "render/raysmith.h"

enum {
    GPU_BATCH_RAYS = 1 << 20,
    CPU_BATCH_RAYS = 1 << 16,
    SAMPLED_RAYS = 32,
    FINEST_GRID = 1024
};

#define SAME_PLACE(public, inner, member) (offsetof(public, member) == offsetof(inner, member))
static_assert(sizeof(raysmith_ray) == sizeof(probe_ray) &&
                  SAME_PLACE(raysmith_ray, probe_ray, direction) &&
                  sizeof(raysmith_hit) == sizeof(probe_hit) &&
                  SAME_PLACE(raysmith_hit, probe_hit, object),
              "the caller's arrays are copied to and from the device as they are");

// Floats are finest near the device's origin, so that goes where most of the rays start. Moving it
// rebuilds the list; so it is snapped to a grid, which also keeps it at zero for most scenes.
static double middle_of_origins(const raysmith_ray *rays, size_t count, int axis) {
    double sample[SAMPLED_RAYS];
    size_t taken = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(rays[i].origin[axis]) < MAX_CAMERA_DISTANCE / 2)
            sample[taken++] = rays[i].origin[axis];
    if (!taken)
        return 0.0;
    sort_doubles(sample, taken);
    int exponent;
    frexp(fmax(16.0 * (sample[taken * 3 / 4] - sample[taken / 4]), FINEST_GRID - 1), &exponent);
    return ldexp(round(ldexp(sample[taken / 2], -exponent)), exponent);
}

static dvec3 find_centre(const raysmith_ray *rays, size_t count) {
    raysmith_ray sample[SAMPLED_RAYS];
    size_t step = count / SAMPLED_RAYS + 1, taken = (count + step - 1) / step;
    for (size_t i = 0; i < taken; i++)
        sample[i] = rays[i * step];
    return d3(middle_of_origins(sample, taken, 0), middle_of_origins(sample, taken, 1),
              middle_of_origins(sample, taken, 2));
}

bool world_probe(world *w, device *dev, caller_array rays, size_t count, caller_array hits,
                 failure *why) {
    size_t batch = device_describe(dev)->is_gpu ? GPU_BATCH_RAYS : CPU_BATCH_RAYS;
    batch = count < batch ? count : batch;
    device_scratch scratch = {.dev = dev};
    device_buffer given = scratch_alloc(&scratch, batch * sizeof(probe_ray));
    device_buffer queries = scratch_alloc(&scratch, batch * sizeof(ray_query));
    device_buffer found = scratch_alloc(&scratch, batch * sizeof(ray_hit));
    device_buffer results = scratch_alloc(&scratch, batch * sizeof(probe_hit));
    dvec3 centre = find_centre(rays.data, count);
    bool centred = world_set_origin(w, dev, centre, why);
    probe_args args = {.world = world_get_view(w),
                       .origin = {centre.x, centre.y, centre.z},
                       .farthest = (float)MAX_CAMERA_DISTANCE,
                       .given = given.address,
                       .rays = queries.address,
                       .hits = found.address,
                       .results = results.address};
    for (size_t first = 0; centred && first < count && !device_failed(dev); first += batch) {
        work_size size = work_exactly((uint32_t)(count - first < batch ? count - first : batch));
        device_upload(dev, given, (probe_ray *)rays.data + first, size.most * sizeof(probe_ray));
        launch_start_probes(dev, size, &args);
        wave_cast(dev, &args.world, queries, size, found, false);
        launch_describe_probes(dev, size, &args);
        device_download(dev, (probe_hit *)hits.data + first, results,
                        size.most * sizeof(probe_hit));
    }
    scratch_free(&scratch);
    return centred;
}
