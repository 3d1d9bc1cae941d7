#include "render/labels/categories.h"

uint32_t category_number(const category_table *table, const char *name) {
    return name ? (uint32_t)json_integer_value(json_object_get(table->numbers, name)) : 0;
}

static bool check_number_free(const category_table *table, const char *name, uint32_t number,
                              failure *why) {
    const char *other;
    json_t *taken;
    if (number > table->greatest)
        return number <= MAX_CATEGORY_NUMBER ||
               FAIL(why, STATUS_USAGE, "the number of \"%s\" must be at most %d", name,
                    MAX_CATEGORY_NUMBER);
    json_object_foreach (table->numbers, other, taken) {
        if (json_integer_value(taken) == number)
            return FAIL(why, STATUS_USAGE, "\"%s\" and \"%s\" both have the number %u", other, name,
                        number);
    }
    return true;
}

bool categories_add(category_table *table, const char *name, uint32_t number, failure *why) {
    number = number ? number : table->greatest + 1;
    if (!*name)
        return FAIL(why, STATUS_USAGE, "category %u has no name", number);
    if (category_number(table, name))
        return FAIL(why, STATUS_USAGE, "\"%s\" is listed twice", name);
    if (!check_number_free(table, name, number, why))
        return false;
    table->numbers = table->numbers ? table->numbers : json_object();
    if (json_object_set_new_nocheck(table->numbers, name, json_integer(number)) != 0)
        return FAIL_OUT_OF_MEMORY(why);
    table->greatest = maxu(table->greatest, number);
    return true;
}

bool categories_note(category_table *table, const char *name, failure *why) {
    return !name || !*name || category_number(table, name) || categories_add(table, name, 0, why);
}

bool categories_note_scene(category_table *table, const scene *s, failure *why) {
    for (uint32_t i = 0; i < s->objects.count; i++)
        if (!categories_note(table, s->objects.items[i].category, why))
            return false;
    return true;
}

void categories_free(category_table *table) {
    json_decref(table->numbers);
    *table = (category_table){0};
}
