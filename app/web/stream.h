// Brings a page up to date with the last frame that was drawn, whenever the link is free. Those
// that were drawn in between are never coded.
//
// A frame is one binary message: the length of a JSON header in four bytes, lowest first; that
// header; and the files of its patches. page/display.js says what the header holds.
#pragma once

#include <limits.h>

#include "app/web/canvas.h"
#include "app/web/gauge.h"
#include "app/web/picture_feed.h"
#include "app/web/server.h"

// Zeroed, it has nothing to send.
typedef struct stream {
    canvas interface;
    picture_feed picture;
    link_gauge gauge;
    double coding_seconds; // that recent frames took, and by which the next begins early
    SDL_Rect view;
    char title[NAME_MAX + 32];
    bool was_drawn, layout_is_unsent;
} stream;

// Draw on its `interface` after this.
bool stream_begin_frame(stream *s, const screen_frame *frame, ui_point size, failure *why);
// Both layers, as the page will show them in the end.
void stream_read(const stream *s, image *shot);

// For a new connection.
void stream_restart(stream *s);
// Until stream_send should be called; infinite if not before another frame or receipt.
double stream_seconds_to_wait(const stream *s);
// After a failure the page may lack a part, so it must connect again.
bool stream_send(stream *s, server *to, failure *why);
void stream_free(stream *s);
