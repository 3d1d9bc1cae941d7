// A run's results as files: junit.xml for a CI server, and index.html for people.
#pragma once

#include <stdio.h>

#include "app/suite/run_case.h"

typedef struct suite_report {
    const char *suite_path, *device;
    const case_result *results;
    size_t count;
    size_t totals[CASE_OUTCOME_COUNT];
} suite_report;

// Makes the folder, and finds out before a long run whether the files can be written.
bool report_prepare(const char *folder, failure *why);
bool report_write(const char *folder, const suite_report *report, failure *why);

void report_print_junit(const suite_report *report, FILE *out);
void report_print_html(const suite_report *report, FILE *out);
