#include "device/data/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void failure_set(failure *why, status code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->message, sizeof why->message, format, arguments);
    va_end(arguments);
    why->status = code;
    why->kind = FAILURE_PLAIN;
}

void failure_prefix(failure *why, const char *format, ...) {
    failure cause = *why;
    char context[sizeof why->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    failure_set(why, cause.status, "%s: %s", context, cause.message);
    why->kind = cause.kind;
}
