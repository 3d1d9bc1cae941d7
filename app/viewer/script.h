// Replays input and editor commands, one a line. docs/viewer.md lists them.
#pragma once

#include "device/data/failure.h"

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

typedef struct viewer viewer;

enum {
    MAX_SCRIPT_WORDS = 8
};

// Zeroed, it is no script.
typedef struct script {
    const char *path;
    int file;
    bool running, at_end;
    char unread[2 * PATH_MAX], line[2 * PATH_MAX];
    size_t unread_size;
    unsigned line_number;

    // The command under way, if `word_count` is not 0. One that must wait is called until it is
    // done.
    const char *words[MAX_SCRIPT_WORDS + 1];
    unsigned word_count, calls;
    double started_at, progress;
    bool waiting;
    uint16_t modifiers; // that `down` holds
} script;

// A path of NULL is no script, and "-" is standard input.
bool script_open(script *s, const char *path, failure *why);
void script_close(script *s);
bool script_is_running(const script *s);
// Runs commands until one must wait for a frame or for input, and sets `ran` if there were any.
bool script_advance(viewer *v, bool *ran, failure *why);

typedef struct script_command {
    const char *name; // NULL ends a table
    const char *usage;
    unsigned min_words, max_words; // after the name
    // `words` ends with NULL. Sets script.waiting to be called again.
    bool (*run)(viewer *v, const char *const *words, failure *why);
} script_command;

extern const script_command input_commands[], editor_commands[];

bool script_numbers(const char *const *words, unsigned count, double *numbers, failure *why);
// Waits on, unless that has taken too long.
bool script_keep_waiting(script *s, double patience_seconds);
