#include "app/batch/pattern.h"

#include <stdio.h>
#include <string.h>

// The length of "{key}" or "{key:D}" at `text`, or 0.
static size_t match_number(const char *text, const char *key, int *digits) {
    size_t length = strlen(key);
    if (strncmp(text + 1, key, length) != 0)
        return 0;
    const char *rest = text + 1 + length;
    *digits = 1;
    if (rest[0] == ':') {
        rest += rest[1] == '0' ? 2 : 1; // as Python and printf have it
        if (*rest < '1' || *rest > '9')
            return 0;
        *digits = *rest++ - '0';
    }
    return *rest == '}' ? (size_t)(rest + 1 - text) : 0;
}

// Gives what the start of `text` stands for, and how much of it that is: 0 if it is a wrong blank.
static size_t next_piece(const char *text, blanks values, char scratch[16], const char **piece) {
    *piece = scratch;
    bool doubled = (text[0] == '{' || text[0] == '}') && text[1] == text[0];
    if (text[0] != '{' || doubled) {
        snprintf(scratch, 16, "%c", text[0]);
        return doubled ? 2 : 1;
    }
    if (values.name && strncmp(text, "{name}", 6) == 0) {
        *piece = values.name;
        return 6;
    }
    const char *key = text[1] == 'f' ? "frame" : text[1] == 'v' ? "view" : "shard";
    const uint32_t *number = *key == 'f' ? values.frame : *key == 'v' ? values.view : values.shard;
    int digits = 1;
    size_t length = number ? match_number(text, key, &digits) : 0;
    if (length)
        snprintf(scratch, 16, "%0*u", digits % 10, *number);
    return length;
}

bool pattern_fill(const char *pattern, blanks values, filled_path *path, failure *why) {
    size_t used = 0;
    path->text[0] = '\0';
    path->had_blanks = false;
    for (const char *at = pattern; *at;) {
        char scratch[16];
        const char *piece;
        size_t length = next_piece(at, values, scratch, &piece);
        if (length == 0)
            return FAIL(
                why, STATUS_USAGE, "%s: this takes %s%s%s%sand {{ for a brace, but not %.*s",
                pattern, values.name ? "{name}, " : "",
                values.frame ? "{frame}, {frame:DIGITS}, " : "", values.view ? "{view}, " : "",
                values.shard ? "{shard}, " : "", (int)strcspn(at, "}") + 1, at);
        size_t size = strlen(piece) + 1;
        if (used + size > sizeof path->text)
            return FAIL(why, STATUS_USAGE, "a file's name is too long: %s", pattern);
        memcpy(path->text + used, piece, size);
        used += size - 1;
        path->had_blanks |= length > 2;
        at += length;
    }
    return true;
}

bool pattern_has(const char *pattern, const char *start) {
    for (const char *at = pattern; (at = strchr(at, '{')); at += at[1] == '{' ? 2 : 1)
        if (strncmp(at, start, strlen(start)) == 0)
            return true;
    return false;
}
