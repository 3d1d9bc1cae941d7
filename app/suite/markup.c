#include "app/suite/markup.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "scene/util/encoding.h"

void markup_between(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    char *valid = utf8_copy(text, STRAY_AS_REPLACEMENT);
    for (const char *c = valid ? valid : "(out of memory)"; *c; c++) {
        bool is_no_letter = strncmp(c, "\ufffe", 3) == 0 || strncmp(c, "\uffff", 3) == 0;
        if (strchr("<>&\"'\t\n\r", *c))
            fprintf(out, "&#%d;", *c);
        else if (is_no_letter || (uint8_t)*c < ' ')
            fputs(is_no_letter ? "\ufffd\ufffd\ufffd" : "\ufffd", out);
        else
            fputc(*c, out);
        c += is_no_letter ? 2 : 0;
    }
    free(valid);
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
