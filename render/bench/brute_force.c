#include "render/bench/brute_force.h"

enum {
    THREADS_PER_RAY = 256
};

// A geometry's parts lie one after another in its batch, so its first part's list runs on to the
// end.
static member_primitives primitives_of(const world *w, const member *listed) {
    if (listed->geometry == NO_INDEX)
        return (member_primitives){.count = 1};
    const geometry *whole = &w->geometries.geometries.items[listed->geometry];
    return (member_primitives){w->geometries.parts.items[whole->first_part].triangle_leaves,
                               whole->primitive_count};
}

bool brute_force_cast(const world *w, device *dev, const ray_query *rays, uint32_t count,
                      float *distances, failure *why) {
    uint32_t member_count = w->plan.members.count;
    member_primitives *members = calloc(member_count + 1, sizeof *members);
    if (!members)
        return FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = 0; i < member_count; i++)
        members[i] = primitives_of(w, &w->plan.members.items[i]);

    device_scratch scratch = {.dev = dev};
    device_buffer ray_buffer = scratch_alloc(&scratch, count * sizeof *rays);
    device_buffer member_buffer = scratch_alloc(&scratch, member_count * sizeof *members);
    device_buffer results = scratch_alloc(&scratch, count * sizeof *distances);
    device_upload(dev, ray_buffer, rays, count * sizeof *rays);
    device_upload(dev, member_buffer, members, member_count * sizeof *members);
    device_fill(dev, results, 0);
    cast_brute_force_args args = {.world = world_get_view(w),
                                  .rays = ray_buffer.address,
                                  .ray_count = count,
                                  .threads_per_ray =
                                      device_describe(dev)->is_gpu ? THREADS_PER_RAY : 1,
                                  .members = member_buffer.address,
                                  .inverted_distances = results.address};
    launch_cast_brute_force(dev, work_exactly(count * args.threads_per_ray), &args);
    device_download(dev, distances, results, count * sizeof *distances);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t inverted = float_to_bits(distances[i]);
        distances[i] = inverted ? bits_to_float(~inverted) : rays[i].t_max;
    }
    scratch_free(&scratch);
    free(members);
    return device_finish(dev, why);
}
