#include "render/denoise/features.h"

enum {
    MOST_FEATURE_SAMPLES = 64
};

// Adds the samples of `all`, in as many waves as they need.
static void add_samples(const film *f, const tracer *t, const wave_job *all,
                        device_buffer features) {
    uint32_t pixels_a_wave = t->waves.capacity / all->desc.sample_count;
    for (uint32_t first = 0; first < all->pixel_count; first += pixels_a_wave) {
        wave_job job = *all;
        job.desc.first_pixel = first;
        job.pixel_count = minu(all->pixel_count - first, pixels_a_wave);
        add_to_features_args args = {.world = job.world,
                                     .wave = job.desc,
                                     .style = f->style,
                                     .has_splats = job.has_splats,
                                     .rays = t->waves.rays[0].address,
                                     .hits = t->waves.hits.address,
                                     .features = features.address};
        wave_first_hits(&t->waves, t->dev, &job);
        launch_add_to_features(t->dev, work_exactly(job.pixel_count), &args);
    }
}

// Returns how many there are.
static uint32_t find_edges(const film *f, device *dev, device_buffer features,
                           device_buffer edges) {
    uint32_t count;
    device_buffer counter = device_alloc_zeroed(dev, sizeof count);
    list_edges_args args = {f->settings.width, f->settings.height, features.address, edges.address,
                            counter.address};
    launch_list_edges(dev, work_exactly(film_pixel_count(f)), &args);
    device_download(dev, &count, counter, sizeof count);
    device_free(dev, &counter);
    return count;
}

// The samples that each pixel gets, from 1 to `most`.
static uint32_t share_of(size_t paths, uint32_t pixels, uint32_t most) {
    size_t share = paths / maxu(pixels, 1);
    return share < most ? maxu((uint32_t)share, 1) : most;
}

void film_find_features(const film *f, const tracer *t, size_t paths, device_buffer features) {
    uint32_t pixels = film_pixel_count(f);
    uint32_t most = minu(MOST_FEATURE_SAMPLES, t->waves.capacity);
    uint32_t wanted = maxu(minu(f->progress.samples, most), 1);
    wave_job job = film_job(f, t, 0, pixels);
    job.desc.sample_count = share_of(paths, pixels, wanted);
    add_samples(f, t, &job, features);
    if (job.desc.sample_count >= wanted)
        return;

    // Edges get more, or the filter would copy their features' jags into a smooth picture.
    device_buffer edges = device_alloc(t->dev, pixels * sizeof(uint32_t));
    job.pixel_count = find_edges(f, t->dev, features, edges);
    job.desc.pixels = edges.address;
    job.desc.first_sample = job.desc.sample_count;
    job.desc.sample_count = share_of(paths, job.pixel_count, wanted - job.desc.first_sample);
    add_samples(f, t, &job, features);
    device_free(t->dev, &edges);
}
