// Finds the viewer's module, which is all that needs SDL2.
#pragma once

#include "app/viewer/module.h"

// Fails with STATUS_DEVICE, and says what to install.
bool viewer_load(viewer_entry **entry, failure *why);
