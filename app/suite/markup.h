// Puts foreign text and bytes safely into XML and HTML.
#pragma once

#include <stdio.h>

// `before` and `after` are markup. `text` is made safe in an element and in a quoted attribute:
// what XML forbids (control characters, broken UTF-8) becomes U+FFFD.
void markup_between(FILE *out, const char *before, const char *text, const char *after);

void markup_base64(FILE *out, const void *bytes, size_t size);
