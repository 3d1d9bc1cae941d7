// What the `view` command finds in the viewer's module. The module is all that needs SDL2, and it
// takes everything else from the executable.
#pragma once

#include "app/console/flags.h"

typedef bool viewer_entry(const arguments *args, failure *why);
viewer_entry viewer_run;
