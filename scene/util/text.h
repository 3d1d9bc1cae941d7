// Numbers and words as people type them. Nothing here depends on the locale.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "device/data/failure.h"

typedef struct number_text {
    char text[40];
} number_text;

// The fewest digits that read back as the same finite value. Valid JSON.
number_text format_double(double value);
number_text format_float(float value);

// Whether `text` is exactly `count` finite numbers with `separator` between them.
bool parse_numbers(const char *text, char separator, double *values, size_t count);

// These fail with STATUS_USAGE and the cause alone, such as "must be from 0 to 1, not 7".
bool check_range(double value, double min, double max, failure *why);
bool check_count(double value, uint32_t min, uint32_t max, failure *why);
bool parse_number(const char *text, double min, double max, double *value, failure *why);
bool parse_count(const char *text, uint32_t min, uint32_t max, uint32_t *value, failure *why);

// Finds the known word that a mistyped one most likely meant. Start with {.typed = word}.
typedef struct suggestion {
    const char *typed;
    const char *best; // NULL while nothing is close
    size_t distance;
} suggestion;

void suggestion_consider(suggestion *guess, const char *known);

// Lists of words end with NULL. Gives -1 for a word that is not listed.
int word_index(const char *const *words, const char *word);

// Fails with `unknown WHAT "typed"`, and then the likely word or else all of them. Returns false.
bool fail_unknown_word(failure *why, status code, const char *what, const char *typed,
                       const char *const *words);

// Goes on from `hash` by FNV-1a. Files are named by it, so it must not change.
uint64_t text_hash(uint64_t hash, const char *text);
