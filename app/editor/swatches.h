// Small pictures of the library's materials, rendered in the background when first wanted.
#pragma once

#include "app/editor/library.h"

enum {
    SWATCH_SIDE = 96
};

// Zeroed, none has been asked for.
typedef struct swatches {
    image pictures[LIBRARY_SIZE];
    atomic_uint done; // so many of them, in order, and they no longer change
    atomic_bool is_unwanted;
    bool is_started;
    raysmith_renderer_desc device;
    void (*wake)(void);
    task rendering;
} swatches;

// Does nothing after the first time. Should the device fail, the rest stay undone.
void swatches_start(swatches *all, raysmith_renderer_desc device, void (*wake)(void));
void swatches_free(swatches *all);
