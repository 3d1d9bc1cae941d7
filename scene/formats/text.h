// Lines, words and numbers, for the text formats. Nothing here depends on the locale.
#pragma once

#include <stdint.h>
#include <string.h>

#include "scene/util/encoding.h"
#include "scene/util/files.h"

// A stretch of a file. The take_ functions consume it from the front. The byte at `end` can be
// read, and is never part of a word that the span holds.
typedef struct span {
    const char *at, *end;
} span;

// A file as UTF-8 with no byte order mark, in which every line ends at a line feed.
typedef struct text_file {
    span all;
    char *copy; // NULL if the file's own bytes would do
} text_file;

// With `join_wrapped`, a backslash that ends a line outside a comment joins the next line to it.
// Lines keep their numbers.
bool text_open(file_contents file, bool join_wrapped, text_file *text, failure *why);
void text_close(text_file *text);

// Counts from 1, and from the start of the text: meant for messages.
size_t text_line_number(span text, const char *place);

// A span made short, printable UTF-8, for messages: excerpt(word).text
typedef struct span_excerpt {
    char text[128];
} span_excerpt;
span_excerpt excerpt(span words);

// NULL when out of memory. The second reads bytes that are not UTF-8 as Latin-1, as older Windows
// programs wrote them.
char *span_copy(span words);
char *span_copy_utf8(span words);

// Turns a URI's %20 and the like into bytes. Returns the length of what it wrote to `out`, which
// may be `text`.
size_t decode_percents(const char *text, char *out);

// Reads a word such as -1.5e3, or 1,5 with a decimal comma. The value may be infinite or NaN. If
// the next word is no number, it stays.
bool take_number(span *line, double *value);

// Says what is wrong with the next word of `line`, where a finite number should be. Returns false.
bool fail_number(span line, failure *why);

// The rest of the line without a comment or the quotes around it. "Material #25" is all name.
span take_name(span *line);

static inline span span_of(const char *string) {
    return (span){string, string + strlen(string)};
}
static inline size_t span_length(span words) {
    return (size_t)(words.end - words.at);
}
static inline bool is_blank(char c) {
    return c > 0 && c <= ' ';
}
static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
static inline int ascii_lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

// Whether `word` is `keyword`, in any case.
static inline bool word_is(span word, const char *keyword) {
    for (; word.at < word.end; word.at++, keyword++)
        if (!*keyword || ascii_lower(*word.at) != ascii_lower(*keyword))
            return false;
    return !*keyword;
}

// Whether `word` is among `keywords`, which spaces separate.
bool word_is_any(span word, const char *keywords);

static inline span take_line(span *text) {
    const char *feed = memchr(text->at, '\n', span_length(*text));
    span line = {text->at, feed ? feed : text->end};
    text->at = feed ? feed + 1 : text->end;
    return line;
}

// Skips blanks, and tells whether anything but a comment is left.
static inline bool has_more(span *line) {
    while (line->at < line->end && is_blank(*line->at))
        line->at++;
    return line->at < line->end && *line->at != '#';
}

// Empty at the end of the line or at a comment.
static inline span take_word(span *line) {
    bool found = has_more(line);
    const char *start = line->at;
    while (found && line->at < line->end && !is_blank(*line->at))
        line->at++;
    return (span){start, line->at};
}
