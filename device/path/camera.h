// Where paths start.
#pragma once

#include "device/kernel_list.h"
#include "device/light/lights.h"

// The random numbers of a path. Those from DIMENSION_CHOICES on repeat for each bounce.
enum {
    DIMENSION_PIXEL,
    DIMENSION_LENS,
    DIMENSION_CAMERA_KEY,
    DIMENSION_CHOICES, // of a light and of a lobe
    DIMENSION_LIGHT,
    DIMENSION_SCATTER,
    DIMENSION_ROULETTE,
    DIMENSIONS_PER_BOUNCE = 4
};

DEVICE_FN sampler path_sampler(const wave_desc *wave, uint32_t path) {
    return sampler_create(wave->seed, path_pixel_in_view(wave, path),
                          wave->first_sample + path % wave->sample_count);
}

// `point` runs from (0, 0) at the picture's top left to (1, 1); `lens` is within the unit disk.
DEVICE_FN ray camera_ray(const camera_record *view, vec2 point, vec2 lens) {
    float x = (2.0f * point.x - 1.0f) * view->half_width + view->shift_x;
    float y = (1.0f - 2.0f * point.y) * view->half_height + view->shift_y;
    vec3 across = v3_add_scaled(v3_scale(view->right, x), view->up, y);
    ray pinhole = view->orthographic ? ray_make(v3_add(view->eye, across), view->forward)
                                     : ray_make(view->eye, v3_add(view->forward, across));
    vec3 on_lens =
        v3_scale(v3_add_scaled(v3_scale(view->right, lens.x), view->up, lens.y), view->lens_radius);
    vec3 direction = v3_add_scaled(pinhole.direction, on_lens, -1.0f / view->focus_distance);
    return ray_make(v3_add(pinhole.origin, on_lens), v3_normalize(direction));
}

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
    ray r = camera_ray(view, point, lens);
    ray_query query = {r.origin, FAR_AWAY, r.direction,
                       sample_hash(random, DIMENSION_CAMERA_KEY) | RAY_FROM_CAMERA};
    return query;
}

DEVICE_FN void start_paths(const start_paths_args *args, uint32_t path) {
    args->rays[path] = path_first_ray(path_camera(&args->world, &args->wave, path), &args->wave,
                                      path, v2(0.0f, 0.0f));
}
