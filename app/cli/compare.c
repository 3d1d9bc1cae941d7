// raysmith compare: measures and judges the difference between two image files.
#include <stdio.h>

#include "app/cli/commands.h"
#include "render/compare/compare.h"
#include "scene/images/read.h"
#include "scene/images/write.h"
#include "scene/util/paths.h"

static const flag compare_flags[] = {
    {"diff", "FILE", .help = "write a heat map of the FLIP error"},
    {"json", NULL, .help = "print the result as JSON"},
    {"max-mean", "X", .help = "limit on the whole image's relative error (0.01)"},
    {"max-region", "X", .help = "limit on the relative error of the worst 8x8 pixels (0.05)"},
    {"max-alpha", "X", .help = "limit on any pixel's difference in alpha (0.002)"},
    {"max-flip", "X", .help = "limit on the mean FLIP error (1: no limit)"},
    {0},
};

static bool read_limits(const arguments *args, compare_scores *limits, failure *why) {
    *limits = compare_default_limits();
    return flag_number(args, "max-mean", 0, 1, &limits->mean, why) &&
           flag_number(args, "max-region", 0, 1, &limits->region, why) &&
           flag_number(args, "max-alpha", 0, 1, &limits->alpha, why) &&
           flag_number(args, "max-flip", 0, 1, &limits->flip, why);
}

static bool check_diff_path(const arguments *args, const char *path, pixel_format *format,
                            failure *why) {
    if (path_same_file(path, args->operands[0]) || path_same_file(path, args->operands[1]))
        return FAIL(why, STATUS_USAGE, "%s: --diff would overwrite an image being compared", path);
    return image_file_pixels(path, format, why);
}

static bool write_diff(const char *path, pixel_format format, const comparison *result,
                       failure *why) {
    if (!result->measured) {
        fprintf(stderr, "%s: not written, since the sizes differ\n", path);
        return true;
    }
    image map = {0};
    bool ok = comparison_heat_map(result, format, &map, why) && image_write(path, &map, why);
    image_free(&map);
    return ok;
}

static json_t *measurement(const comparison *result, double value) {
    return result->measured && isfinite(value) ? json_real(value) : json_null();
}

static json_t *result_to_json(const comparison *r) {
    json_t *region = r->measured
                         ? json_pack("[I,I]", (json_int_t)r->region_x, (json_int_t)r->region_y)
                         : json_null();
    // clang-format off
    return json_pack("{s:b, s:s, s:b, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:I}",
                     "passed", r->passed,
                     "reason", r->reason,
                     "hdr", r->hdr,
                     "rmse", measurement(r, r->rmse),
                     "psnr", measurement(r, r->psnr),
                     "max_error", measurement(r, r->largest),
                     "flip", measurement(r, r->scores.flip),
                     "mean_error", measurement(r, r->scores.mean),
                     "region_error", measurement(r, r->scores.region),
                     "region", region,
                     "alpha_error", measurement(r, r->scores.alpha),
                     "non_finite", (json_int_t)r->non_finite);
    // clang-format on
}

static void print_text(const comparison *r) {
    if (r->measured) {
        printf("RMSE           %.4g\n", r->rmse);
        printf("PSNR           %.2f dB\n", r->psnr);
        printf("largest error  %.4g\n", r->largest);
        printf("%-14s %.4g\n", r->hdr ? "HDR-FLIP" : "FLIP", r->scores.flip);
        printf("mean error     %.4g\n", r->scores.mean);
        printf("region error   %.4g at %u,%u\n", r->scores.region, r->region_x, r->region_y);
        printf("alpha error    %.4g\n", r->scores.alpha);
    }
    printf("%s%s\n", r->passed ? "match" : "different: ", r->reason);
}

static bool run_compare(const arguments *args, failure *why) {
    const char *diff_path = flag_text(args, "diff");
    pixel_format diff_format = PIXELS_RGBA8;
    compare_scores limits;
    image reference = {0}, test = {0};
    comparison result = {0};
    bool ok = read_limits(args, &limits, why) &&
              (!diff_path || check_diff_path(args, diff_path, &diff_format, why)) &&
              image_read(args->operands[0], &reference, why) &&
              image_read(args->operands[1], &test, why) &&
              compare_images(&reference, &test, &limits, &result, why);
    if (ok && flag_text(args, "json"))
        ok = print_json(result_to_json(&result), why);
    else if (ok)
        print_text(&result);
    ok = ok && (!diff_path || write_diff(diff_path, diff_format, &result, why));
    ok = ok && (result.passed || FAIL(why, STATUS_DIFFERENT, "%s", ""));
    comparison_free(&result);
    image_free(&reference);
    image_free(&test);
    return ok;
}

const command compare_command = {
    .name = "compare",
    .operands = "REFERENCE IMAGE",
    .summary = "Measure how two images differ; exit 1 if they do",
    .min_operands = 2,
    .max_operands = 2,
    .flags = compare_flags,
    .run = run_compare,
};
