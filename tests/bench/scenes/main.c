// Takes one measurement of one scene, and prints it as JSON for run.py.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "render/bench/ray_bench.h"
#include "render/renderer_state.h"
#include "scene/images/write.h"
#include "scene/open/open.h"
#include "scene/util/clock.h"
#include "scene/util/text.h"
#include "tests/bench/scenes/generate.h"

enum {
    MOST_RUNS = 99,
    MOST_GENERATED = 1000000000,
    WARM_UP_SAMPLES = 16
};

static const char usage[] =
    "usage: bench_scenes render|builds|frames|denoise|rays|memory SCENE [--FLAG VALUE]...\n"
    "  SCENE is a file or, with --count N: triangles, points, instances, spheres, shapes or\n"
    "  pipes.\n"
    "  Takes raysmith's scene flags, --device auto|cpu|cuda[:N], --runs N, --output FILE,\n"
    "  --bake 1, which makes one mesh of the scene, and --queues 0, which traces whole paths\n"
    "  in one kernel.";

typedef struct options {
    scene_overrides overrides;
    raysmith_renderer_desc device;
    const char *output;
    uint32_t count, runs, bake, queues;
} options;

static bool parse_device(const char *text, raysmith_renderer_desc *desc, failure *why) {
    bool cpu = strcmp(text, "cpu") == 0, automatic = strcmp(text, "auto") == 0;
    desc->device = cpu         ? RAYSMITH_DEVICE_CPU
                   : automatic ? RAYSMITH_DEVICE_AUTO
                               : RAYSMITH_DEVICE_CUDA;
    if (strncmp(text, "cuda:", 5) == 0)
        return parse_count(text + 5, 0, UINT16_MAX, &desc->gpu_index, why);
    return cpu || automatic || strcmp(text, "cuda") == 0 ||
           FAIL(why, STATUS_USAGE, "unknown device \"%s\"", text);
}

static bool parse_flag(const char *flag, const char *value, options *o, failure *why) {
    const char *name = flag + strspn(flag, "-");
    for (setting_key key = 0; key < SETTING_COUNT; key++)
        if (strcmp(name, setting_names[key]) == 0)
            return overrides_set(&o->overrides, key, value, why);
    if (strcmp(name, "device") == 0)
        return parse_device(value, &o->device, why);
    if (strcmp(name, "count") == 0)
        return parse_count(value, 1, MOST_GENERATED, &o->count, why);
    if (strcmp(name, "runs") == 0)
        return parse_count(value, 1, MOST_RUNS, &o->runs, why);
    if (strcmp(name, "bake") == 0)
        return parse_count(value, 0, 1, &o->bake, why);
    if (strcmp(name, "queues") == 0)
        return parse_count(value, 0, 1, &o->queues, why);
    if (strcmp(name, "output") != 0)
        return FAIL(why, STATUS_USAGE, "unknown flag \"%s\"\n%s", flag, usage);
    o->output = value;
    return true;
}

static bool make_scene(const char *name, const options *o, scene *s, failure *why) {
    bool made =
        o->count ? generate_scene(s, name, o->count, why) && overrides_apply(&o->overrides, s, why)
                 : scene_open(name, &o->overrides, s, why);
    return made && (!o->bake || bake_scene(s, why));
}

static bool load_afresh(renderer *r, const scene *s, failure *why) {
    renderer_forget(r);
    return renderer_sync(r, s, settings_path_count(&s->settings), why);
}

static bool save_picture(renderer *r, const char *path, failure *why) {
    image picture = {0};
    pixel_format format;
    bool saved = image_file_pixels(path, &format, why) &&
                 renderer_read_image(r, format, NULL, &picture, why) &&
                 image_write(path, &picture, why);
    image_free(&picture);
    return saved;
}

static bool time_render(renderer *r, const scene *s, uint32_t samples, double *ms, failure *why) {
    if (!renderer_begin(r, s, &(picture_desc){0}, why))
        return false;
    double start = clock_seconds();
    bool rendered = renderer_advance(r, &(render_goal){.samples = samples}, why);
    *ms = (clock_seconds() - start) * 1e3;
    return rendered;
}

// The wall time of each run, after a short render that loads the kernels.
static bool measure_render(renderer *r, const scene *s, const options *o, failure *why) {
    double ms;
    if (!o->queues)
        r->tracer.queued_bounces = 0;
    if (!load_afresh(r, s, why) ||
        !time_render(r, s, minu(s->settings.samples, WARM_UP_SAMPLES), &ms, why))
        return false;
    printf("\"render_ms\": [");
    for (uint32_t run = 0; run < o->runs; run++) {
        if (!time_render(r, s, s->settings.samples, &ms, why))
            return false;
        printf("%s%.4f", run ? ", " : "", ms);
    }
    renderer_stats stats = renderer_get_stats(r);
    printf("], \"build_ms\": %.3f, \"bvh_ms\": %.3f, \"rays\": %" PRIu64
           ", \"peak_bytes\": %" PRIu64,
           stats.build_ms, r->tracer.world.geometries.bvh_ms, stats.rays, stats.peak_device_bytes);
    return !o->output || save_picture(r, o->output, why);
}

