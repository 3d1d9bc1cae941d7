// The launch order for a library caller's own rays.
#include "render/renderer_state.h"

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

static int compare_coordinates(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Floats are finest near the device's origin, so that goes where most of the rays start. Moving it
// rebuilds the list; so it is snapped to a grid, which also keeps it at zero for most scenes.
static double middle_of_origins(const raysmith_ray *rays, size_t count, int axis) {
    double sample[SAMPLED_RAYS];
    size_t taken = 0;
    for (size_t i = 0; i < count; i += count / SAMPLED_RAYS + 1)
        if (fabs(rays[i].origin[axis]) < MAX_CAMERA_DISTANCE / 2)
            sample[taken++] = rays[i].origin[axis];
    if (!taken)
        return 0.0;
    qsort(sample, taken, sizeof *sample, compare_coordinates);
    int exponent;
    frexp(fmax(16.0 * (sample[taken * 3 / 4] - sample[taken / 4]), FINEST_GRID - 1), &exponent);
    return ldexp(round(ldexp(sample[taken / 2], -exponent)), exponent);
}

bool renderer_probe(renderer *r, const scene *s, const raysmith_ray *rays, size_t count,
                    raysmith_hit *hits, failure *why) {
    if (!renderer_check_loaded(r, why))
        return false;
    dvec3 centre = d3(middle_of_origins(rays, count, 0), middle_of_origins(rays, count, 1),
                      middle_of_origins(rays, count, 2));
    r->started = false;
    bool centred = world_set_origin(&r->world, r->dev, s, centre, why);
    size_t batch = device_describe(r->dev)->is_gpu ? GPU_BATCH_RAYS : CPU_BATCH_RAYS;
    batch = count < batch ? count : batch;
    device_scratch scratch = {.dev = r->dev};
    device_buffer given = scratch_alloc(&scratch, batch * sizeof(probe_ray));
    device_buffer queries = scratch_alloc(&scratch, batch * sizeof(ray_query));
    device_buffer found = scratch_alloc(&scratch, batch * sizeof(ray_hit));
    device_buffer results = scratch_alloc(&scratch, batch * sizeof(probe_hit));
    probe_args args = {.world = world_get_view(&r->world),
                       .origin = {centre.x, centre.y, centre.z},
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
