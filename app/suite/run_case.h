// Renders one case of a suite and holds it against its reference.
#pragma once

#include "app/suite/suite.h"
#include "render/renderer.h"
#include "scene/images/write.h"

// In the order of a report.
typedef enum case_outcome {
    CASE_FAILED, // the picture is wrong, or has no reference
    CASE_BROKEN, // something stood in the way of a verdict
    CASE_UPDATED,
    CASE_PASSED,
    CASE_OUTCOME_COUNT
} case_outcome;

typedef struct case_options {
    bool update;   // make the render the reference
    bool previews; // keep pictures for a report
} case_options;

typedef struct case_result {
    const char *name; // borrowed from the case
    case_outcome outcome;
    failure problem; // of a case that failed or is broken
    warning_list warnings;
    double seconds;
    comparison compared; // without its error map
    // PNG files, or empty. A case with no problem keeps only a thumbnail of its render.
    encoded_image reference, render, difference;
} case_result;

// Whatever goes wrong goes into the result, and the renderer can go on to the next case.
void case_run(renderer *r, const suite_case *test, case_options options, case_result *result);
void case_result_free(case_result *result);

const char *case_outcome_name(case_outcome outcome);
