#include "render/arrays/depot.h"

#include <stdlib.h>

#include "render/arrays/loans.h"

enum {
    SPARE_BYTES = 64 << 20
};

typedef struct depot_entry {
    device *dev;
    struct depot_entry *next;
} depot_entry;

static bool holds(const device *dev, const caller_array *array) {
    const device_info *info = device_describe(dev);
    return info->is_gpu ? array->on_gpu && array->gpu_index == info->gpu_index : !array->on_gpu;
}

// One thread, so that a scene has none of its own, and outlives a fork.
static bool open_entry(const caller_array *array, depot_entry **opened, failure *why) {
    depot_entry *entry = calloc(1, sizeof *entry);
    if (!entry)
        return FAIL_OUT_OF_MEMORY(why);
    if (array->on_gpu ? device_open_cuda((uint32_t)array->gpu_index, &entry->dev, why)
                      : device_open_cpu(1, &entry->dev, why)) {
        *opened = entry;
        return true;
    }
    free(entry);
    return FAIL_IN(why, "%s", array->name);
}

bool depot_enter(depot *d, const caller_array *array, void *stream, device **dev, failure *why) {
    depot_entry **entry = &d->first;
    while (*entry && !holds((*entry)->dev, array))
        entry = &(*entry)->next;
    if (!*entry && !open_entry(array, entry, why))
        return false;
    *dev = (*entry)->dev;
    if (!device_check_process(*dev, why))
        return false;
    device_follow_stream(*dev, stream);
    return true;
}

bool depot_leave(device *dev, failure *why) {
    // Room to stage the next step's vertices beside these.
    device_trim(dev, device_describe(dev)->allocated_bytes + SPARE_BYTES);
    return device_finish(dev, why);
}

void depot_close(depot *d) {
    while (d->first) {
        depot_entry *closed = d->first;
        d->first = closed->next;
        device_close(closed->dev);
        free(closed);
    }
}

bool depot_copy(depot *d, const caller_array *to, const caller_array *from, uint32_t rows,
                void *stream, failure *why) {
    device *dev;
    if (!to->on_gpu && !from->on_gpu) {
        array_copy_on_host(to, from, rows);
        return true;
    }
    if (!depot_enter(d, to->on_gpu ? to : from, stream, &dev, why))
        return false;
    array_copy(dev, to, from, rows);
    return depot_leave(dev, why);
}
