#include "render/film/wave.h"

enum {
    COUNTED_BOUNCES = MOST_QUEUED_BOUNCES + 1
};

// Every warp adds to both of a bounce's counts. Far apart, they are served by different parts of
// the GPU's cache, and do not wait for each other.
typedef struct queue_counts {
    uint32_t rays[COUNTED_BOUNCES], apart[256 - COUNTED_BOUNCES], shadows[COUNTED_BOUNCES];
    uint32_t glass_hits[COUNTED_BOUNCES], glass_shadows[COUNTED_BOUNCES];
    uint32_t non_finite;
} queue_counts;

size_t wave_bytes_per_path(void) {
    return 3 * sizeof(ray_query) + 2 * sizeof(path_state) + sizeof(ray_hit) +
           sizeof(pending_light) + sizeof(vec4) + sizeof(glass_trail) + sizeof(shadow_aim) +
           3 * sizeof(uint32_t);
}

size_t wave_paths_that_fit(device *dev, size_t most, size_t bytes_each, size_t parts) {
    size_t memory = device_describe(dev)->memory;
    while (memory && most > 1 && most * bytes_each > memory / parts)
        most /= 2;
    return most;
}

void wave_buffers_resize(wave_buffers *buffers, device *dev, uint32_t capacity) {
    if (capacity != buffers->capacity) {
        device_free(dev, &buffers->trails);
        device_free(dev, &buffers->aims);
        device_free(dev, &buffers->glass_items);
        device_free(dev, &buffers->caught);
        device_free(dev, &buffers->veiled);
        device_free(dev, &buffers->cells[0]);
        device_free(dev, &buffers->cells[1]);
    }
    buffers->capacity = capacity;
    for (int side = 0; side < 2; side++) {
        device_resize(dev, &buffers->rays[side], capacity * sizeof(ray_query));
        device_resize(dev, &buffers->paths[side], capacity * sizeof(path_state));
    }
    device_resize(dev, &buffers->hits, capacity * sizeof(ray_hit));
    device_resize(dev, &buffers->shadow_rays, capacity * sizeof(ray_query));
    device_resize(dev, &buffers->pending, capacity * sizeof(pending_light));
    device_resize(dev, &buffers->radiance, capacity * sizeof(vec4));
    device_resize(dev, &buffers->counts, capacity ? sizeof(queue_counts) : 0);
}

void wave_buffers_admit_glass(wave_buffers *buffers, device *dev) {
    device_resize(dev, &buffers->trails, buffers->capacity * sizeof(glass_trail));
    device_resize(dev, &buffers->aims, buffers->capacity * sizeof(shadow_aim));
    device_resize(dev, &buffers->glass_items, buffers->capacity * sizeof(uint32_t));
}

void wave_buffers_admit_catchers(wave_buffers *buffers, device *dev) {
    device_resize(dev, &buffers->caught, buffers->capacity * sizeof(caught_path));
}

// It holds what rays gain from splats while paths are traced, and a figure's records after that.
void wave_buffers_admit_splats(wave_buffers *buffers, device *dev) {
    static_assert(sizeof(veiled_path) == sizeof(pending_light), "they take turns");
    device_resize(dev, &buffers->veiled, buffers->capacity * sizeof(veiled_path));
}

void wave_buffers_admit_guide(wave_buffers *buffers, device *dev) {
    for (int side = 0; side < 2; side++)
        device_resize(dev, &buffers->cells[side], buffers->capacity * sizeof(uint32_t));
}

void wave_start(const wave_buffers *buffers, device *dev, const wave_job *job) {
    start_paths_args args = {job->world, job->desc, buffers->rays[0].address};
    launch_start_paths(dev, work_exactly(wave_path_count(job)), &args);
}

void wave_cast(device *dev, const world_view *world, device_buffer rays, work_size size,
               device_buffer hits, bool from_camera) {
    cast_args args = {.world = *world, .rays = rays.address, .hits = hits.address};
    (from_camera ? launch_cast_camera_rays : launch_cast_rays)(dev, size, &args);
}

static device_buffer count_field(const wave_buffers *buffers, uint32_t bounce, size_t offset) {
    return buffer_slice(buffers->counts, offset + bounce * sizeof(uint32_t), sizeof(uint32_t));
}

