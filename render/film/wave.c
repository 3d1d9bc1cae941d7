#include "render/film/wave.h"

// Every warp adds to both of a bounce's counts. Far apart, they are served by different parts of
// the GPU's cache, and do not wait for each other.
typedef struct queue_counts {
    uint32_t rays, apart[255], shadows;
} queue_counts;

size_t wave_bytes_per_path(void) {
    return 3 * sizeof(ray_query) + 2 * sizeof(path_state) + sizeof(ray_hit) +
           sizeof(pending_light) + sizeof(vec4);
}

void wave_buffers_resize(wave_buffers *buffers, device *dev, uint32_t capacity) {
    buffers->capacity = capacity;
    for (int side = 0; side < 2; side++) {
        device_resize(dev, &buffers->rays[side], capacity * sizeof(ray_query));
        device_resize(dev, &buffers->paths[side], capacity * sizeof(path_state));
    }
    device_resize(dev, &buffers->hits, capacity * sizeof(ray_hit));
    device_resize(dev, &buffers->shadow_rays, capacity * sizeof(ray_query));
    device_resize(dev, &buffers->pending, capacity * sizeof(pending_light));
    device_resize(dev, &buffers->radiance, capacity * sizeof(vec4));
    device_resize(dev, &buffers->counts,
                  capacity ? (MOST_QUEUED_BOUNCES + 1) * sizeof(queue_counts) : 0);
}

static uint32_t path_count(const wave_job *job) {
    return job->pixel_count * job->desc.sample_count;
}

void wave_start(const wave_buffers *buffers, device *dev, const wave_job *job, ray_aim aim) {
    start_paths_args args = {job->world, job->desc, aim, job->point, buffers->rays[0].address};
    launch_start_paths(dev, work_exactly(path_count(job)), &args);
}

void wave_cast(device *dev, const world_view *world, device_buffer rays, work_size size,
               device_buffer hits, bool coherent) {
    cast_args args = {
        .world = *world, .rays = rays.address, .hits = hits.address, .coherent = coherent};
    launch_cast_rays(dev, size, &args);
}

static device_buffer count_field(const wave_buffers *buffers, uint32_t bounce, size_t offset) {
    return buffer_slice(buffers->counts, bounce * sizeof(queue_counts) + offset, sizeof(uint32_t));
}

device_buffer wave_shadow_count(const wave_buffers *buffers, uint32_t bounce) {
    return count_field(buffers, bounce, offsetof(queue_counts, shadows));
}

static shade_args bounce_args(const wave_buffers *buffers, const wave_job *job, uint32_t bounce) {
    uint32_t from = bounce & 1, to = from ^ 1;
    return (shade_args){.world = job->world,
                        .wave = job->desc,
                        .bounce = bounce,
                        .rays = buffers->rays[from].address,
                        .hits = buffers->hits.address,
                        .paths = buffers->paths[from].address,
                        .next_rays = buffers->rays[to].address,
                        .next_paths = buffers->paths[to].address,
                        .shadow_rays = buffers->shadow_rays.address,
                        .pending = buffers->pending.address,
                        .next_count =
                            count_field(buffers, bounce, offsetof(queue_counts, rays)).address,
                        .shadow_count = wave_shadow_count(buffers, bounce).address,
                        .radiance = buffers->radiance.address};
}

void wave_first_hits(const wave_buffers *buffers, device *dev, const wave_job *job, ray_aim aim) {
    wave_start(buffers, dev, job, aim);
    wave_cast(dev, &job->world, buffers->rays[0], work_exactly(path_count(job)), buffers->hits,
              true);
}

void wave_cast_shadows(const wave_buffers *buffers, device *dev, const wave_job *job,
                       uint32_t bounce, device_buffer sums) {
    cast_args shadows = {.world = job->world,
                         .rays = buffers->shadow_rays.address,
                         .pending = buffers->pending.address,
                         .radiance = sums.address};
    launch_cast_shadows(dev, work_counted(path_count(job), wave_shadow_count(buffers, bounce)),
                        &shadows);
}

void wave_trace(const wave_buffers *buffers, device *dev, const wave_job *job) {
    uint32_t most = path_count(job);
    work_size alive = work_exactly(most);
    device_fill(dev, buffers->counts, 0);
    for (uint32_t bounce = 0;; bounce++) {
        shade_args shade = bounce_args(buffers, job, bounce);
        if (bounce == job->queued_bounces) {
            launch_finish_paths(dev, alive, &shade);
            return;
        }
        wave_cast(dev, &job->world, buffers->rays[bounce & 1], alive, buffers->hits, bounce == 0);
        launch_shade_hits(dev, alive, &shade);
        if (bounce == job->desc.bounces)
            return;
        wave_cast_shadows(buffers, dev, job, bounce, buffers->radiance);
        alive = (work_size){most, shade.next_count};
    }
}

void wave_inspect(const wave_buffers *buffers, device *dev, const wave_job *job, view_mode mode,
                  float depth_scale) {
    inspect_rays_args args = {job->world, mode, depth_scale, buffers->rays[0].address,
                              buffers->radiance.address};
    device_fill(dev, buffers->counts, 0);
    launch_inspect_rays(dev, work_exactly(path_count(job)), &args);
}

uint64_t wave_count_rays(const wave_buffers *buffers, device *dev) {
    queue_counts counts[MOST_QUEUED_BOUNCES + 1];
    device_download(dev, counts, buffers->counts, sizeof counts);
    uint64_t rays = 0;
    for (uint32_t bounce = 0; bounce <= MOST_QUEUED_BOUNCES; bounce++)
        rays += (uint64_t)counts[bounce].rays + counts[bounce].shadows;
    return rays;
}
