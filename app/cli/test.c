// raysmith test: renders a suite's cases and holds each against its reference image.
#include <ctype.h>
#include <stdio.h>
#include <unistd.h>

#include "app/cli/commands.h"
#include "app/suite/init.h"
#include "app/suite/report.h"
#include "scene/file/scene_file.h"

static const flag test_flags[] = {
    {"filter", "TEXT",
     .help = "run the cases whose name contains TEXT, or matches it as a pattern"},
    {"update", NULL, .help = "make the renders the references"},
    {"init", NULL, .help = "write a new SUITE, or suite.json, for the inputs that follow"},
    {"report", "DIR", .help = "write junit.xml and index.html there"},
    {0},
};

// A name must not be able to start a line of its own in a log, or steer the terminal.
static void print_plain(const char *before, const char *text, FILE *out) {
    fputs(before, out);
    for (; *text; text++)
        fputc(iscntrl((unsigned char)*text) ? '?' : *text, out);
}

static void print_result(const case_result *result) {
    for (uint32_t i = 0; i < result->warnings.count; i++) {
        print_plain("raysmith: warning: ", result->warnings.items[i], stderr);
        fputc('\n', stderr);
    }
    printf("%-8s", case_outcome_name(result->outcome));
    print_plain("", result->name, stdout);
    if (result->problem.status != STATUS_OK)
        print_plain(": ", result->problem.message, stdout);
    else if (result->compared.measured)
        printf(" (mean %.2g, region %.2g)", result->compared.scores.mean,
               result->compared.scores.region);
    putchar('\n');
    fflush(stdout);
}

static void print_totals(const suite_report *report) {
    printf("%zu run", report->count);
    for (case_outcome outcome = 0; outcome < CASE_OUTCOME_COUNT; outcome++)
        if (report->totals[outcome])
            printf(", %zu %s", report->totals[outcome], case_outcome_name(outcome));
    putchar('\n');
}

static bool run_cases(const arguments *args, const suite *tests, renderer *r, case_result *results,
                      failure *why) {
    const char *folder = flag_text(args, "report");
    case_options options = {.update = flag_text(args, "update") != NULL,
                            .previews = folder != NULL};
    suite_report report = {.suite_path = args->operands[0],
                           .device = renderer_get_stats(r).device,
                           .results = results};
    status worst = STATUS_OK;
    for (size_t i = 0; i < tests->case_count; i++) {
        if (!suite_case_matches(&tests->cases[i], flag_text(args, "filter")))
            continue;
        case_result *result = &results[report.count++];
        case_run(r, &tests->cases[i], options, result);
        report.totals[result->outcome]++;
        print_result(result);
        if (result->problem.status > worst)
            worst = result->problem.status;
    }
    print_totals(&report);
    return (!folder || report_write(folder, &report, why)) &&
           (worst == STATUS_OK || FAIL(why, worst, "%s", ""));
}

static bool check_filter(const suite *tests, const char *filter, failure *why) {
    for (size_t i = 0; i < tests->case_count; i++)
        if (suite_case_matches(&tests->cases[i], filter))
            return true;
    return FAIL(why, STATUS_USAGE, "%s: no case matches \"%s\"", tests->document.path, filter);
}

// Before any reference is written, so that an interrupted update leaves none without its record.
static bool settle_defaults(const arguments *args, const suite *tests, failure *why) {
    if (!tests->defaults.unrecorded)
        return true;
    bool update = flag_text(args, "update") != NULL;
    if (update && !suite_defaults_record(&tests->document, &tests->defaults, why))
        return false;
    print_plain(update ? "raysmith: " : "raysmith: warning: ", tests->document.path, stderr);
    fputs(update ? ": added \"defaults\"; commit it with the references\n"
                 : ": has no \"defaults\", so a later raysmith's may fail it; --update adds them\n",
          stderr);
    return true;
}

static bool run_suite(const arguments *args, const suite *tests, failure *why) {
    renderer *r;
    if (!renderer_create(&args->device, &r, why))
        return false;
    report_device(args, r);
    case_result *results = calloc(tests->case_count, sizeof *results);
    bool ok = results ? run_cases(args, tests, r, results, why) : FAIL_OUT_OF_MEMORY(why);
    for (size_t i = 0; results && i < tests->case_count; i++)
        case_result_free(&results[i]);
    free(results);
    renderer_destroy(r);
    return ok;
}

// Whether it is a suite, or could become one: a .json that has cases or does not exist.
static bool is_suite_path(const char *path) {
    if (!path_is_scene_file(path))
        return false;
    json_document document;
    failure unreadable;
    bool has_cases =
        json_document_read(path, &document, &unreadable) && json_object_get(document.root, "cases");
    json_document_free(&document);
    return has_cases || access(path, F_OK) != 0;
}

static bool start_suite(char *const *operands, failure *why) {
    bool is_named = operands[1] && is_suite_path(operands[0]);
    const char *path = is_named ? operands[0] : "suite.json";
    if (!suite_init(path, operands + is_named, why))
        return false;
    fprintf(stderr, "Wrote %s; make its references with: raysmith test %s --update\n", path, path);
    return true;
}

static bool run_test(const arguments *args, failure *why) {
    if (flag_text(args, "init"))
        return flag_text(args, "update") || flag_text(args, "filter") || flag_text(args, "report")
                   ? FAIL(why, STATUS_USAGE, "--init only writes a suite; run it afterwards")
                   : start_suite(args->operands, why);
    if (args->operands[1])
        return FAIL(why, STATUS_USAGE, "unexpected \"%s\"; usage: raysmith test SUITE",
                    args->operands[1]);
    const char *folder = flag_text(args, "report");
    suite tests;
    bool ok = suite_read(args->operands[0], &tests, why) &&
              check_filter(&tests, flag_text(args, "filter"), why) &&
              (!flag_text(args, "update") ||
               suite_check_spared(&tests, flag_text(args, "filter"), why)) &&
              (!folder || report_prepare(folder, why)) && settle_defaults(args, &tests, why) &&
              run_suite(args, &tests, why);
    suite_free(&tests);
    return ok;
}

const command test_command = {
    .name = "test",
    .operands = "SUITE",
    .summary = "Render a suite of scenes and compare them with reference images",
    .min_operands = 1,
    .max_operands = UINT_MAX,
    .flags = test_flags,
    .shared_flags = FLAGS_DEVICE,
    .run = run_test,
};
