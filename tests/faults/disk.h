// Stands in front of the system calls that change files, so that a save can be stopped at any step:
// making a folder, creating a file, writing each half of it, closing, syncing and renaming it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum mishap {
    DISK_FILLS_UP, // that step fails, and so do all later ones
    PROCESS_IS_KILLED
} mishap;

// Steps are numbered from 0.
void disk_plan(mishap what, size_t step);
// Whether that step has come.
bool disk_mishap_happened(void);
// Since the plan, in order: S for each sync of a file, R for a rename, F for a sync of a folder.
const char *disk_calls(void);
