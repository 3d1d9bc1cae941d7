// Tables that describe a record's members: their keys, types and ranges. Files, flags, the
// inspector and the C library all read and check values through them.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "device/data/failure.h"

typedef enum field_type {
    FIELD_SPECIAL, // read and written by code of its own
    FIELD_BOOL,    // in one byte
    FIELD_FLAG,    // the bit `detail` of a uint32_t
    FIELD_COUNT,
    FIELD_BYTE,
    FIELD_CHOICE,      // an enum, spelt by `words`
    FIELD_BYTE_CHOICE, // likewise, in one byte
    FIELD_FLOAT,
    FIELD_DOUBLE,
    FIELD_FLOAT_PAIR,  // [u, v], with v at the offset `detail`
    FIELD_DOUBLE_PAIR, // likewise
    FIELD_SIZE,        // two counts
    FIELD_VECTOR,      // a dvec3
    FIELD_SCALE,       // a dvec3, or one number for all axes
    FIELD_COLOR        // a vec3, or a grey, or "#rrggbb"
} field_type;

// A value of up to three numbers, whatever type holds them.
typedef struct field_value {
    double numbers[3];
} field_value;

typedef struct field {
    const char *key; // NULL ends a table
    field_type type;
    size_t offset;
    double min, max;
    const char *const *words;
    size_t detail;
    unsigned only_for; // a bit for each variant of the record that has this key; 0 is all
    bool always_written;
    const char *unset; // the word for no value, if it may have none; it then holds FIELD_UNSET
} field;

#define FIELD_UNSET (-1.0f)

enum {
    MOST_KEYS = 64 // of one variant of a record
};

// NULL if the table has no plain value by that key.
const field *field_named(const field *table, const char *key);
bool field_applies(const field *row, uint32_t variant);

size_t field_width(const field *row);
bool field_holds_floats(const field *row);
bool field_holds_counts(const field *row);
bool field_is_switch(const field *row);
bool field_is_unset(const field *row, field_value value);
field_value field_get(const field *row, const void *record);
void field_set(const field *row, void *record, field_value value);
bool field_differs(const field *row, const void *a, const void *b);

// Reads the row's word for no value, or a colour's "#rrggbb". False for any other text.
bool field_read_word(const field *row, const char *text, field_value *value);

// These fail with STATUS_USAGE and the cause alone.
bool field_check(const field *row, field_value value, failure *why);
// Reads a value as a flag has it: "640x480", "0,1,4", or nothing for a switch that is on.
bool field_parse(const field *row, const char *text, void *record, failure *why);
