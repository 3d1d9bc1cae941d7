// What the page sends: one JSON array a message, with its name first.
#pragma once

#include <jansson.h>

#include "device/data/failure.h"

// Places are in the screen's own pixels, from its top left.
typedef enum message_kind {
    MESSAGE_SHOWN,     // the number of the frame that it has begun to decode
    MESSAGE_SIZE,      // width, height, pixels to each of CSS's
    MESSAGE_MOVE,      // x, y
    MESSAGE_BUTTON,    // x, y, 0 for left to 2 for right, clicks so far or 0 for a release
    MESSAGE_WHEEL,     // steps away from the user
    MESSAGE_KEY,       // "name", key_action, key_modifier bits, its place from A to Z or -1
    MESSAGE_TEXT,      // "what was typed"
    MESSAGE_CLIPBOARD, // "what is about to be pasted"
    MESSAGE_DROP,      // "folder of uploads", x, y
    MESSAGE_BLUR,      // so every key and button is up
    MESSAGE_KIND_COUNT
} message_kind;

typedef enum key_action {
    KEY_UP,
    KEY_DOWN,
    KEY_REPEAT
} key_action;

enum key_modifier {
    KEY_SHIFT = 1,
    KEY_CTRL = 2,
    KEY_ALT = 4
};

typedef struct message {
    message_kind kind;
    const char *text;  // UTF-8, if its kind has one
    double numbers[4]; // each within the range of its kind, and of an int
    json_t *held;
} message;

// Free it after a failure too.
bool message_parse(const char *bytes, size_t size, message *parsed, failure *why);
void message_free(message *parsed);
