// Turns the page's messages into the events that a window would give, and queues them.
#pragma once

#include <SDL_events.h>

#include "app/web/message.h"
#include "scene/util/array.h"

// Zeroed, it is empty.
typedef struct event_queue {
    ARRAY(SDL_Event) waiting;
    uint32_t first;
    ARRAY(SDL_Event) releases; // one for each key and button that is down
    uint32_t mark;             // the timestamp of the next events
} event_queue;

// These fail if too many wait.
bool events_push(event_queue *q, SDL_Event event, failure *why);
// For the messages of the mouse and the keyboard.
bool events_take_message(event_queue *q, const message *m, failure *why);
bool events_drop_file(event_queue *q, const char *path, SDL_Point at, failure *why);
// The browser will not tell of what is let go while it is away.
void events_release_all(event_queue *q);

bool events_pop(event_queue *q, SDL_Event *event);
bool events_are_waiting(const event_queue *q);
void events_free(event_queue *q);

// By SDL's names, as far as the viewer has a use for the key.
SDL_Keysym key_named(const char *name);
