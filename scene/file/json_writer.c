#include "scene/file/json_writer.h"

#include <stdarg.h>

#include "scene/util/text.h"

// A stream in memory that cannot grow sets no error flag: only the call's result tells.
void write_text(json_writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!w->stream || vfprintf(w->stream, format, arguments) < 0)
        WRITER_FAIL(w, "out of memory");
    va_end(arguments);
}

static void start_line(json_writer *w) {
    write_text(w, "\n%*s", (int)(2 * w->indent), "");
}

bool write_open(json_writer *w, char bracket, bool item_lines) {
    bool outer = w->item_lines;
    write_text(w, "%c", bracket);
    w->first = true;
    w->item_lines = item_lines;
    w->indent += item_lines;
    return outer;
}

void write_close(json_writer *w, char bracket, bool outer_item_lines) {
    w->indent -= w->item_lines;
    if (w->item_lines && !w->first)
        start_line(w);
    write_text(w, "%c", bracket);
    w->first = false;
    w->item_lines = outer_item_lines;
}

void write_item(json_writer *w, const char *key) {
    if (!w->first)
        write_text(w, w->item_lines ? "," : ", ");
    if (w->item_lines)
        start_line(w);
    w->first = false;
    if (key) {
        write_string(w, key);
        write_text(w, ": ");
    }
}

void write_string(json_writer *w, const char *text) {
    char *valid = utf8_copy(text, STRAY_AS_LATIN1);
    if (!valid)
        WRITER_FAIL(w, "out of memory");
    write_text(w, "\"");
    for (const char *c = valid; c && *c;) {
        int plain = 0;
        while ((unsigned char)c[plain] >= ' ' && c[plain] != '"' && c[plain] != '\\')
            plain++;
        if (plain)
            write_text(w, "%.*s", plain, c);
        else
            write_text(w, *c < ' ' ? "\\u%04x" : "\\%c", *c);
        c += plain ? plain : 1;
    }
    write_text(w, "\"");
    free(valid);
}

void write_word(json_writer *w, const char *key, const char *word) {
    write_item(w, key);
    if (word)
        write_string(w, word);
    else
        write_text(w, "null");
}

void write_count(json_writer *w, const char *key, uint32_t count) {
    write_item(w, key);
    write_text(w, "%u", count);
}

void write_double(json_writer *w, const char *key, double number) {
    write_item(w, key);
    write_text(w, "%s", format_double(number).text);
}

static void write_number(json_writer *w, const field *row, double number) {
    number_text digits =
        field_holds_floats(row) ? format_float((float)number) : format_double(number);
    write_text(w, "%s", digits.text);
}

void write_field(json_writer *w, const field *row, field_value value) {
    const double *numbers = value.numbers;
    bool uniform = numbers[0] == numbers[1] && numbers[0] == numbers[2];
    failure cause;
    if (field_is_unset(row, value)) {
        write_word(w, row->key, row->unset);
        return;
    }
    if (!field_check(row, value, &cause))
        WRITER_FAIL(w, "\"%s\" %s", row->key, cause.message);
    write_item(w, row->key);
    if (row->words) {
        write_string(w, row->words[(size_t)numbers[0]]);
    } else if (field_is_switch(row)) {
        write_text(w, numbers[0] != 0 ? "true" : "false");
    } else if (field_width(row) == 1 ||
               (uniform && (row->type == FIELD_SCALE || row->type == FIELD_COLOR))) {
        write_number(w, row, numbers[0]);
    } else {
        bool outer = write_open(w, '[', false);
        for (size_t i = 0; i < field_width(row); i++) {
            write_item(w, NULL);
            write_number(w, row, numbers[i]);
        }
        write_close(w, ']', outer);
    }
}

static bool needs_writing(const field *row, uint32_t variant, const void *record,
                          const void *defaults) {
    return row->type != FIELD_SPECIAL && field_applies(row, variant) &&
           (row->always_written || field_differs(row, record, defaults));
}

void write_fields(json_writer *w, const field *table, uint32_t variant, const void *record,
                  const void *defaults) {
    for (const field *row = table; row->key; row++)
        if (needs_writing(row, variant, record, defaults))
            write_field(w, row, field_get(row, record));
}

bool fields_differ(const field *table, uint32_t variant, const void *record, const void *defaults) {
    for (const field *row = table; row->key; row++)
        if (needs_writing(row, variant, record, defaults))
            return true;
    return false;
}
