// The numbers that stand for users' categories.
#pragma once

#include <jansson.h>

#include "scene/scene.h"

// Zeroed, it is empty. Any number of threads may read it.
typedef struct category_table {
    json_t *numbers; // by name, in the order in which they were added
    uint32_t greatest;
} category_table;

enum {
    MAX_CATEGORY_NUMBER = INT32_MAX
};

// 0 for NULL, and for a name that is not there.
uint32_t category_number(const category_table *table, const char *name);

// Fails with STATUS_USAGE if the name or the number is taken. A number of 0 is the next after the
// greatest.
bool categories_add(category_table *table, const char *name, uint32_t number, failure *why);
// These give the next number to a name that has none. NULL and "" are no category.
bool categories_note(category_table *table, const char *name, failure *why);
bool categories_note_scene(category_table *table, const scene *s, failure *why);

void categories_free(category_table *table);
