#include "app/editor/names.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>

short_name capitalised(const char *word) {
    short_name name;
    snprintf(name.text, sizeof name.text, "%s", strcmp(word, "aces") == 0 ? "ACES" : word);
    name.text[0] = (char)toupper(name.text[0]);
    return name;
}

// The length of a name such as "Box 2" without its space and number.
static size_t stem_length(const char *name) {
    const char *space = strrchr(name, ' ');
    bool is_numbered = space && space[1] && !space[1 + strspn(space + 1, "0123456789")];
    return is_numbered ? (size_t)(space - name) : strlen(name);
}

const char *unused_name(scene *s, name_getter *name_of, uint32_t count, const char *wanted) {
    size_t stem = stem_length(wanted);
    unsigned long highest = 1;
    bool is_taken = false;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = name_of(s, i);
        if (!name || strncmp(name, wanted, stem) != 0 || stem_length(name) != stem)
            continue;
        unsigned long number = strtoul(name + stem, NULL, 10);
        highest = number > highest && number < ULONG_MAX ? number : highest;
        is_taken |= strcmp(name, wanted) == 0;
    }
    char *numbered;
    if (!is_taken)
        return scene_intern(s, wanted);
    if (asprintf(&numbered, "%.*s %lu", (int)stem, wanted, highest + 1) < 0)
        return NULL;
    return scene_keep_string(s, numbered);
}

static const char *name_of_object(const scene *s, uint32_t index) {
    return s->objects.items[index].name;
}

const char *unused_object_name(scene *s, const char *wanted) {
    return unused_name(s, name_of_object, s->objects.count, wanted);
}
