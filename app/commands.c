#include "app/commands.h"

#include <pthread.h>
#include <stdio.h>

#include "scene/open.h"
#include "scene/util/clock.h"

bool report_warnings(const arguments *args, const scene *s, failure *why) {
    uint32_t count = s->warnings.count;
    for (uint32_t i = 0; i < count; i++)
        fprintf(stderr, "raysmith: warning: %s\n", s->warnings.items[i]);
    return !args->strict || count == 0 ||
           FAIL(why, STATUS_INPUT, "%u warning%s, and --strict allows none", count,
                count == 1 ? "" : "s");
}

void report_device(const arguments *args, const renderer *r) {
    if (args->device.device != PREFER_AUTO)
        return;
    renderer_stats stats = renderer_get_stats(r);
    fprintf(stderr, "Using %s (%s)%s%s\n", stats.device, stats.device_name,
            stats.why_not_gpu ? ": " : "", stats.why_not_gpu ? stats.why_not_gpu : "");
}

typedef struct device_start {
    const renderer_desc *desc;
    renderer *created; // NULL on failure
    failure why;
} device_start;

static void *start_device(void *argument) {
    device_start *start = argument;
    if (!renderer_create(start->desc, &start->created, &start->why))
        start->created = NULL;
    return NULL;
}

bool open_scene_and_renderer(const arguments *args, scene *s, renderer **r, double *load_ms,
                             failure *why) {
    device_start start = {.desc = &args->device};
    pthread_t thread;
    bool threaded = pthread_create(&thread, NULL, start_device, &start) == 0;

    double began = clock_seconds();
    bool ok = scene_open(args->operands[0], &args->overrides, s, why);
    *load_ms = (clock_seconds() - began) * 1e3;
    ok = ok && report_warnings(args, s, why);

    if (threaded)
        pthread_join(thread, NULL);
    else
        start_device(&start);
    if (ok && start.created) {
        *r = start.created;
        report_device(args, *r);
        return true;
    }
    if (ok)
        *why = start.why;
    if (start.created)
        renderer_destroy(start.created);
    scene_free(s);
    return false;
}

char *json_text(json_t *value) {
    char *text = value ? json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) : NULL;
    json_decref(value);
    return text;
}

bool print_json(json_t *result, failure *why) {
    char *text = json_text(result);
    if (!text)
        return FAIL_OUT_OF_MEMORY(why);
    puts(text);
    free(text);
    return true;
}
