#include "render/film/measure.h"

static void measure_hits(const tracer *t, const wave_job *job, ray_aim aim,
                         const device_buffer results[CHANNEL_COUNT]) {
    measure_hits_args args = {.world = job->world,
                              .wave = job->desc,
                              .origin = d3_to_float(t->world.origin),
                              .rays = t->waves.rays[0].address,
                              .hits = t->waves.hits.address,
                              .depth = results[CHANNEL_depth].address,
                              .distance = results[CHANNEL_distance].address,
                              .normal = results[CHANNEL_normal].address,
                              .albedo = results[CHANNEL_albedo].address,
                              .position = results[CHANNEL_position].address,
                              .id = results[CHANNEL_id].address,
                              .object = results[CHANNEL_object].address};
    wave_first_hits(&t->waves, t->dev, job, aim);
    launch_measure_hits(t->dev, work_exactly(job->pixel_count), &args);
}

void film_measure(const film *f, const tracer *t, const device_buffer results[CHANNEL_COUNT]) {
    bool wanted = false;
    for (channel map = 0; map <= CHANNEL_object; map++)
        wanted |= results[map].bytes > 0;
    uint32_t pixels = film_pixel_count(f);
    for (uint32_t first = 0; wanted && first < pixels; first += t->waves.capacity) {
        wave_job job = film_job(f, t, first, minu(pixels - first, t->waves.capacity));
        measure_hits(t, &job, AIM_CENTRE, results);
    }
}

pick film_pick(const film *f, const tracer *t, vec2 point) {
    pick picked;
    device_buffer both = device_alloc(t->dev, sizeof picked);
    device_buffer results[CHANNEL_COUNT] = {
        [CHANNEL_object] = buffer_slice(both, offsetof(pick, object), sizeof picked.object),
        [CHANNEL_depth] = buffer_slice(both, offsetof(pick, depth), sizeof picked.depth)};
    wave_job job = film_job(f, t, 0, 1);
    job.point = point;
    measure_hits(t, &job, AIM_POINT, results);
    device_download(t->dev, &picked, both, sizeof picked);
    device_free(t->dev, &both);
    return picked;
}
