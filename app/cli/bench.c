#include <inttypes.h>
#include <stdio.h>

#include "app/cli/commands.h"
#include "render/bench/ray_bench.h"
#include "scene/open/open.h"

enum {
    DEFAULT_WIDTH = 3840,
    DEFAULT_HEIGHT = 2160,
    DEFAULT_RUNS = 9
};

static const char *const set_names[RAY_SET_COUNT] = {"primary", "bounce1", "bounce2"};

// Moves each figure of a set to result[figure][set], and releases `figures`.
static void add_figures(json_t *result, const char *set, json_t *figures) {
    const char *name;
    json_t *value;
    json_object_foreach (figures, name, value) {
        if (!json_object_get(result, name))
            json_object_set_new(result, name, json_object());
        json_object_set(json_object_get(result, name), set, value);
    }
    json_decref(figures);
}

static bool print_bench_json(const renderer_stats *stats, const ray_bench_result *measured,
                             failure *why) {
    json_t *result = json_pack("{ss ss sf sf}", "device", stats->device, "device_name",
                               stats->device_name, "build_ms", thousandths(measured->build_ms),
                               "refine_ms", thousandths(measured->refine_ms));
    for (int i = 0; i < RAY_SET_COUNT; i++) {
        const ray_set_result *set = &measured->sets[i];
        json_t *figures =
            json_pack("{sf sI sI sf sI sI}", "mrays_per_s", thousandths(set->mrays_per_s), "rays",
                      (json_int_t)set->rays, "hits", (json_int_t)set->hits, "mean_distance",
                      set->mean_distance, "checked", (json_int_t)set->checked, "wrong",
                      (json_int_t)set->wrong);
        add_figures(result, set_names[i], figures);
    }
    return print_json(result, why);
}

static void print_bench_table(const renderer_stats *stats, const ray_bench_result *measured) {
    printf("%s (%s): BVHs built in %.3f ms, and refined in %.3f more\n", stats->device,
           stats->device_name, measured->build_ms, measured->refine_ms);
    printf("%-8s %10s %10s %10s %14s %8s %6s\n", "set", "Mrays/s", "rays", "hits", "mean distance",
           "checked", "wrong");
    for (int i = 0; i < RAY_SET_COUNT; i++) {
        const ray_set_result *set = &measured->sets[i];
        printf("%-8s %10.1f %10" PRIu64 " %10" PRIu64 " %14.6g %8u %6u\n", set_names[i],
               set->mrays_per_s, set->rays, set->hits, set->mean_distance, set->checked,
               set->wrong);
    }
}

static bool report_bench(const arguments *args, const renderer *r, const ray_bench_result *measured,
                         failure *why) {
    renderer_stats stats = renderer_get_stats(r);
    if (!flag_text(args, "json"))
        print_bench_table(&stats, measured);
    else if (!print_bench_json(&stats, measured, why))
        return false;
    for (int i = 0; i < RAY_SET_COUNT; i++)
        if (measured->sets[i].wrong > 0)
            return FAIL(why, STATUS_DEVICE, "%u of %u %s rays disagree with brute force",
                        measured->sets[i].wrong, measured->sets[i].checked, set_names[i]);
    return true;
}

static bool run_bench(const arguments *given, failure *why) {
    arguments args = *given;
    if (!args.overrides.settings.given[SETTING_size]) {
        args.overrides.settings.given[SETTING_size] = true;
        args.overrides.settings.width = DEFAULT_WIDTH;
        args.overrides.settings.height = DEFAULT_HEIGHT;
    }
    uint32_t runs = DEFAULT_RUNS;
    scene s;
    if (!flag_count(&args, "runs", 1, MOST_BENCH_RUNS, &runs, why) ||
        !scene_open(args.operands[0], &args.overrides, &s, why))
        return false;
    renderer *r = NULL;
    ray_bench_result measured;
    bool ok = report_warnings(&args, &s, why) && renderer_create(&args.device, &r, why);
    if (ok)
        report_device(&args, r);
    ok = ok && ray_bench_run(r, &s, runs, &measured, why) && report_bench(&args, r, &measured, why);
    renderer_destroy(r);
    scene_free(&s);
    return ok;
}

static const flag bench_flags[] = {
    {"runs", "N", .help = "take the median of this many; 9 by default"},
    {"json", NULL, .help = "print JSON"},
    {0},
};

const command bench_command = {
    .name = "bench",
    .operands = "INPUT",
    .summary = "Time the BVH build and closest-hit rays, at 3840x2160 by default",
    .min_operands = 1,
    .max_operands = 1,
    .flags = bench_flags,
    .shared_flags = FLAGS_SCENE | FLAGS_DEVICE,
    .run = run_bench,
};
