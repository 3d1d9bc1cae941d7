// Names for new things.
#pragma once

#include "scene/scene.h"

typedef struct short_name {
    char text[96];
} short_name;

// A word of the scene file, as a menu shows it.
short_name capitalised(const char *word);

// Gives NULL for one that has none, or that does not count.
typedef const char *name_getter(const scene *s, uint32_t index);

// "Box", or if one of `count` things has that, "Box 2", and so on. It lasts as long as the scene.
// NULL when out of memory.
const char *unused_name(scene *s, name_getter *name_of, uint32_t count, const char *wanted);
const char *unused_object_name(scene *s, const char *wanted);
