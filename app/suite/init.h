// Writing a new suite, with a case for each of some inputs.
#pragma once

#include "device/data/failure.h"

// `inputs` ends with NULL. Replaces no file.
bool suite_init(const char *path, char *const *inputs, failure *why);
