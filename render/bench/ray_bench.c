#include "render/bench/ray_bench.h"

#include "device/math/random.h"
#include "render/bench/brute_force.h"
#include "render/renderer_state.h"

enum {
    GPU_CHECKED_RAYS = 2048,
    CPU_CHECKED_RAYS = 128
};

typedef struct ray_set {
    device_buffer rays, hits;
    uint32_t count;
} ray_set;

// Of times[1] to times[runs]; the first is the warm-up.
static double median_after_warm_up(double *times, uint32_t runs) {
    sort_doubles(times + 1, runs);
    return times[1 + runs / 2];
}

static bool time_builds(renderer *r, const scene *s, bool refine, uint32_t runs, double *ms,
                        failure *why) {
    double times[MOST_BENCH_RUNS + 1];
    for (uint32_t run = 0; run <= runs; run++) {
        renderer_forget(r);
        if (!renderer_sync(r, s, refine ? INFINITY : 0.0, why))
            return false;
        times[run] = r->tracer.world.geometries.bvh_ms;
    }
    *ms = median_after_warm_up(times, runs);
    return true;
}

static double time_casts(tracer *t, const ray_set *set, bool from_camera, uint32_t runs) {
    world_view view = world_get_view(&t->world);
    double times[MOST_BENCH_RUNS + 1];
    for (uint32_t run = 0; run <= runs; run++) {
        device_start_timer(t->dev);
        wave_cast(t->dev, &view, set->rays, work_exactly(set->count), set->hits, from_camera);
        times[run] = device_stop_timer_ms(t->dev);
    }
    return median_after_warm_up(times, runs);
}

static bool check_sample(tracer *t, const ray_set *set, const ray_hit *hits, ray_set_result *result,
                         failure *why) {
    ray_query rays[GPU_CHECKED_RAYS];
    float expected[GPU_CHECKED_RAYS];
    uint32_t count =
        minu(set->count, device_describe(t->dev)->is_gpu ? GPU_CHECKED_RAYS : CPU_CHECKED_RAYS);
    size_t stride = count ? set->count / count : 0;
    for (uint32_t i = 0; i < count; i++)
        device_download(t->dev, &rays[i],
                        buffer_slice(set->rays, i * stride * sizeof *rays, sizeof *rays),
                        sizeof *rays);
    if (!brute_force_cast(&t->world, t->dev, rays, count, expected, why))
        return false;
    result->checked = count;
    for (uint32_t i = 0; i < count; i++)
        if (!(fabsf(hits[i * stride].t - expected[i]) <= 1e-5f * expected[i]))
            result->wrong++;
    return true;
}

static bool measure(tracer *t, const ray_set *set, bool from_camera, uint32_t runs,
                    ray_set_result *result, failure *why) {
    ray_hit *hits = calloc((size_t)set->count + 1, sizeof *hits);
    if (!hits)
        return FAIL_OUT_OF_MEMORY(why);
    double ms = time_casts(t, set, from_camera, runs), total_distance = 0.0;
    device_download(t->dev, hits, set->hits, set->count * sizeof *hits);
    *result = (ray_set_result){.rays = set->count,
                               .mrays_per_s = set->count ? set->count / ms / 1e3 : 0.0};
    for (uint32_t i = 0; i < set->count; i++) {
        if (hits[i].member != NO_INDEX) {
            result->hits++;
            total_distance += hits[i].t;
        }
    }
    result->mean_distance = result->hits ? total_distance / (double)result->hits : 0.0;
    bool ok = check_sample(t, set, hits, result, why);
    free(hits);
    return ok;
}

// Replaces the set by one ray from each of its hits.
static void bounce(tracer *t, ray_set *set, uint32_t hit_count, uint32_t seed) {
    device_buffer ranks = device_alloc(t->dev, set->count * sizeof(uint32_t));
    device_buffer next = device_alloc(t->dev, hit_count * sizeof(ray_query));
    bounce_rays_args args = {world_get_view(&t->world), seed,          set->rays.address,
                             set->hits.address,         ranks.address, next.address};
    launch_mark_hits(t->dev, work_exactly(set->count), &args);
    device_scan(t->dev, ranks, set->count);
    launch_bounce_rays(t->dev, work_exactly(set->count), &args);
    device_free(t->dev, &ranks);
    device_free(t->dev, &set->rays);
    set->rays = next;
    set->count = hit_count;
}

static bool measure_sets(const film *f, tracer *t, uint32_t runs, ray_bench_result *result,
                         failure *why) {
    ray_set set = {.count = film_pixel_count(f)};
    set.rays = device_alloc(t->dev, set.count * sizeof(ray_query));
    set.hits = device_alloc(t->dev, set.count * sizeof(ray_hit));
    wave_job job = film_job(f, t, 0, set.count);
    job.desc.aim = AIM_CENTRE;
    wave_start(&(wave_buffers){.rays = {set.rays}}, t->dev, &job);
    bool ok = true;
    for (uint32_t i = 0; ok && i < RAY_SET_COUNT; i++) {
        if (i > 0)
            bounce(t, &set, (uint32_t)result->sets[i - 1].hits, hash_pair(f->settings.seed, i));
        ok = measure(t, &set, i == 0, runs, &result->sets[i], why);
    }
    device_free(t->dev, &set.rays);
    device_free(t->dev, &set.hits);
    return ok;
}

bool ray_bench_run(renderer *r, const scene *s, uint32_t runs, ray_bench_result *result,
                   failure *why) {
    if (runs == 0 || runs > MOST_BENCH_RUNS)
        return FAIL(why, STATUS_USAGE, "a benchmark takes from 1 to %u runs",
                    (unsigned)MOST_BENCH_RUNS);
    *result = (ray_bench_result){0};
    render_settings plain = s->settings;
    plain.denoise = false;
    // On a CPU, refining would take most of the benchmark's time.
    bool refine = device_describe(r->tracer.dev)->is_gpu;
    if (!time_builds(r, s, false, runs, &result->build_ms, why) ||
        (refine && !time_builds(r, s, true, runs, &result->refine_ms, why)))
        return false;
    result->refine_ms = fmax(result->refine_ms - result->build_ms, 0.0);
    return renderer_begin(r, s, &(picture_desc){.settings = &plain}, why) &&
           measure_sets(&r->film, &r->tracer, runs, result, why);
}
