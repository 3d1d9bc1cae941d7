#include "render/film/measure.h"

wave_job film_centre_rays(const film *f, const tracer *t) {
    wave_job job = film_job(f, t, 0, film_pixel_count(f));
    job.desc.aim = AIM_CENTRE;
    job.world.solid_opacity = f->settings.solid;
    return job;
}

static void measure(const film *f, const tracer *t, uint32_t pixels, ray_aim aim, vec2 point,
                    const device_buffer results[CHANNEL_COUNT]) {
    wave_job job = film_centre_rays(f, t);
    job.desc.aim = aim;
    measure_args args = {.world = job.world,
                         .wave = job.desc,
                         .point = point,
                         .origin = d3_to_float(t->world.origin),
                         .depth = results[CHANNEL_depth].address,
                         .distance = results[CHANNEL_distance].address,
                         .id = results[CHANNEL_id].address,
                         .object = results[CHANNEL_instance].address,
                         .triangle = results[CHANNEL_triangle].address,
                         .normal = results[CHANNEL_normal].address,
                         .albedo = results[CHANNEL_albedo].address,
                         .position = results[CHANNEL_position].address,
                         .barycentric = results[CHANNEL_barycentric].address,
                         .camera_normal = results[CHANNEL_camera_normal].address,
                         .uv = results[CHANNEL_uv].address,
                         .flow = results[CHANNEL_flow].address,
                         .category = results[CHANNEL_category].address,
                         .categories = f->categories.address,
                         .category_count = (uint32_t)(f->categories.bytes / sizeof(uint32_t))};
    if (args.normal.bits || args.albedo.bits || args.position.bits || args.barycentric.bits ||
        args.camera_normal.bits || args.uv.bits || args.flow.bits || args.category.bits)
        launch_measure_surfaces(t->dev, work_exactly(pixels), &args);
    else
        launch_measure_depths(t->dev, work_exactly(pixels), &args);
}

void film_measure(const film *f, const tracer *t, const device_buffer results[CHANNEL_COUNT]) {
    bool wanted = false;
    for (channel map = 0; map < CHANNEL_linear; map++)
        wanted |= results[map].bytes > 0;
    if (wanted)
        measure(f, t, film_pixel_count(f), AIM_CENTRE, v2(0.0f, 0.0f), results);
}

pick film_pick(const film *f, const tracer *t, vec2 point) {
    pick picked;
    device_buffer both = device_alloc(t->dev, sizeof picked);
    device_buffer results[CHANNEL_COUNT] = {
        [CHANNEL_instance] = buffer_slice(both, offsetof(pick, object), sizeof picked.object),
        [CHANNEL_depth] = buffer_slice(both, offsetof(pick, depth), sizeof picked.depth)};
    measure(f, t, 1, AIM_POINT, point, results);
    device_download(t->dev, &picked, both, sizeof picked);
    device_free(t->dev, &both);
    return picked;
}
