// The defaults that a suite's references were made with, which outlast changes to the program's.
#pragma once

#include "scene/file/json.h"
#include "scene/settings.h"

typedef struct suite_defaults {
    render_settings settings;
    bool unrecorded; // they are today's, and the suite does not say so yet
} suite_defaults;

// The root's version must have been checked.
bool suite_defaults_read(json_node root, suite_defaults *defaults, failure *why);

// Adds them to the suite's file, and leaves the rest of its text as it is.
bool suite_defaults_record(const json_document *document, const suite_defaults *defaults,
                           failure *why);
