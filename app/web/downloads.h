// The files that the browser has been offered. It asks for one by its number, and so can name no
// other.
#pragma once

#include <stdint.h>

#include "device/data/failure.h"

enum {
    KEPT_OFFERS = 8
};

// Zeroed, there are none.
typedef struct downloads {
    int files[KEPT_OFFERS]; // by their numbers, round and round
    uint32_t count;
} downloads;

// Takes over the descriptor of a regular file, and gives its number.
uint32_t downloads_offer(downloads *d, int file);
// A descriptor for the caller to close, or -1 if that offer is no more.
int downloads_open(const downloads *d, uint32_t number);
void downloads_free(downloads *d);
