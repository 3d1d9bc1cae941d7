#include "scene/util/warnings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "scene/limits.h"

void warn(warning_list *warnings, const char *format, ...) {
    if (warnings->count > MAX_WARNINGS)
        return;
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    for (uint32_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->items[i], text) == 0)
            return;
    char *copy = strdup(warnings->count < MAX_WARNINGS ? text : "further warnings are left out");
    if (copy && !ARRAY_PUSH(*warnings, copy))
        free(copy);
}

void warnings_free(warning_list *warnings) {
    for (uint32_t i = 0; i < warnings->count; i++)
        free(warnings->items[i]);
    ARRAY_FREE(*warnings);
}
