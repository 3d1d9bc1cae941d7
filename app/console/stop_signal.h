// Ctrl-C and SIGTERM. The first stops the render, and a second the program.
#pragma once

// One that the caller ignores, as a shell does for a job in the background, stays ignored.
void catch_stop_signals(void);

// The one that has come, or 0.
int stop_signal(void);
