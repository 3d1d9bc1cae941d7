#include "scene/util/json_parse.h"

#include "scene/limits.h"
#include "scene/util/json_text.h"

bool json_check_brackets(const char *text, size_t size, failure *why) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += (text[i] == '{') | (text[i] == '[');
    return count <= JSON_BASE_CONTAINERS + size / JSON_BYTES_PER_CONTAINER ||
           FAIL(why, STATUS_INPUT,
                "its %zu objects and arrays are past the limit of %d plus one for every %d bytes",
                count, JSON_BASE_CONTAINERS, JSON_BYTES_PER_CONTAINER);
}

bool json_parse(const char *text, size_t size, size_t flags, json_t **value, json_error_t *error,
                failure *why) {
    *value = json_from_text(text, size, flags | JSON_DECODE_INT_AS_REAL, error);
    if (*value)
        return true;
    if (!error->text[0])
        return FAIL_OUT_OF_MEMORY(why);
    return json_error_code(error) != json_error_stack_overflow ||
           FAIL(why, STATUS_INPUT, "its nesting is past the limit of %d levels", MAX_JSON_DEPTH);
}
