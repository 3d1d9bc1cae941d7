#include "scene/field.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "device/math/vector.h"
#include "scene/util/text.h"

const field *field_named(const field *table, const char *key) {
    for (const field *row = table; row->key; row++)
        if (row->type != FIELD_SPECIAL && strcmp(row->key, key) == 0)
            return row;
    return NULL;
}

bool field_applies(const field *row, uint32_t variant) {
    return row->only_for == 0 || (row->only_for >> variant & 1);
}

size_t field_width(const field *row) {
    if (row->type == FIELD_VECTOR || row->type == FIELD_SCALE || row->type == FIELD_COLOR)
        return 3;
    if (row->type == FIELD_FLOAT_PAIR || row->type == FIELD_SIZE || row->type == FIELD_DOUBLE_PAIR)
        return 2;
    return row->type != FIELD_SPECIAL;
}

bool field_holds_floats(const field *row) {
    return row->type == FIELD_FLOAT || row->type == FIELD_FLOAT_PAIR || row->type == FIELD_COLOR;
}

bool field_holds_counts(const field *row) {
    return row->type == FIELD_COUNT || row->type == FIELD_BYTE || row->type == FIELD_SIZE;
}

bool field_is_switch(const field *row) {
    return row->type == FIELD_BOOL || row->type == FIELD_FLAG;
}

bool field_is_unset(const field *row, field_value value) {
    return row->unset && value.numbers[0] == FIELD_UNSET;
}

static bool holds_doubles(const field *row) {
    return row->type == FIELD_DOUBLE || row->type == FIELD_DOUBLE_PAIR ||
           row->type == FIELD_VECTOR || row->type == FIELD_SCALE;
}

static bool holds_a_byte(const field *row) {
    return row->type == FIELD_BOOL || row->type == FIELD_BYTE || row->type == FIELD_BYTE_CHOICE;
}

static size_t offset_of_number(const field *row, size_t index) {
    if (field_width(row) == 2 && index == 1 && row->type != FIELD_SIZE)
        return row->detail;
    return row->offset + index * (holds_doubles(row) ? sizeof(double) : sizeof(float));
}

field_value field_get(const field *row, const void *record) {
    field_value value = {{0}};
    for (size_t i = 0; i < field_width(row); i++) {
        const void *place = (const char *)record + offset_of_number(row, i);
        if (holds_doubles(row))
            value.numbers[i] = *(const double *)place;
        else if (field_holds_floats(row))
            value.numbers[i] = *(const float *)place;
        else if (holds_a_byte(row))
            value.numbers[i] = *(const uint8_t *)place;
        else if (row->type == FIELD_FLAG)
            value.numbers[i] = (*(const uint32_t *)place & row->detail) != 0;
        else
            value.numbers[i] = *(const uint32_t *)place;
    }
    return value;
}

void field_set(const field *row, void *record, field_value value) {
    for (size_t i = 0; i < field_width(row); i++) {
        void *place = (char *)record + offset_of_number(row, i);
        double number = value.numbers[i];
        if (holds_doubles(row))
            *(double *)place = number;
        else if (field_holds_floats(row))
            *(float *)place = (float)number;
        else if (holds_a_byte(row))
            *(uint8_t *)place = (uint8_t)number;
        else if (row->type != FIELD_FLAG)
            *(uint32_t *)place = (uint32_t)number;
        else if (number != 0)
            *(uint32_t *)place |= (uint32_t)row->detail;
        else
            *(uint32_t *)place &= ~(uint32_t)row->detail;
    }
}

bool field_differs(const field *row, const void *a, const void *b) {
    field_value x = field_get(row, a), y = field_get(row, b);
    return x.numbers[0] != y.numbers[0] || x.numbers[1] != y.numbers[1] ||
           x.numbers[2] != y.numbers[2];
}

bool field_read_word(const field *row, const char *text, field_value *value) {
    if (row->unset && strcmp(text, row->unset) == 0) {
        *value = (field_value){{FIELD_UNSET, FIELD_UNSET, FIELD_UNSET}};
        return true;
    }
    if (row->type != FIELD_COLOR || strlen(text) != 7 || text[0] != '#' ||
        strspn(text + 1, "0123456789abcdefABCDEF") != 6)
        return false;
    unsigned long bits = strtoul(text + 1, NULL, 16);
    for (int i = 0; i < 3; i++)
        value->numbers[i] = minf(srgb_to_linear((float)(bits >> (16 - 8 * i) & 255) / 255), 1);
    return true;
}

bool field_check(const field *row, field_value value, failure *why) {
    for (size_t i = 0; !row->words && !field_is_switch(row) && i < field_width(row); i++) {
        double number = value.numbers[i];
        // A limit such as 0.01 is not a float, and a value on it rounds to just outside.
        if (field_holds_floats(row) && (number == (float)row->min || number == (float)row->max))
            continue;
        if (field_holds_counts(row)
                ? !check_count(number, (uint32_t)row->min, (uint32_t)row->max, why)
                : !check_range(number, row->min, row->max, why))
            return false;
    }
    return true;
}

static bool parse_value(const field *row, const char *text, field_value *value, failure *why) {
    static const char *const truths[] = {"false", "true", NULL};
    const char *const *words = field_is_switch(row) ? truths : row->words;
    double *numbers = value->numbers;
    if (words) {
        numbers[0] = words == truths && !*text ? 1 : word_index(words, text);
        return numbers[0] >= 0 || fail_unknown_word(why, STATUS_USAGE, "value", text, words);
    }
    if (field_read_word(row, text, value))
        return true;
    if (row->type == FIELD_SIZE) {
        if (!parse_numbers(text, 'x', numbers, 2) && !parse_numbers(text, 'X', numbers, 2) &&
            !parse_numbers(text, ',', numbers, 2))
            return FAIL(why, STATUS_USAGE, "expected WxH, such as 1920x1080, not \"%s\"", text);
    } else if (!parse_numbers(text, ',', numbers, field_width(row))) {
        return FAIL(why, STATUS_USAGE, "expected %s, not \"%s\"",
                    row->type == FIELD_COLOR    ? "three numbers as R,G,B"
                    : row->type == FIELD_VECTOR ? "three numbers as X,Y,Z"
                    : field_width(row) == 2     ? "two numbers with a comma between"
                    : field_holds_counts(row)   ? "a whole number"
                                                : "a number",
                    text);
    }
    return field_check(row, *value, why);
}

bool field_parse(const field *row, const char *text, void *record, failure *why) {
    field_value value = {{0}};
    bool ok = parse_value(row, text, &value, why);
    if (ok)
        field_set(row, record, value);
    return ok;
}
