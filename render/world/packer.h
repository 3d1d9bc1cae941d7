// Lays arrays end to end in one buffer. A first pass, with no buffer, only finds the size.
#pragma once

#include "device/device.h"

typedef struct packer {
    device *dev;
    device_buffer buffer;
    size_t used;
} packer;

static inline device_buffer pack_room(packer *p, size_t bytes) {
    device_buffer place = buffer_slice(p->buffer, p->used, bytes);
    p->used += (bytes + 15) & ~(size_t)15;
    return place;
}

static inline device_address pack(packer *p, const void *array, size_t bytes) {
    if (!array)
        return (device_address){0};
    device_buffer place = pack_room(p, bytes);
    if (p->buffer.bytes)
        device_upload(p->dev, place, array, bytes);
    return place.address;
}
