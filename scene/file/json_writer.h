// Writes JSON in the scene file's layout, which Jansson's own writer has no option for: outer
// levels have a line for each item, and inner ones stay on their line.
#pragma once

#include <stdio.h>

#include "scene/file/schema.h"
#include "scene/util/encoding.h"

typedef struct json_writer {
    FILE *stream; // write through write_text, which notices when memory runs out
    unsigned indent;
    bool first;      // nothing has followed the last opening bracket
    bool item_lines; // each item of the innermost bracket starts a line
    bool failed;
    failure *why; // the first failure
} json_writer;

#define WRITER_FAIL(w, ...)                                                                        \
    ((w)->failed = (w)->failed || !FAIL((w)->why, STATUS_OUTPUT, __VA_ARGS__))

// As it stands, with no quotes.
__attribute__((format(printf, 2, 3))) void write_text(json_writer *w, const char *format, ...);

// Gives the outer bracket's `item_lines`, for write_close.
bool write_open(json_writer *w, char bracket, bool item_lines);
void write_close(json_writer *w, char bracket, bool outer_item_lines);

// Starts an item: of an object under `key`, or with NULL of an array.
void write_item(json_writer *w, const char *key);

// Bytes that are not UTF-8, as in names from old mesh files, are taken as Latin-1.
void write_string(json_writer *w, const char *text);
// Each is a whole item. A NULL word is null.
void write_word(json_writer *w, const char *key, const char *word);
void write_count(json_writer *w, const char *key, uint32_t count);
void write_double(json_writer *w, const char *key, double number);

// Fails on a value that the reader would refuse.
void write_field(json_writer *w, const field *row, field_value value);
// Writes all but the special fields, where `record` differs from `defaults`.
void write_fields(json_writer *w, const field *table, uint32_t variant, const void *record,
                  const void *defaults);
bool fields_differ(const field *table, uint32_t variant, const void *record, const void *defaults);
