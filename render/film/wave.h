// The launch order for one wave of paths, and the queues that it runs through.
#pragma once

#include "device/data/display.h"
#include "device/device.h"

typedef struct wave_buffers {
    uint32_t capacity; // paths
    device_buffer rays[2], paths[2], hits, shadow_rays, pending, radiance, counts;
} wave_buffers;

typedef struct wave_job {
    world_view world;
    wave_desc desc;
    uint32_t pixel_count;
    // Bounces that go through the queues, before finish_paths takes over.
    uint32_t queued_bounces;
    vec2 point; // for AIM_POINT
} wave_job;

enum {
    MOST_QUEUED_BOUNCES = 15
};

// The bytes that each path of a wave's capacity takes.
size_t wave_bytes_per_path(void);
void wave_buffers_resize(wave_buffers *buffers, device *dev, uint32_t capacity);

// Fills rays[0] with the job's first rays.
void wave_start(const wave_buffers *buffers, device *dev, const wave_job *job, ray_aim aim);

// Finds the closest hit of each ray. `coherent` rays lie side by side and go the same way.
void wave_cast(device *dev, const world_view *world, device_buffer rays, work_size size,
               device_buffer hits, bool coherent);

// Starts the job's paths, and leaves in `hits` what they first meet.
void wave_first_hits(const wave_buffers *buffers, device *dev, const wave_job *job, ray_aim aim);

// The length of the queue of shadow rays that `bounce` fills.
device_buffer wave_shadow_count(const wave_buffers *buffers, uint32_t bounce);
// Casts that queue, and adds the light of those that arrive to `sums`.
void wave_cast_shadows(const wave_buffers *buffers, device *dev, const wave_job *job,
                       uint32_t bounce, device_buffer sums);

// Both take started paths, and leave each one's value in `radiance`.
void wave_trace(const wave_buffers *buffers, device *dev, const wave_job *job);
void wave_inspect(const wave_buffers *buffers, device *dev, const wave_job *job, view_mode mode,
                  float depth_scale);

// Waits for wave_trace, and tells how many rays it cast beyond the first of each path.
uint64_t wave_count_rays(const wave_buffers *buffers, device *dev);
