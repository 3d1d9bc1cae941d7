// What a script can say. docs/viewer-scripts.md lists the commands.
#pragma once

#include "app/viewer/viewer.h"

typedef struct script_command {
    const char *name; // NULL ends a table
    const char *usage;
    unsigned min_words, max_words; // after the name
    // `words` ends with NULL. Sets script.waiting to be called again. `why` is the editor's own, so
    // an action that fails has already filled it.
    bool (*run)(viewer *v, const char *const *words, failure *why);
    bool (*take_file)(editor *e, const char *path); // in place of `run`
    bool leaves_scene_alone;                        // and so need not wait for a job
} script_command;

extern const script_command input_commands[], editor_commands[];
