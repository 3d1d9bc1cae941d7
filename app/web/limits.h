// What a browser may ask of the server. docs/browser.md states them.
#pragma once

#include <stdint.h>

enum {
    MOST_CONNECTIONS = 32,
    MOST_HEADER_BYTES = 16 << 10,
    MOST_MESSAGE_BYTES = 64 << 10,
    MOST_WAITING_EVENTS = 16 << 10,
    MOST_SCREEN_SIDE = 8192,
    MOST_UPLOAD_NAME_BYTES = 1024,
    MOST_UPLOADS = 100000,
    SILENT_SECONDS = 20 // after which a request that has stalled is dropped
};

#define MOST_UPLOAD_BYTES (UINT64_C(4) << 30)
#define MOST_UPLOAD_BYTES_IN_ALL (UINT64_C(64) << 30)
