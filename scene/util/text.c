#include "scene/util/text.h"

#include <ctype.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_WORD = 63 // longer ones get no suggestion
};

// Gives the thread's locale, for leave_c_locale.
static locale_t enter_c_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", NULL));
}

static void leave_c_locale(locale_t previous) {
    locale_t used = uselocale(previous);
    if (used != previous)
        freelocale(used);
}

// %g drops trailing zeros, so there is no need to try fewer digits than the type always holds.
static number_text format_shortest(double value, bool single) {
    number_text result = {"0"};
    locale_t previous = enter_c_locale();
    for (int digits = single ? FLT_DIG : DBL_DIG; value != 0 && digits <= 17; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, value);
        double read_back = strtod(result.text, NULL);
        if (single ? (float)read_back == (float)value : read_back == value) {
            if (single) // 1000000 rather than 1e+06
                snprintf(result.text, sizeof result.text, "%.*g", DBL_DIG, read_back);
            break;
        }
    }
    leave_c_locale(previous);
    return result;
}

number_text format_double(double value) {
    return format_shortest(value, false);
}

number_text format_float(float value) {
    return format_shortest(value, true);
}

bool parse_numbers(const char *text, char separator, double *values, size_t count) {
    locale_t previous = enter_c_locale();
    size_t parsed = 0;
    for (; parsed < count; parsed++) {
        // strtod alone would take hexadecimal, and read the size 0x10 as sixteen.
        char digits[64] = "", *end;
        size_t length = strspn(text, " +-.0123456789eE");
        if (length >= sizeof digits || text[length] != (parsed + 1 < count ? separator : '\0'))
            break;
        values[parsed] = strtod(memcpy(digits, text, length), &end);
        if (end == digits || end[strspn(end, " ")] || !isfinite(values[parsed]))
            break;
        text += length + 1;
    }
    leave_c_locale(previous);
    return parsed == count;
}

bool check_range(double value, double min, double max, failure *why) {
    if (value >= min && value <= max)
        return true;
    if (value < min && max >= 1e15)
        return FAIL(why, STATUS_USAGE, "must be at least %s, not %s", format_double(min).text,
                    format_double(value).text);
    return FAIL(why, STATUS_USAGE, "must be from %s to %s, not %s", format_double(min).text,
                format_double(max).text, format_double(value).text);
}

bool check_count(double value, uint32_t min, uint32_t max, failure *why) {
    if (value != floor(value))
        return FAIL(why, STATUS_USAGE, "must be a whole number, not %s", format_double(value).text);
    return check_range(value, min, max, why);
}

bool parse_number(const char *text, double min, double max, double *value, failure *why) {
    if (!parse_numbers(text, ',', value, 1))
        return FAIL(why, STATUS_USAGE, "expected a number, not \"%s\"", text);
    return check_range(*value, min, max, why);
}

bool parse_count(const char *text, uint32_t min, uint32_t max, uint32_t *value, failure *why) {
    double number;
    if (!parse_number(text, min, max, &number, why) || !check_count(number, min, max, why))
        return false;
    *value = (uint32_t)number;
    return true;
}

static size_t fewer(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// The letters to add, drop, change or swap to get from one word to the other, case aside.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1], last = 0;
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            last = i + j;
            if (i > 0 && j > 0)
                last = fewer(cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]),
                             fewer(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                last = fewer(last, cost[i - 2][j - 2] + 1);
            cost[i][j] = last;
        }
    }
    return last;
}

void suggestion_consider(suggestion *guess, const char *known) {
    size_t typed_length = strlen(guess->typed), known_length = strlen(known);
    if (typed_length > LONGEST_WORD || known_length > LONGEST_WORD)
        return;
    size_t distance = edit_distance(guess->typed, typed_length, known, known_length);
    size_t shorter = fewer(typed_length, known_length);
    bool same_start = shorter >= 3 && strncasecmp(guess->typed, known, shorter) == 0;
    bool close = distance <= (typed_length + 1) / 3 || same_start;
    if (close && (!guess->best || distance < guess->distance)) {
        guess->best = known;
        guess->distance = distance;
    }
}

int word_index(const char *const *words, const char *word) {
    for (int i = 0; words[i]; i++)
        if (strcmp(words[i], word) == 0)
            return i;
    return -1;
}

bool fail_unknown_word(failure *why, status code, const char *what, const char *typed,
                       const char *const *words) {
    suggestion guess = {.typed = typed};
    char list[sizeof why->message / 2] = "";
    for (size_t i = 0; words[i]; i++) {
        suggestion_consider(&guess, words[i]);
        size_t used = strlen(list);
        const char *joint = i == 0 ? "" : words[i + 1] ? ", " : " or ";
        snprintf(list + used, sizeof list - used, "%s%s", joint, words[i]);
    }
    if (guess.best)
        return FAIL(why, code, "unknown %s \"%s\"; did you mean \"%s\"?", what, typed, guess.best);
    return FAIL(why, code, "unknown %s \"%.200s\"; expected %s", what, typed, list);
}

uint64_t text_hash(uint64_t hash, const char *text) {
    for (; *text; text++)
        hash = (hash ^ (uint8_t)*text) * 0x100000001b3u;
    return hash;
}
