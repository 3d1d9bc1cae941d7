// Renders every input of a command line from every view.
#pragma once

#include "app/console/flags.h"

bool batch_run(const arguments *args, failure *why);
