#include "scene/file/reader.h"

static bool read_numbers(json_node node, const field *row, double *numbers, failure *why) {
    bool ok, on = false;
    uint32_t choice = 0;
    if (row->words || field_is_switch(row)) {
        ok = row->words ? json_get_choice(node, row->words, &choice, why)
                        : json_get_bool(node, &on, why);
        numbers[0] = row->words ? choice : on;
        return ok;
    }
    if (row->type == FIELD_COLOR && json_is_string(node.value))
        return json_fail_type(node, "a colour: [r, g, b], one number or \"#rrggbb\"", why);
    if (field_width(row) > 1 &&
        (row->type == FIELD_VECTOR || row->type == FIELD_SIZE || !json_is_number(node.value)))
        return json_get_doubles(node, row->min, row->max, numbers, field_width(row), why);
    ok = json_get_double(node, row->min, row->max, numbers, why);
    numbers[1] = numbers[2] = numbers[0];
    return ok;
}

bool read_field(json_node node, const field *row, void *record, failure *why) {
    field_value value = {{0}};
    if (!node.value)
        return true;
    const char *word = json_string_value(node.value);
    if (!word || !field_read_word(row, word, &value)) {
        if (!read_numbers(node, row, value.numbers, why))
            return false;
        if (!field_check(row, value, why))
            return json_blame(node, why);
    }
    field_set(row, record, value);
    return true;
}

bool read_fields(json_node object, const field *table, uint32_t variant, void *record,
                 failure *why) {
    const char *keys[MOST_KEYS + 1] = {0};
    size_t count = 0;
    for (const field *row = table; row->key && count < MOST_KEYS; row++)
        if (field_applies(row, variant))
            keys[count++] = row->key;
    if (!json_check_keys(object, keys, why))
        return false;
    for (const field *row = table; row->key; row++)
        if (row->type != FIELD_SPECIAL && field_applies(row, variant) &&
            !read_field(json_member(&object, row->key), row, record, why))
            return false;
    return true;
}

bool read_name(scene *s, json_node node, const char **name, failure *why) {
    if (!json_get_string(node, name, why))
        return false;
    return !*name || (*name = scene_intern(s, *name)) || FAIL_OUT_OF_MEMORY(why);
}

bool read_name_or_number(json_node node, char digits[16], const char **name, failure *why) {
    uint32_t number = 0;
    if (!json_is_number(node.value))
        return json_get_string(node, name, why);
    bool ok = json_get_count(node, 0, NO_INDEX - 1, &number, why);
    snprintf(digits, 16, "%u", number);
    *name = digits;
    return ok;
}
