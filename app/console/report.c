#include "app/console/report.h"

#include <stdio.h>

#include "scene/util/encoding.h"

void print_warnings(const warning_list *warnings) {
    for (uint32_t i = 0; i < warnings->count; i++)
        fprintf(stderr, "raysmith: warning: %s\n", warnings->items[i]);
}

bool report_warnings(const arguments *args, const scene *s, failure *why) {
    uint32_t count = s->warnings.count;
    print_warnings(&s->warnings);
    return !flag_text(args, "strict") || count == 0 ||
           FAIL(why, STATUS_INPUT, "%u warning%s, and --strict allows none", count,
                count == 1 ? "" : "s");
}

void report_device(const arguments *args, const renderer *r) {
    if (args->device.device != RAYSMITH_DEVICE_AUTO)
        return;
    renderer_stats stats = renderer_get_stats(r);
    fprintf(stderr, "Using %s (%s)%s%s\n", stats.device, stats.device_name,
            stats.why_not_gpu ? ": " : "", stats.why_not_gpu ? stats.why_not_gpu : "");
}

json_t *message_json(const char *message) {
    char *plain = utf8_copy(message, STRAY_AS_QUESTION_MARK);
    json_t *string = plain ? json_string(plain) : NULL;
    free(plain);
    return string;
}

bool print_json_to(FILE *out, json_t *result, failure *why) {
    bool whole = json_dumpf(result, out, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) == 0;
    json_decref(result);
    // Whoever closes the stream reports its errors.
    return (whole && fputc('\n', out) != EOF) || ferror(out) || FAIL_OUT_OF_MEMORY(why);
}

bool print_json(json_t *result, failure *why) {
    return print_json_to(stdout, result, why);
}
