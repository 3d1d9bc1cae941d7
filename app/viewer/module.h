// What the `view` command finds in each of the viewer's two modules. They alone need SDL2 or
// libwebsockets, and they take the editor and the renderer from the executable.
#pragma once

#include "app/console/flags.h"

typedef bool viewer_entry(const arguments *args, failure *why);
viewer_entry viewer_run;
