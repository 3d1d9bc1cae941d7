// Reading what the camera first meets in each pixel.
#include "render/renderer_state.h"

enum {
    MOST_GUIDE_SAMPLES = 64
};

const char *const aov_names[AOV_COUNT + 1] = {"depth",    "distance", "normal", "albedo",
                                              "position", "id",       NULL};

uint32_t aov_channels(aov kind) {
    return kind == AOV_NORMAL || kind == AOV_ALBEDO || kind == AOV_POSITION ? 3 : 1;
}

bool renderer_read_aovs(renderer *r, void *const maps[AOV_COUNT], failure *why) {
    if (!renderer_check_started(r, why))
        return false;
    uint32_t pixels = r->settings.width * r->settings.height;
    device_buffer results[AOV_COUNT] = {0};
    for (uint32_t kind = 0; kind < AOV_COUNT; kind++)
        if (maps[kind])
            results[kind] = device_alloc(r->dev, sizeof(float) * pixels * aov_channels(kind));
    for (uint32_t first = 0; first < pixels; first += r->waves.capacity) {
        wave_job job = renderer_job(r, first, minu(pixels - first, r->waves.capacity));
        measure_hits_args args = {.world = job.world,
                                  .wave = job.desc,
                                  .origin = d3_to_float(r->world.origin),
                                  .rays = r->waves.rays[0].address,
                                  .hits = r->waves.hits.address,
                                  .depth = results[AOV_DEPTH].address,
                                  .distance = results[AOV_DISTANCE].address,
                                  .normal = results[AOV_NORMAL].address,
                                  .albedo = results[AOV_ALBEDO].address,
                                  .position = results[AOV_POSITION].address,
                                  .id = results[AOV_ID].address};
        wave_first_hits(&r->waves, r->dev, &job, AIM_CENTRE);
        launch_measure_hits(r->dev, work_exactly(job.pixel_count), &args);
    }
    for (uint32_t kind = 0; kind < AOV_COUNT; kind++) {
        if (maps[kind])
            device_download(r->dev, maps[kind], results[kind], results[kind].bytes);
        device_free(r->dev, &results[kind]);
    }
    return device_finish(r->dev, why);
}

bool renderer_read_guides(renderer *r, guide_pixel *guides, failure *why) {
    if (!renderer_check_started(r, why))
        return false;
    uint32_t pixels = r->settings.width * r->settings.height;
    uint32_t samples = minu(maxu(r->progress.samples, 1), MOST_GUIDE_SAMPLES);
    uint32_t pixels_a_wave = r->waves.capacity / samples;
    device_buffer results = device_alloc(r->dev, pixels * sizeof *guides);
    for (uint32_t first = 0; first < pixels; first += pixels_a_wave) {
        wave_job job = renderer_job(r, first, minu(pixels - first, pixels_a_wave));
        job.desc.sample_count = samples;
        add_to_guides_args args = {
            job.world,      job.desc, r->style, r->waves.rays[0].address, r->waves.hits.address,
            results.address};
        wave_first_hits(&r->waves, r->dev, &job, AIM_SAMPLED);
        launch_add_to_guides(r->dev, work_exactly(job.pixel_count), &args);
    }
    device_download(r->dev, guides, results, results.bytes);
    device_free(r->dev, &results);
    return device_finish(r->dev, why);
}
