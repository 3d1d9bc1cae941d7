// Reads a script: one command a line.
#pragma once

#include "device/data/failure.h"

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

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
    bool has_news;      // for the window to draw, though the command still waits
    bool awaits_job;    // that the last command started, and that fails for it
    uint16_t modifiers; // that `down` holds
} script;

// A path of NULL is no script, and "-" is standard input.
bool script_open(script *s, const char *path, failure *why);
void script_close(script *s);
// Splits the next line into `words`. Never blocks: the other end of a pipe may be waiting to see
// what the window does.
bool script_read_line(script *s, bool *has_line, failure *why);
// Whoever wrote into its pipe has closed it, though lines may be left.
bool script_has_lost_writer(const script *s);

bool script_numbers(const char *const *words, unsigned count, double *numbers, failure *why);
// Waits on, unless that has taken too long.
bool script_keep_waiting(script *s, double patience_seconds);
