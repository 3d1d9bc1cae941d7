// The launch order for one wave of paths, and the queues that it runs through.
#pragma once

#include "device/data/display.h"
#include "device/device.h"

typedef struct wave_buffers {
    uint32_t capacity; // paths
    device_buffer rays[2], paths[2], hits, shadow_rays, pending, radiance, counts;
    device_buffer trails, aims, glass_items; // once a world has had glass
    device_buffer caught;                    // once one has had a catcher
    device_buffer veiled;                    // once one has had splats
    device_buffer cells[2];                  // once a film has had a guide
} wave_buffers;

typedef struct wave_job {
    world_view world;
    wave_desc desc;
    uint32_t pixel_count;
    // Bounces that go through the queues, before finish_paths takes over. Kernels round
    // differently, so this must not depend on how the work is divided.
    uint32_t queued_bounces;
    bool has_catchers; // figure_mirror_wave then starts its paths, ahead of wave_trace
    bool has_glass, has_clear_glass, has_splats;
    bool has_extended; // materials, whose kernels then stand in for those of glass
    guide_view guide;  // zeroed for none
} wave_job;

static inline uint32_t wave_path_count(const wave_job *job) {
    return job->pixel_count * job->desc.sample_count;
}

enum {
    MOST_QUEUED_BOUNCES = 15
};

// The most bytes that each path of a wave's capacity takes, but for catchers and splats.
size_t wave_bytes_per_path(void);
// Halves `most` until so many paths take no more than one of `parts` of the device's memory.
size_t wave_paths_that_fit(device *dev, size_t most, size_t bytes_each, size_t parts);
void wave_buffers_resize(wave_buffers *buffers, device *dev, uint32_t capacity);
void wave_buffers_admit_glass(wave_buffers *buffers, device *dev);
void wave_buffers_admit_catchers(wave_buffers *buffers, device *dev);
void wave_buffers_admit_splats(wave_buffers *buffers, device *dev);
void wave_buffers_admit_guide(wave_buffers *buffers, device *dev);

// It chooses the kernels that shade the job's paths.
world_class wave_class(const wave_job *job);

// Fills rays[0] with the job's first rays.
void wave_start(const wave_buffers *buffers, device *dev, const wave_job *job);

// Finds the closest hit of each ray. `from_camera` rays lie side by side and go the same way.
void wave_cast(device *dev, const world_view *world, device_buffer rays, work_size size,
               device_buffer hits, bool from_camera);

// Starts the job's paths, and leaves in `hits` what they first meet, splats aside.
void wave_first_hits(const wave_buffers *buffers, device *dev, const wave_job *job);

// The length of the queue of shadow rays that `bounce` fills.
device_buffer wave_shadow_count(const wave_buffers *buffers, uint32_t bounce);
// Casts that queue, and adds the light of those that arrive to `sums`.
void wave_cast_shadows(const wave_buffers *buffers, device *dev, const wave_job *job,
                       uint32_t bounce, device_buffer sums);

// Both leave each path's value in `radiance`.
void wave_trace(const wave_buffers *buffers, device *dev, const wave_job *job);
void wave_inspect(const wave_buffers *buffers, device *dev, const wave_job *job, view_mode mode,
                  float depth_scale);

// Where add_to_film counts the paths that it leaves out.
device_buffer wave_non_finite_count(const wave_buffers *buffers);

typedef struct wave_counts {
    uint64_t rays; // beyond the first of each path; a shadow ray is one, whatever glass it passes
    uint32_t non_finite;
} wave_counts;

// Waits for the wave.
wave_counts wave_read_counts(const wave_buffers *buffers, device *dev);
