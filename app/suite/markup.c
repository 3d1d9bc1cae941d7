#include "app/suite/markup.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "scene/util/text.h"

// The length of the UTF-8 letter at `text`; 0 if it is broken or XML does not allow it.
static size_t allowed_length(const char *text) {
    bool banned = (uint8_t)*text < ' ' || strncmp(text, "\xef\xbf\xbe", 3) == 0 ||
                  strncmp(text, "\xef\xbf\xbf", 3) == 0;
    return banned ? 0 : utf8_letter_length(text);
}

void markup_text(FILE *out, const char *text) {
    while (*text) {
        size_t length = allowed_length(text);
        if (strchr("<>&\"'\t\n\r", *text))
            fprintf(out, "&#%d;", *text);
        else if (length)
            fwrite(text, 1, length, out);
        else
            fputs("\xef\xbf\xbd", out);
        text += length ? length : 1;
    }
}

void markup_between(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    markup_text(out, text);
    fputs(after, out);
}

void markup_base64(FILE *out, const void *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *in = bytes;
    for (size_t start = 0; start < size; start += 3) {
        uint32_t group = 0;
        for (size_t i = start; i < start + 3; i++)
            group = group << 8 | (i < size ? in[i] : 0u);
        for (size_t i = 0; i < 4; i++)
            putc_unlocked(start + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=', out);
    }
}
