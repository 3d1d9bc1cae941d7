#include "render/suite/markup.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// The length of the UTF-8 character at `text`; 0 if it is broken or XML does not allow it.
static size_t allowed_length(const uint8_t *text) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80)
        return text[0] >= ' ';
    size_t length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    uint32_t code = text[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fu);
    }
    bool well_formed = text[0] >= 0xc0 && text[0] < 0xf8 && code >= smallest[length];
    bool allowed = code < 0xd800 || (code >= 0xe000 && code <= 0xfffd) ||
                   (code >= 0x10000 && code <= 0x10ffff);
    return well_formed && allowed ? length : 0;
}

void markup_text(FILE *out, const char *text) {
    while (*text) {
        size_t length = allowed_length((const uint8_t *)text);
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
