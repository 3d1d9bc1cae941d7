// Stands in front of malloc and its kin, for this program and every library in it, so that chosen
// allocations fail. Child processes are spared.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Smaller ones never fail, and are not numbered. The inputs take what grows with them past this.
enum {
    LARGE_ALLOCATION = 256
};

typedef struct shortage {
    size_t first, count; // of the allocations that fail, which are numbered from 0
    bool no_threads;     // none can start, so that allocations come in the same order each time
} shortage;

void allocations_start(shortage plan);

typedef struct allocation_report {
    size_t asked;  // since the start, failed ones included
    size_t leaked; // blocks that were given since then, and are not yet freed
} allocation_report;

allocation_report allocations_stop(void);

// Prints the calls that led to the first failure, as addresses for addr2line.
void allocations_print_failed(void);
