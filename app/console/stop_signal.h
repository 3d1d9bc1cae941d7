// Ctrl-C, SIGTERM and SIGHUP. The first stops the render, and one a second later the program.
#pragma once

// One that the caller ignores, as a shell does for a job in the background, stays ignored.
void catch_stop_signals(void);

// The one that has come, or 0.
int stop_signal(void);
// Ends the process as that one would have, had it not been caught.
void die_of_stop_signal(void);
