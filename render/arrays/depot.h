// The devices on which a scene reads its callers' arrays, whatever renderers it has. Each is opened
// when an array first comes from there.
#pragma once

#include <pthread.h>

#include "device/data/failure.h"
#include "render/arrays/layout.h"

typedef struct device device;

// Zeroed, it is empty.
typedef struct depot {
    struct depot_entry *first;
    pthread_mutex_t lock; // for those who only read the scene, and so may come at once
} depot;

// The device that `array` is on, whose work now follows that of the caller's CUDA stream.
// Leaving waits for that work.
bool depot_enter(depot *d, const caller_array *array, void *stream, device **dev, failure *why);
bool depot_leave(device *dev, failure *why);
void depot_close(depot *d);

// Converts rows as copy_row() does, between the host and wherever the other array is.
bool depot_copy(depot *d, const caller_array *to, const caller_array *from, uint32_t rows,
                void *stream, failure *why);
