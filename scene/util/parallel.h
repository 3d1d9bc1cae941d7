// Splits host work, such as parsing and compressing, across the machine's cores.
#pragma once

#include <stddef.h>

// The cores that this process may run on.
unsigned parallel_core_count(void);

// Calls task(context, i) for each i below `count`, in any order, and returns when all are done.
// Threads that cannot be started leave their share to the caller's, so this never fails.
void parallel_for(size_t count, void (*task)(void *context, size_t index), void *context);