device_buffer wave_shadow_count(const wave_buffers *buffers, uint32_t bounce) {
    return count_field(buffers, bounce, offsetof(queue_counts, shadows));
}

device_buffer wave_non_finite_count(const wave_buffers *buffers) {
    return count_field(buffers, 0, offsetof(queue_counts, non_finite));
}

static bool aims_through_glass(const wave_job *job) {
    return job->has_clear_glass && !job->desc.is_plain;
}

static shade_args bounce_args(const wave_buffers *buffers, const wave_job *job, uint32_t bounce) {
    uint32_t from = bounce & 1, to = from ^ 1;
    return (shade_args){
        .world = job->world,
        .wave = job->desc,
        .bounce = bounce,
        .rays = buffers->rays[from].address,
        .hits = buffers->hits.address,
        .paths = buffers->paths[from].address,
        .next_rays = buffers->rays[to].address,
        .next_paths = buffers->paths[to].address,
        .shadow_rays = buffers->shadow_rays.address,
        .pending = buffers->pending.address,
        .next_count = count_field(buffers, bounce, offsetof(queue_counts, rays)).address,
        .shadow_count = wave_shadow_count(buffers, bounce).address,
        .radiance = buffers->radiance.address,
        .trails = buffers->trails.address,
        .aims = aims_through_glass(job) ? buffers->aims.address : (device_address){0},
        .glass_items = job->has_glass ? buffers->glass_items.address : (device_address){0},
        .glass_count = count_field(buffers, bounce, offsetof(queue_counts, glass_hits)).address,
        .guide = job->guide,
        .cells = buffers->cells[from].address,
        .next_cells = buffers->cells[to].address};
}

static void cast_paths(const wave_buffers *buffers, device *dev, const wave_job *job,
                       uint32_t bounce, work_size alive) {
    cast_args args = {.world = job->world,
                      .wave = job->desc,
                      .rays = buffers->rays[bounce & 1].address,
                      .paths = bounce ? buffers->paths[bounce & 1].address : (device_address){0},
                      .hits = buffers->hits.address};
    args.world.open_gaps = GAP_SPLATS;
    (bounce ? launch_cast_rays : launch_cast_camera_rays)(dev, alive, &args);
}

void wave_first_hits(const wave_buffers *buffers, device *dev, const wave_job *job) {
    wave_start(buffers, dev, job);
    cast_paths(buffers, dev, job, 0, work_exactly(wave_path_count(job)));
}

static cast_args shadow_args(const wave_buffers *buffers, const wave_job *job, device_buffer sums) {
    return (cast_args){.world = job->world,
                       .wave = job->desc,
                       .rays = buffers->shadow_rays.address,
                       .pending = buffers->pending.address,
                       .radiance = sums.address};
}

void wave_cast_shadows(const wave_buffers *buffers, device *dev, const wave_job *job,
                       uint32_t bounce, device_buffer sums) {
    cast_args shadows = shadow_args(buffers, job, sums);
    launch_cast_shadows(dev, work_counted(wave_path_count(job), wave_shadow_count(buffers, bounce)),
                        &shadows);
}

static void cast_shadows_through_glass(const wave_buffers *buffers, device *dev,
                                       const wave_job *job, const shade_args *shade) {
    device_buffer glass_count =
        count_field(buffers, shade->bounce, offsetof(queue_counts, glass_shadows));
    cast_args shadows = shadow_args(buffers, job, buffers->radiance);
    shadows.hits = buffers->hits.address; // shading has done with them
    shadows.glass_count = glass_count.address;
    launch_cast_shadows_to_glass(dev, (work_size){wave_path_count(job), shade->shadow_count},
                                 &shadows);
    (job->has_extended ? launch_follow_extended_shadows : launch_follow_shadows)(
        dev, work_counted(wave_path_count(job), glass_count), shade);
}

world_class wave_class(const wave_job *job) {
    if (!job->world.library.all_basic)
        return WORLD_ANY;
    bool aims = job->desc.aims_shadows || job->guide.nodes.bits;
    return aims || job->has_catchers || job->world.glass_may_touch ? WORLD_BASIC : WORLD_BARE;
}

