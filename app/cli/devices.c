// raysmith devices: what this machine offers, found by trying it. Finding nothing is no failure.
#include <stdio.h>

#include "app/cli/commands.h"
#include "build_facts.h"
#include "device/data/gpu_facts.h"
#include "render/denoise/oidn.h"
#include "scene/util/parallel.h"
#if BUILT_WITH_ASSIMP
#include "scene/formats/assimp/library.h"
#endif

static bool try_viewer(failure *why) {
    viewer_entry *entry;
    return viewer_load(VIEWER_IN_WINDOW, &entry, why);
}

static bool try_serving(failure *why) {
    viewer_entry *entry;
    return viewer_load(VIEWER_IN_BROWSER, &entry, why);
}

static bool try_assimp(failure *why) {
#if BUILT_WITH_ASSIMP
    assimp_library library;
    return assimp_open(&library, why);
#else
    return FAIL(why, STATUS_INPUT, "not in this build; install libassimp-dev, and build again");
#endif
}

static bool try_denoiser(failure *why) {
    oidn_library library;
    return oidn_load(&library, why);
}

static const struct optional_part {
    const char *name;
    bool (*loads)(failure *why);
} optional_parts[] = {{"viewer", try_viewer},
                      {"serve", try_serving},
                      {"assimp", try_assimp},
                      {"denoiser", try_denoiser}};

static json_t *problem_json(bool works, const failure *why) {
    return works ? json_null() : message_json(why->message);
}

static json_t *gpu_json(uint32_t index) {
    gpu_facts gpu = {.name = "unknown"};
    failure why = {0};
    renderer *r = NULL;
    bool works =
        device_survey_gpu(index, &gpu, &why) &&
        renderer_create(&(raysmith_renderer_desc){RAYSMITH_DEVICE_CUDA, index, 0}, &r, &why);
    failure no_denoiser;
    bool denoises =
        works && renderer_open_denoiser(r, &no_denoiser) && renderer_get_stats(r).denoises_on_gpu;
    renderer_destroy(r);
    return json_pack("{so ss sI so sb so sb}", "device", json_sprintf("cuda:%u", index), "name",
                     gpu.name, "memory_bytes", (json_int_t)gpu.memory_bytes, "compute_capability",
                     json_sprintf("%u.%u", gpu.capability_major, gpu.capability_minor), "works",
                     works, "problem", problem_json(works, &why), "denoises", denoises);
}

static json_t *cuda_json(void) {
    cuda_facts cuda = device_survey_cuda();
    json_t *gpus = json_array();
    for (uint32_t i = 0; i < cuda.gpu_count; i++)
        json_array_append_new(gpus, gpu_json(i));
    gpu_facts first;
    failure why = {0};
    bool found = cuda.gpu_count > 0 || device_survey_gpu(0, &first, &why);
    uint32_t driver = cuda.driver_version;
    return json_pack("{so so so}", "driver",
                     driver ? json_sprintf("%u.%u", driver / 1000, driver % 1000 / 10)
                            : json_null(),
                     "gpus", gpus, "problem", problem_json(found, &why));
}

static json_t *survey_json(void) {
    json_t *survey =
        json_pack("{s{si} so}", "cpu", "threads", (int)parallel_core_count(), "cuda", cuda_json());
    for (size_t i = 0; i < COUNT_OF(optional_parts); i++) {
        failure why = {0};
        bool works = optional_parts[i].loads(&why);
        json_object_set_new(
            survey, optional_parts[i].name,
            json_pack("{sb so}", "works", works, "problem", problem_json(works, &why)));
    }
    return survey;
}

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

// Ends a row with how its subject fares. A problem's further lines stay in their column.
static void print_verdict(const json_t *subject, const char *failing) {
    const char *problem = text_at(subject, "problem");
    printf("%s", problem ? failing : "works");
    for (; problem && *problem; problem++)
        printf("%c%s", *problem, *problem == '\n' ? "          " : "");
    putchar('\n');
}

static void print_survey(const json_t *survey) {
    const json_t *cuda = json_object_get(survey, "cuda"), *gpus = json_object_get(cuda, "gpus");
    double threads = json_number_value(json_object_get(json_object_get(survey, "cpu"), "threads"));
    printf("cpu       %.0f thread%s\n", threads, threads == 1 ? "" : "s");
    if (text_at(cuda, "driver"))
        printf("driver    supports CUDA %s\n", text_at(cuda, "driver"));
    if (json_array_size(gpus) == 0)
        print_verdict(cuda, "cuda      no GPU: ");
    for (size_t i = 0; i < json_array_size(gpus); i++) {
        const json_t *gpu = json_array_get(gpus, i);
        printf("%-10s%s, %.1f GiB, compute capability %s%s: ", text_at(gpu, "device"),
               text_at(gpu, "name"),
               json_number_value(json_object_get(gpu, "memory_bytes")) / (1 << 30),
               text_at(gpu, "compute_capability"),
               json_is_true(json_object_get(gpu, "denoises")) ? ", denoises" : "");
        print_verdict(gpu, "cannot be used\n          ");
    }
    for (size_t i = 0; i < COUNT_OF(optional_parts); i++) {
        printf("%-10s", optional_parts[i].name);
        print_verdict(json_object_get(survey, optional_parts[i].name), "absent: ");
    }
}

static bool run_devices(const arguments *args, failure *why) {
    json_t *survey = survey_json();
    if (flag_text(args, "json"))
        return print_json(survey, why);
    if (!survey)
        return FAIL_OUT_OF_MEMORY(why);
    print_survey(survey);
    json_decref(survey);
    return true;
}

static const flag devices_flags[] = {{"json", NULL, .help = "print JSON"}, {0}};

const command devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "List the CPU, the GPUs and the optional libraries, and whether each works",
    .flags = devices_flags,
    .run = run_devices,
};
