#include "scene/util/json_parse.h"

#include <errno.h>
#include <string.h>

#include "scene/limits.h"

bool json_check_brackets(const char *text, size_t size, failure *why) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += (text[i] == '{') | (text[i] == '[');
    return count <= JSON_BASE_CONTAINERS + size / JSON_BYTES_PER_CONTAINER ||
           FAIL(why, STATUS_INPUT,
                "its %zu objects and arrays are past the limit of %d plus one for every %d bytes",
                count, JSON_BASE_CONTAINERS, JSON_BYTES_PER_CONTAINER);
}

typedef struct unread_text {
    const char *at;
    size_t size;
} unread_text;

// Jansson would go on without the letters of a long string, such as a data URI, that find no room.
// So each quote is fed alone: no string then ends, and no number clears errno, before this has
// looked.
static size_t feed_while_memory_lasts(void *buffer, size_t room, void *context) {
    unread_text *rest = context;
    size_t count = errno == ENOMEM ? 0 : rest->size < room ? rest->size : room;
    const char *quote = memchr(rest->at, '"', count);
    if (quote)
        count = quote == rest->at ? 1 : (size_t)(quote - rest->at);
    memcpy(buffer, rest->at, count);
    *rest = (unread_text){rest->at + count, rest->size - count};
    return count;
}

bool json_parse(const char *text, size_t size, size_t flags, json_t **value, json_error_t *error,
                failure *why) {
    errno = 0;
    *value = json_load_callback(feed_while_memory_lasts, &(unread_text){text, size},
                                flags | JSON_DECODE_INT_AS_REAL, error);
    if (errno == ENOMEM) {
        json_decref(*value);
        *value = NULL;
        return FAIL_OUT_OF_MEMORY(why);
    }
    return *value || json_error_code(error) != json_error_stack_overflow ||
           FAIL(why, STATUS_INPUT, "its nesting is past the limit of %d levels", MAX_JSON_DEPTH);
}
