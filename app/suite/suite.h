// The file that lists image tests, as docs/image-tests.md describes it.
#pragma once

#include "app/suite/defaults.h"
#include "render/compare/compare.h"
#include "scene/open/overrides.h"

enum {
    SUITE_FILE_VERSION = 2 // the newest
};

typedef struct suite_case {
    const char *name;
    // A mistake in the case's own entry breaks that case alone: the status is then not STATUS_OK,
    // and nothing below is of use.
    failure mistake;
    char *scene_path, *reference_path;
    char *candidate_path; // where a render that does not match is left
    pixel_format pixels;  // of the reference's format
    scene_overrides overrides;
    compare_scores limits;
} suite_case;

typedef struct suite {
    json_document document;
    suite_defaults defaults; // the cases point to these, so a suite must not move
    suite_case *cases;       // at least one; no two share a name or a reference
    size_t case_count;
} suite;

// Borrows `path`. Free the suite even after a failure.
bool suite_read(const char *path, suite *loaded, failure *why);
void suite_free(suite *loaded);

// Whether the name contains `filter`, or matches it as a shell pattern. NULL takes every case.
bool suite_case_matches(const suite_case *test, const char *filter);

// Fails with STATUS_USAGE if the reference of a matching case is a file that any case's scene uses.
bool suite_check_spared(const suite *loaded, const char *filter, failure *why);
