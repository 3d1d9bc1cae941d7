// The program's commands. A new command is one file and one row here.
#pragma once

#include "app/console/report.h"
#include "app/viewer/module.h"

// In the order of --help. The row NAME stands for `const command NAME_command`.
#define COMMAND_LIST(COMMAND)                                                                      \
    COMMAND(render)                                                                                \
    COMMAND(view)                                                                                  \
    COMMAND(info)                                                                                  \
    COMMAND(pack)                                                                                  \
    COMMAND(export)                                                                                \
    COMMAND(compare)                                                                               \
    COMMAND(test)                                                                                  \
    COMMAND(bench)                                                                                 \
    COMMAND(devices)

#define DECLARE_COMMAND(name) extern const command name##_command;
COMMAND_LIST(DECLARE_COMMAND)

#define COMMAND_ADDRESS(name) &name##_command,

typedef enum viewer_kind {
    VIEWER_IN_WINDOW,
    VIEWER_IN_BROWSER
} viewer_kind;

// Finds that module of the viewer. Fails with STATUS_DEVICE, and says what to install.
bool viewer_load(viewer_kind kind, viewer_entry **entry, failure *why);
