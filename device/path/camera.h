// Where paths start.
#pragma once

#include "device/glass/boundary.h"
#include "device/kernel_list.h"
#include "device/light/lights.h"
#include "device/path/projection.h"

// The random numbers of a path. Those from DIMENSION_CHOICES on repeat for each bounce.
enum {
    DIMENSION_PIXEL,
    DIMENSION_LENS,
    DIMENSION_CAMERA_KEY,
    DIMENSION_CHOICES, // of a light and of a lobe
    DIMENSION_LIGHT,
    DIMENSION_SCATTER,
    DIMENSION_ROULETTE,
    DIMENSIONS_PER_BOUNCE = 4,
    DIMENSION_SPECTRUM = 0x7fffffff // one for the whole path, beyond those of any bounce
};

DEVICE_FN sampler path_sampler(const wave_desc *wave, uint32_t path) {
    return sampler_create(wave->seed, path_pixel_in_view(wave, path),
                          wave->first_sample + path % wave->sample_count);
}

DEVICE_FN shading_scope path_scope(const wave_desc *wave, uint32_t path, bool extended) {
    shading_scope scope = {extended, v2(0.0f, 0.0f)};
    if (extended)
        scope.spectrum = sample_2d(path_sampler(wave, path), DIMENSION_SPECTRUM);
    return scope;
}

// Where the camera has no ray, `t_max` is 0: it then meets nothing, not even the environment.
DEVICE_FN ray_query path_first_ray(const camera_record *view, const wave_desc *wave, uint32_t path,
                                   vec2 point) {
    uint32_t aim = wave->aim;
    sampler random = path_sampler(wave, path);
    vec2 within = v2(0.5f, 0.5f), lens = v2(0.0f, 0.0f);
    if (aim == AIM_SAMPLED)
        within = sample_2d(random, DIMENSION_PIXEL);
    if (aim == AIM_SAMPLED && view->lens_radius > 0.0f)
        lens = sample_disk(sample_2d(random, DIMENSION_LENS));
    if (aim != AIM_POINT) {
        pixel_xy pixel = pixel_position(path_pixel_in_view(wave, path), wave->width, wave->height);
        point = v2(((float)pixel.x + within.x) / (float)wave->width,
                   ((float)pixel.y + within.y) / (float)wave->height);
    }
    ray r;
    bool exists = camera_ray(view, point, lens, &r);
    ray_query query = {r.origin, exists ? FAR_AWAY : 0.0f, r.direction,
                       sample_hash(random, DIMENSION_CAMERA_KEY) | RAY_FROM_CAMERA};
    return query;
}

// Tells a miss from a ray that the camera does not have.
DEVICE_FN bool reaches_sky(ray_hit miss) {
    return miss.t > 0.0f;
}

DEVICE_FN void start_paths(const start_paths_args *args, uint32_t path) {
    args->rays[path] = path_first_ray(path_camera(&args->world, &args->wave, path), &args->wave,
                                      path, v2(0.0f, 0.0f));
}
