#include "app/suite/markup.h"
#include "app/suite/report.h"

static void print_case(const suite_report *report, const case_result *result, FILE *out) {
    markup_between(out, "    <testcase classname=\"", report->suite_path, "\"");
    markup_between(out, " name=\"", result->name, "\"");
    fprintf(out, " time=\"%.3f\">\n", result->seconds);
    if (result->problem.status != STATUS_OK) {
        // CI servers differ in whether they show the attribute or the content.
        const char *element = result->outcome == CASE_FAILED ? "failure" : "error";
        fprintf(out, "      <%s", element);
        markup_between(out, " message=\"", result->problem.message, "\"");
        markup_between(out, ">", result->problem.message, "");
        fprintf(out, "</%s>\n", element);
    }
    if (result->warnings.count) {
        fputs("      <system-err>", out);
        for (uint32_t i = 0; i < result->warnings.count; i++)
            markup_between(out, "warning: ", result->warnings.items[i], "\n");
        fputs("</system-err>\n", out);
    }
    fputs("    </testcase>\n", out);
}

void report_print_junit(const suite_report *report, FILE *out) {
    double seconds = 0.0;
    for (size_t i = 0; i < report->count; i++)
        seconds += report->results[i].seconds;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n", out);
    markup_between(out, "  <testsuite name=\"", report->suite_path, "\"");
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n", report->count,
            report->totals[CASE_FAILED], report->totals[CASE_BROKEN], seconds);
    markup_between(out, "    <properties><property name=\"device\" value=\"", report->device,
                   "\"/></properties>\n");
    for (size_t i = 0; i < report->count; i++)
        print_case(report, &report->results[i], out);
    fputs("  </testsuite>\n</testsuites>\n", out);
}
