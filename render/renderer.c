// A renderer's life: its device, and its world.
#include "render/renderer_state.h"
#include "scene/util/clock.h"
#include "scene/util/parallel.h"

enum {
    GPU_QUEUED_BOUNCES = 8
};

static bool open_device(renderer *r, const raysmith_renderer_desc *desc, failure *why) {
    if ((unsigned)desc->device > RAYSMITH_DEVICE_CUDA)
        return FAIL(why, STATUS_USAGE, "there is no kind of device %d", (int)desc->device);
    if (desc->threads > MOST_THREADS)
        return FAIL(why, STATUS_USAGE, "threads must be at most %d, not %u", MOST_THREADS,
                    desc->threads);
    if (desc->device == RAYSMITH_DEVICE_CUDA)
        return device_open_cuda(desc->gpu_index, &r->dev, why);
    if (desc->device == RAYSMITH_DEVICE_AUTO &&
        device_open_cuda(desc->gpu_index, &r->dev, &r->why_not_gpu))
        return true;
    return device_open_cpu(desc->threads ? desc->threads : parallel_core_count(), &r->dev, why);
}

bool renderer_create(const raysmith_renderer_desc *desc, renderer **created, failure *why) {
    renderer *r = calloc(1, sizeof *r);
    if (!r)
        return FAIL_OUT_OF_MEMORY(why);
    if (!open_device(r, desc, why)) {
        free(r);
        return false;
    }
    // A CPU has no warps to keep full, and its threads would only contend for the queues.
    r->queued_bounces = device_describe(r->dev)->is_gpu ? GPU_QUEUED_BOUNCES : 0;
    *created = r;
    return true;
}

void renderer_destroy(renderer *r) {
    if (!r)
        return;
    world_free(&r->world, r->dev);
    wave_buffers_resize(&r->waves, r->dev, 0);
    device_free(r->dev, &r->film);
    device_free(r->dev, &r->figure_film);
    convergence_free(&r->convergence, r->dev);
    device_close(r->dev);
    free(r);
}

renderer_stats renderer_get_stats(const renderer *r) {
    const device_info *info = device_describe(r->dev);
    const film_progress *progress = &r->progress;
    double pixels = fmax(progress->live_pixels, 1.0);
    return (renderer_stats){
        .device = info->id,
        .device_name = info->name,
        .why_not_gpu = r->why_not_gpu.status == STATUS_OK ? NULL : r->why_not_gpu.message,
        .build_ms = r->build_ms,
        .bvh_ms = r->bvh_ms,
        .device_bytes = info->allocated_bytes,
        .peak_device_bytes = info->peak_bytes,
        .meshes_built = r->world.geometries.parts.count,
        .render_ms = progress->seconds * 1e3,
        .rays = progress->rays,
        .samples = progress->samples,
        .mean_samples =
            progress->samples + progress->pass_samples * (progress->next_pixel / pixels)};
}

// Refining costs about as much for each triangle as it saves on this many paths.
static bool refining_pays(const scene *s, double paths) {
    const double paths_to_repay = 256.0;
    double primitives = 0.0;
    for (uint32_t i = 0; i < s->meshes.count; i++)
        primitives += mesh_primitive_count(&s->meshes.items[i]);
    // Below this size a refinement's launches take longer than its work.
    return paths > paths_to_repay * fmax(primitives, 1 << 17);
}

bool renderer_load(renderer *r, const scene *s, failure *why) {
    return renderer_load_for(r, s, settings_path_count(&s->settings), why);
}

bool renderer_load_for(renderer *r, const scene *s, double paths, failure *why) {
    return renderer_load_world(r, s, refining_pays(s, paths), why);
}

bool renderer_load_world(renderer *r, const scene *s, bool refine, failure *why) {
    world_free(&r->world, r->dev);
    r->world.geometries.refine = refine;
    r->world.origin = world_origin_for(&s->camera);
    r->paths_per_second = 0.0;
    r->loaded = true;
    scene_change everything = {.flags = CHANGED_OBJECTS | CHANGED_MATERIALS | CHANGED_ENVIRONMENT};
    return renderer_update(r, s, everything, why);
}

bool renderer_check_loaded(const renderer *r, failure *why) {
    return r->loaded || FAIL(why, STATUS_USAGE, "the renderer has no scene loaded");
}

bool renderer_update(renderer *r, const scene *s, scene_change change, failure *why) {
    if (!renderer_check_loaded(r, why))
        return false;
    double start = clock_seconds();
    r->world.geometries.bvh_ms = r->world.list_bvh_ms = 0.0;
    bool updated = world_update(&r->world, r->dev, s, change, why);
    r->loaded = device_finish(r->dev, why) && updated;
    r->started = r->knows_bounds = false;
    r->build_ms = (clock_seconds() - start) * 1e3;
    r->bvh_ms = r->world.geometries.bvh_ms + r->world.list_bvh_ms;
    return r->loaded;
}