// The wall time of each build from nothing. The first also loads kernels, and pins memory.
static bool measure_builds(renderer *r, const scene *s, const options *o, failure *why) {
    printf("\"build_ms\": [");
    for (uint32_t run = 0; run < o->runs; run++) {
        if (!load_afresh(r, s, why))
            return false;
        printf("%s%.3f", run ? ", " : "", renderer_get_stats(r).build_ms);
    }
    printf("]");
    return true;
}

// The wall time of bringing the world to each frame in turn.
static bool measure_frames(renderer *r, const scene *s, const options *o, failure *why) {
    printf("\"frame_ms\": [");
    for (uint32_t frame = 0; frame < o->runs; frame++) {
        scene then = scene_at(s, frame / s->settings.fps);
        double start = clock_seconds();
        if (!renderer_sync(r, &then, 0, why))
            return false;
        printf("%s%.4f", frame ? ", " : "", (clock_seconds() - start) * 1e3);
    }
    printf("]");
    return true;
}

static bool time_reading(renderer *r, const scene *s, bool denoise, image *picture, double *ms,
                         failure *why) {
    render_settings finish = s->settings;
    finish.denoise = denoise;
    double start = clock_seconds();
    bool ok = renderer_read_image(r, PIXELS_RGBA8, &finish, picture, why);
    *ms = (clock_seconds() - start) * 1e3;
    return ok;
}

// The wall time that denoising adds to reading a finished picture. The first run also loads the
// library and sets up its filter.
static bool measure_denoise(renderer *r, const scene *s, const options *o, failure *why) {
    image picture = {0};
    double plain_ms, denoised_ms;
    bool ok = time_render(r, s, s->settings.samples, &plain_ms, why) &&
              time_reading(r, s, false, &picture, &plain_ms, why);
    printf("\"added_ms\": [");
    for (uint32_t run = 0; ok && run < o->runs; run++) {
        ok = time_reading(r, s, false, &picture, &plain_ms, why) &&
             time_reading(r, s, true, &picture, &denoised_ms, why);
        if (ok)
            printf("%s%.4f", run ? ", " : "", denoised_ms - plain_ms);
    }
    printf("], \"on_gpu\": %s", renderer_get_stats(r).denoises_on_gpu ? "true" : "false");
    image_free(&picture);
    return ok;
}

static bool measure_rays(renderer *r, const scene *s, const options *o, failure *why) {
    ray_bench_result result;
    if (!ray_bench_run(r, s, o->runs, &result, why))
        return false;
    printf("\"build_ms\": %.4f, \"refine_ms\": %.4f, \"sets\": [", result.build_ms,
           result.refine_ms);
    for (int i = 0; i < RAY_SET_COUNT; i++) {
        const ray_set_result *set = &result.sets[i];
        printf("%s{\"mrays_per_s\": %.4f, \"mean_distance\": %.9g, \"wrong\": %u}", i ? ", " : "",
               set->mrays_per_s, set->mean_distance, set->wrong);
    }
    printf("]");
    return true;
}

// What the objects add to the same world without them. No film exists yet.
static bool measure_memory(renderer *r, const scene *s, const options *o, failure *why) {
    (void)o;
    scene empty = *s;
    empty.objects.count = 0;
    if (!load_afresh(r, &empty, why))
        return false;
    uint64_t empty_bytes = renderer_get_stats(r).device_bytes, triangles = 0;
    if (!load_afresh(r, s, why))
        return false;
    for (uint32_t i = 0; i < s->meshes.count; i++)
        triangles += s->meshes.items[i].triangle_count;
    printf("\"bytes\": %" PRIu64 ", \"triangles\": %" PRIu64,
           renderer_get_stats(r).device_bytes - empty_bytes, triangles);
    return true;
}

static const struct {
    const char *name;
    bool (*measure)(renderer *r, const scene *s, const options *o, failure *why);
} tasks[] = {{"render", measure_render}, {"builds", measure_builds}, {"denoise", measure_denoise},
             {"frames", measure_frames}, {"rays", measure_rays},     {"memory", measure_memory}};

static bool run(int argc, char **argv, failure *why) {
    size_t task = 0;
    while (argc > 1 && task < COUNT_OF(tasks) && strcmp(argv[1], tasks[task].name) != 0)
        task++;
    if (argc < 3 || argc % 2 == 0 || task == COUNT_OF(tasks))
        return FAIL(why, STATUS_USAGE, "%s", usage);
    options o = {.runs = 1, .queues = 1};
    for (int i = 3; i < argc; i += 2)
        if (!parse_flag(argv[i], argv[i + 1], &o, why))
            return false;
    scene s;
    scene_init(&s);
    renderer *r = NULL;
    bool ok = renderer_create(&o.device, &r, why) && make_scene(argv[2], &o, &s, why);
    if (ok) {
        printf("{\"device_name\": \"%s\", ", renderer_get_stats(r).device_name);
        ok = tasks[task].measure(r, &s, &o, why);
        printf("}\n");
    }
    renderer_destroy(r);
    scene_free(&s);
    return ok;
}

int main(int argc, char **argv) {
    failure why;
    if (run(argc, argv, &why))
        return STATUS_OK;
    fprintf(stderr, "%s\n", why.message);
    return (int)why.status;
}