static kernel_id shading_kernel(const wave_job *job, uint32_t bounce) {
    world_class world = wave_class(job);
    if (world == WORLD_BARE)
        return bounce ? KERNEL_shade_bare_hits : KERNEL_open_bare_paths;
    if (job->guide.nodes.bits)
        return world == WORLD_BASIC ? KERNEL_shade_guided_basic_hits : KERNEL_shade_guided_hits;
    return world == WORLD_BASIC ? KERNEL_shade_basic_hits : KERNEL_shade_hits;
}

static kernel_id finishing_kernel(const wave_job *job) {
    if (wave_class(job) == WORLD_BARE)
        return KERNEL_finish_bare_paths;
    if (job->has_splats)
        return KERNEL_finish_paths_among_splats;
    if (job->has_extended)
        return KERNEL_finish_extended_paths;
    return job->guide.nodes.bits || job->has_glass ? KERNEL_finish_paths
                                                   : KERNEL_finish_simple_paths;
}

static void shade_paths(const wave_buffers *buffers, device *dev, const wave_job *job,
                        const shade_args *shade, work_size alive) {
    // The camera's own rays get their splats last of all; see lay_splats.
    bool crosses = job->has_splats && shade->bounce;
    cross_splats_args splats = {job->world,     job->desc,   job->guide,   shade->bounce,
                                shade->rays,    shade->hits, shade->paths, buffers->veiled.address,
                                shade->radiance};
    if (crosses)
        launch_cross_splats(dev, alive, &splats);
    device_launch(dev, shading_kernel(job, shade->bounce), alive, shade);
    if (job->has_glass && wave_class(job) != WORLD_BARE)
        (job->has_extended ? launch_shade_extended_hits : launch_shade_glass_hits)(
            dev, (work_size){wave_path_count(job), shade->glass_count}, shade);
    if (crosses)
        launch_add_splat_light(dev, alive, &splats);
}

void wave_trace(const wave_buffers *buffers, device *dev, const wave_job *job) {
    uint32_t most = wave_path_count(job);
    work_size alive = work_exactly(most);
    bool opens = wave_class(job) == WORLD_BARE && job->queued_bounces; // see open_bare_paths
    device_fill(dev, buffers->counts, 0);
    if (!opens && !job->has_catchers)
        wave_start(buffers, dev, job);
    for (uint32_t bounce = 0;; bounce++) {
        shade_args shade = bounce_args(buffers, job, bounce);
        if (bounce == job->queued_bounces) {
            device_launch(dev, finishing_kernel(job), alive, &shade);
            return;
        }
        if (bounce || !opens)
            cast_paths(buffers, dev, job, bounce, alive);
        shade_paths(buffers, dev, job, &shade, alive);
        if (bounce == job->desc.bounces)
            return;
        if (job->desc.aims_shadows && aims_through_glass(job))
            cast_shadows_through_glass(buffers, dev, job, &shade);
        else if (job->desc.aims_shadows)
            wave_cast_shadows(buffers, dev, job, bounce, buffers->radiance);
        if (job->desc.ends_blind && bounce + 1 == job->desc.bounces)
            return;
        alive = (work_size){most, shade.next_count};
    }
}

void wave_inspect(const wave_buffers *buffers, device *dev, const wave_job *job, view_mode mode,
                  float depth_scale) {
    inspect_rays_args args = {job->world, mode, depth_scale, buffers->rays[0].address,
                              buffers->radiance.address};
    device_fill(dev, buffers->counts, 0);
    wave_start(buffers, dev, job);
    launch_inspect_rays(dev, work_exactly(wave_path_count(job)), &args);
}

wave_counts wave_read_counts(const wave_buffers *buffers, device *dev) {
    queue_counts counts;
    device_download(dev, &counts, buffers->counts, sizeof counts);
    wave_counts sums = {0, counts.non_finite};
    for (uint32_t bounce = 0; bounce <= MOST_QUEUED_BOUNCES; bounce++)
        sums.rays += (uint64_t)counts.rays[bounce] + counts.shadows[bounce];
    return sums;
}
