// Decimal numbers. strtod is several times slower, and reads by the locale.
#include <math.h>

#include "scene/formats/text.h"
#include "scene/util/array.h"

// digits * 10^exponent
typedef struct decimal {
    uint64_t digits;
    int64_t exponent;
} decimal;

// Digits past the eighteenth are below a double's precision, and only move the point.
static inline const char *scan_digits(const char *c, bool is_fraction, decimal *number) {
    for (; is_digit(*c); c++) {
        bool fits = number->digits < 100000000000000000u;
        if (fits)
            number->digits = number->digits * 10 + (uint64_t)(*c - '0');
        number->exponent += !fits - is_fraction;
    }
    return c;
}

static const char *scan_exponent(const char *mark, decimal *number) {
    const char *c = mark + 1 + (mark[1] == '-' || mark[1] == '+');
    if (!is_digit(*c))
        return mark;
    int64_t exponent = 0;
    for (; is_digit(*c); c++)
        if (exponent < INT32_MAX)
            exponent = exponent * 10 + (*c - '0');
    number->exponent += mark[1] == '-' ? -exponent : exponent;
    return c;
}

// Correctly rounded up to 15 digits and 10^±22, and within a few units of the last place beyond.
static double decimal_value(decimal number) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (!number.digits)
        return 0.0;
    size_t size = (size_t)llabs(number.exponent);
    double power = size < COUNT_OF(powers) ? powers[size] : pow(10.0, (double)size);
    double digits = (double)(int64_t)number.digits;
    return number.exponent < 0 ? digits / power : digits * power;
}

// As the C libraries of Unix and Windows print them.
static bool take_non_finite(span *line, double *value) {
    span rest = *line, word = take_word(&rest);
    word.at += *word.at == '-' || *word.at == '+';
    if (!word_is_any(word, "nan nan(ind) inf infinity") && strncmp(word.at, "1.#", 3) != 0)
        return false;
    *line = rest;
    *value = NAN;
    return true;
}

bool take_number(span *line, double *value) {
    if (!has_more(line))
        return false;
    bool negative = *line->at == '-';
    const char *start = line->at + (negative || *line->at == '+');
    decimal number = {0};
    const char *c = scan_digits(start, false, &number);
    bool has_digits = c > start;
    if (*c == '.' || (*c == ',' && has_digits && is_digit(c[1]))) {
        has_digits |= is_digit(c[1]);
        c = scan_digits(c + 1, true, &number);
    }
    if (*c == 'e' || *c == 'E')
        c = scan_exponent(c, &number);
    if (!has_digits || !(c == line->end || is_blank(*c) || (*c == '#' && c[-1] != '.')))
        return take_non_finite(line, value);
    line->at = c;
    *value = negative ? -decimal_value(number) : decimal_value(number);
    return true;
}

bool fail_number(span line, failure *why) {
    span rest = line, word = take_word(&rest);
    double value;
    if (!span_length(word))
        return FAIL(why, STATUS_INPUT, "a number is missing; the line is cut short");
    if (take_number(&line, &value))
        return FAIL(why, STATUS_INPUT, "'%s' is not a finite number within 1e30",
                    excerpt(word).text);
    bool has_comma = memchr(word.at, ',', span_length(word));
    return FAIL(why, STATUS_INPUT, "'%s' is not a number%s", excerpt(word).text,
                has_comma ? "; a comma can only be a decimal mark, and spaces separate numbers"
                          : "");
}
