// A progress bar with the time left, on standard error if that is a terminal.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    bool visible;
    double start_time;
    const char *unit;
} progress;

progress progress_start(const char *unit);
void progress_show(const progress *bar, double reached, uint32_t wanted);
// Clears the bar's line.
void progress_end(const progress *bar);
