// What the two files of the browser's screen share.
#pragma once

#include <stdatomic.h>

#include "app/web/events.h"
#include "app/web/stream.h"

typedef struct web_screen {
    server server;
    stream stream;
    event_queue events;
    screen_shape shape;
    ui_point mouse; // as of the last event that was taken
    char *clipboard;
    atomic_bool is_woken;
    bool is_announced, page_has_size;
    double page_left_at;
} web_screen;

extern web_screen web;
