#include "scene/file/json_scan.h"

#include <stdbool.h>
#include <string.h>

#include "scene/limits.h"

const char *json_skip_space(const char *text) {
    return text + strspn(text, " \t\r\n");
}

static const char *skip_string(const char *text) {
    for (text++; *text && *text != '"'; text++)
        if (*text == '\\' && text[1])
            text++;
    return *text ? text + 1 : NULL;
}

const char *json_skip_value(const char *text) {
    if (*text == '"')
        return skip_string(text);
    if (*text != '{' && *text != '[')
        return text + strcspn(text, ",]} \t\r\n");
    for (size_t depth = 0; text && *text && depth <= MAX_JSON_DEPTH;) {
        if (*text == '"') {
            text = skip_string(text);
            continue;
        }
        depth += *text == '{' || *text == '[';
        depth -= *text == '}' || *text == ']';
        text++;
        if (depth == 0)
            return text;
    }
    return NULL;
}

// What follows the value at `text` and the `mark` after it.
static const char *skip_value_and(const char *text, char mark) {
    text = json_skip_value(text);
    text = text ? json_skip_space(text) : NULL;
    return text && *text == mark ? json_skip_space(text + 1) : NULL;
}

const char *json_find_member(const char *object, const char *key) {
    size_t length = strlen(key);
    const char *name = *object == '{' ? json_skip_space(object + 1) : NULL;
    while (name && *name == '"') {
        const char *value = skip_value_and(name, ':');
        if (!value || (strncmp(name + 1, key, length) == 0 && name[length + 1] == '"'))
            return value;
        name = skip_value_and(value, ',');
    }
    return NULL;
}

const char *json_find_element(const char *array, size_t index) {
    const char *element = *array == '[' ? json_skip_space(array + 1) : NULL;
    for (; element && index > 0; index--)
        element = skip_value_and(element, ',');
    return element;
}

size_t json_line_of(const char *text, const char *place) {
    size_t line = 1;
    for (; text < place; text++)
        line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return line;
}
