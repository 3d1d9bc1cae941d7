#include "scene/formats/text.h"

#include <ctype.h>
#include <stdlib.h>

// The line feed after a backslash that is last on its line, or NULL.
static const char *wrap_end(const char *backslash) {
    const char *next = backslash + 1 + strspn(backslash + 1, " \t\r");
    return *next == '\n' ? next : NULL;
}

static bool has_wrapped_lines(span text) {
    for (; (text.at = memchr(text.at, '\\', span_length(text))); text.at++)
        if (wrap_end(text.at))
            return true;
    return false;
}

static bool make_writable(text_file *text) {
    size_t length = span_length(text->all);
    if (text->copy)
        return true;
    if (!(text->copy = calloc(length + 1, 1)))
        return false;
    memcpy(text->copy, text->all.at, length);
    text->all = (span){text->copy, text->copy + length};
    return true;
}

// The line feeds that are taken out follow the joined line, so that later lines keep their numbers.
static void join_wrapped_lines(text_file *text) {
    char *out = text->copy;
    size_t owed_feeds = 0;
    bool in_comment = false;
    for (const char *in = text->all.at; in < text->all.end; in++) {
        const char *feed = *in == '\\' && !in_comment ? wrap_end(in) : NULL;
        if (feed) {
            in = feed;
            *out++ = ' ';
            owed_feeds++;
            continue;
        }
        char c = *out++ = *in;
        in_comment = c == '#' || (in_comment && c != '\n');
        for (; c == '\n' && owed_feeds; owed_feeds--)
            *out++ = '\n';
    }
    *out = '\0';
    text->all.end = out;
}

static bool normalize(bool join_wrapped, text_file *text) {
    const char *first_break = text->all.at + strcspn(text->all.at, "\r\n");
    if (*first_break == '\r' && first_break[strspn(first_break, "\r")] != '\n') {
        if (!make_writable(text))
            return false;
        for (char *c = text->copy; c < text->all.end; c++)
            if (c[0] == '\r' && c[1] != '\n')
                *c = '\n';
    }
    if (join_wrapped && has_wrapped_lines(text->all)) {
        if (!make_writable(text))
            return false;
        join_wrapped_lines(text);
    }
    return true;
}

bool text_open(file_contents file, bool join_wrapped, text_file *text, failure *why) {
    *text = (text_file){.all = {file.bytes + utf8_mark_size(file.bytes), file.bytes + file.size}};
    if (file_is_utf16(file)) {
        if (!file_decode_utf16(file, STRAY_DROPPED, &file, why))
            return false;
        *text = (text_file){{file.bytes, file.bytes + file.size}, (char *)file.bytes};
    }
    if (!normalize(join_wrapped, text))
        return FAIL_OUT_OF_MEMORY(why);
    // Some exporters write their string's terminator too.
    if (span_length(text->all) && text->all.end[-1] == '\0')
        text->all.end--;
    return true;
}

void text_close(text_file *text) {
    free(text->copy);
    *text = (text_file){0};
}

size_t text_line_number(span text, const char *place) {
    size_t number = 1;
    for (const char *c = text.at; c < place; c++)
        number += *c == '\n';
    return number;
}

span_excerpt excerpt(span words) {
    span_excerpt shown = {{0}};
    size_t longest = sizeof shown.text - 1;
    words.end = span_length(words) > longest ? words.at + longest : words.end;
    char *valid = span_copy_utf8(words);
    span text = valid ? span_of(valid) : words;
    // It ends with a whole letter, of up to four bytes.
    for (size_t i = 0;
         i < longest && i < span_length(text) && (i < longest - 3 || (text.at[i] & 0xc0) == 0x80);
         i++)
        shown.text[i] = text.at[i];
    free(valid);
    return shown;
}

char *span_copy_utf8(span words) {
    char *printable = calloc(span_length(words) + 1, 1);
    for (size_t i = 0; printable && i < span_length(words); i++)
        printable[i] = (char)((uint8_t)words.at[i] < ' ' ? ' ' : words.at[i]);
    char *copy = printable ? utf8_copy(printable, STRAY_AS_LATIN1) : NULL;
    free(printable);
    return copy;
}

char *span_copy(span words) {
    return strndup(words.at, span_length(words));
}

bool word_is_any(span word, const char *keywords) {
    for (span rest = span_of(keywords); has_more(&rest);) {
        span keyword = take_word(&rest);
        size_t same = 0, length = span_length(word);
        while (length == span_length(keyword) && same < length &&
               ascii_lower(word.at[same]) == ascii_lower(keyword.at[same]))
            same++;
        if (same == span_length(keyword))
            return true;
    }
    return false;
}

span take_name(span *line) {
    has_more(line);
    span name = {line->at, line->at};
    for (const char *c = line->at; c < line->end; c++) {
        // A name may start with the sign, as a colour's code does.
        if (*c == '#' && (c == name.at ? is_blank(c[1]) : is_blank(c[-1]) && !is_digit(c[1])))
            break;
        if (!is_blank(*c))
            name.end = c + 1;
    }
    line->at = line->end;
    if (span_length(name) >= 2 && *name.at == '"' &&
        memchr(name.at + 1, '"', span_length(name) - 1) == name.end - 1)
        return (span){name.at + 1, name.end - 1};
    return name;
}

size_t decode_percents(const char *text, char *out) {
    size_t length = 0;
    for (; *text; text++) {
        if (text[0] == '%' && isxdigit((uint8_t)text[1]) && isxdigit((uint8_t)text[2])) {
            const char digits[] = {text[1], text[2], '\0'};
            out[length++] = (char)strtol(digits, NULL, 16);
            text += 2;
        } else {
            out[length++] = *text;
        }
    }
    return length;
}
