// The launch order that lays the pieces of a world's lamps out in a row.
#pragma once

#include "render/world/state.h"

typedef struct lamp_buffers {
    device_buffer pieces, starts, places, bin_firsts;
} lamp_buffers;

lamp_row lamp_row_make(lamp_buffers *buffers, device *dev, const world *w, float reach);
void lamp_row_free(lamp_buffers *buffers, device *dev);
