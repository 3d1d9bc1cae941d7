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

// Finds the viewer's module. Fails with STATUS_DEVICE, and says what to install.
bool viewer_load(viewer_entry **entry, failure *why);
