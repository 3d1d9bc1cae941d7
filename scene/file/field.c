// Moves a field's numbers in and out of the record that holds them.
#include "scene/file/schema.h"

bool field_applies(const field *row, uint32_t variant) {
    return row->only_for == 0 || (row->only_for >> variant & 1);
}

size_t field_width(const field *row) {
    if (row->type == FIELD_VECTOR || row->type == FIELD_SCALE || row->type == FIELD_COLOR)
        return 3;
    if (row->type == FIELD_FLOAT_PAIR || row->type == FIELD_COUNT_PAIR ||
        row->type == FIELD_DOUBLE_PAIR)
        return 2;
    return row->type != FIELD_SPECIAL;
}

bool field_holds_floats(const field *row) {
    return row->type == FIELD_FLOAT || row->type == FIELD_FLOAT_PAIR || row->type == FIELD_COLOR;
}

static bool holds_doubles(const field *row) {
    return row->type == FIELD_DOUBLE || row->type == FIELD_DOUBLE_PAIR ||
           row->type == FIELD_VECTOR || row->type == FIELD_SCALE;
}

static bool holds_a_byte(const field *row) {
    return row->type == FIELD_BOOL || row->type == FIELD_BYTE || row->type == FIELD_BYTE_CHOICE;
}

static size_t offset_of_number(const field *row, size_t index) {
    if (field_width(row) == 2 && index == 1)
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
